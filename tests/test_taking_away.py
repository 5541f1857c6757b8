"""The commands that build on runs, the ONNX file, and the Python API."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import digitpad
from digitpad.text.usage import onnx_lines
from tests.shapes import SHAPES, ink_of, on_paper, write_strokes


def test_the_onnx_file_agrees_with_digitpad_and_the_shown_lines_run(
    command, train, mnist_test, capsys
):
    pytest.importorskip("onnxscript")
    parents = (
        train("cnn", "classic", epochs=1, widths=(4, 16)),
        train(styles=True, epochs=1),
        "builtin-cnn",
    )
    run = command("combine", *(getattr(each, "id", each) for each in parents), "--json")[-1]["run"]
    (line,) = command("export", run, "-o", "it's mine.onnx", "--json")
    exec(onnx_lines(line["file"]), names := {})
    assert (
        capsys.readouterr().out == f"[{digitpad.load(run).predict(np.zeros((1, 784))).argmax()}]\n"
    )
    for count in (1, 2, 301):
        images = mnist_test.images[:count]
        (theirs,) = names["session"].run(None, {"pixels": images.astype(np.float32)})
        assert np.abs(theirs - digitpad.load(run).predict(images)).max() < 1e-4
    with open(line["file"], "rb") as file:
        assert b".py" not in file.read()
    write_strokes(notes := Path("notes.txt"), SHAPES[1])
    assert "left alone" in command("export", run, "-o", notes, status=2)


def test_the_python_api_takes_pixels_as_people_have_them(mnist_test, tmp_path):
    model, images = digitpad.load("builtin-mlp"), mnist_test.images[:20]
    plain = model.predict(images)
    assert (plain.argmax(axis=1) == mnist_test.labels[:20]).all()
    for form in (
        images / 255,
        images.reshape(-1, 784).tolist(),
        pd.DataFrame(images.reshape(-1, 784)),
    ):
        assert np.array_equal(model.predict(form), plain)
    assert model.predict(images[:0]).shape == (0, 10)
    for bad in (images[0], images * np.nan, images.astype(int) * 2, [["a"] * 784]):
        with pytest.raises(digitpad.DigitpadError):
            model.predict(bad)
    with pytest.raises(digitpad.DigitpadError, match=r"none\.jsonl"):
        digitpad.read(tmp_path / "none.jsonl")


def test_an_images_answer_depends_on_that_image_alone(mnist_test):
    model, bright = digitpad.load("builtin-mlp"), mnist_test.images[:1]
    for images in (mnist_test.images[1:9] // 16, mnist_test.images[1:9] // 128):
        plain = model.predict(images)
        for kind in (np.int64, np.float32):
            assert np.array_equal(model.predict(images.astype(kind)), plain)
            assert np.allclose(
                model.predict(np.r_[bright, images].astype(kind))[1:], plain, 0, 1e-5
            )
    scales = np.r_[bright, bright / 255, (bright / 255 - 0.1307) / 0.3081, bright / 127.5 - 1]
    assert np.allclose(model.predict(scales), model.predict(bright), 0, 1e-5)


def test_the_python_api_names_a_bad_device_and_ragged_images():
    with pytest.raises(digitpad.DigitpadError, match="'cuda', not 'gpu'"):
        digitpad.load(device="gpu")
    with pytest.raises(digitpad.DigitpadError, match="differ in size"):
        digitpad.load("builtin-mlp").predict([[0] * 784, [0] * 783])


def test_a_bad_file_does_not_cost_the_rest_of_its_folder(tmp_path):
    (folder := tmp_path / "scans").mkdir()
    (folder / "1.png").write_text("broken")
    on_paper(ink_of("47", 4, 5)).save(folder / "2.png")
    bad, good = digitpad.read(folder)
    assert (good.text, good.error, bad.rows, bad.doubtful) == ("47", None, [], True)
    assert "1.png is not a PNG" in bad.error


def test_one_damaged_entry_leaves_the_log_open(command, store, kaggle):
    for _ in range(3):
        command("submit", "builtin-mlp", kaggle, "--allow-seen")
    cut, undated, _ = sorted(store.home.glob("submissions/*"))
    cut.write_text("{")
    undated.write_text(undated.read_text().replace('"created": "', '"created": "x'))
    (entry,) = command("submissions", "--leaderboard", "0.9", "--json")
    assert (Path(entry["file"]).name, entry["leaderboard"]) == ("submission-3.csv", 0.9)
    assert "submission-3.csv" in command("submissions")
    assert len(store.notes.submissions().problems) == 2


def test_the_python_api_loads_no_qt(tmp_path):
    path = write_strokes(tmp_path / "pen.jsonl", SHAPES[4], SHAPES[7])
    program = (
        "import sys, digitpad; print([page.text for page in digitpad.read(sys.argv[1])], "
        "'PySide6' in sys.modules)"
    )
    shown = subprocess.check_output([sys.executable, "-c", program, path], text=True)
    assert shown.strip() == "['4', '7'] False"


def test_seeds_are_one_request_and_names_say_what_differs(command, kaggle):
    options = ("--model", "mlp", "--recipe", "quick", "--epochs", 1, "--rows", 50)
    command("train", kaggle, *options, "--seeds", 2)
    command("train", kaggle, *options)
    runs = command("runs", "--json")[:3]
    stem = "MLP quick, 1 epoch"
    assert [each["name"] for each in runs] == [
        f"{stem}, 50 rows, repeat 1",
        f"{stem}, seed 1, 50 rows",
        f"{stem}, 50 rows",
    ]
    assert {(each["training_rows"], each["validation_rows"]) for each in runs} == {(50, 100)}


def test_submissions_are_logged_with_their_probabilities(command, train, kaggle):
    run = train()
    (line,) = command("submit", run.id, kaggle, "--probabilities", "p.csv", "--json")
    shares, digits = pd.read_csv("p.csv", index_col="ImageId"), pd.read_csv(line["file"])
    assert shares.to_numpy().argmax(axis=1).tolist() == digits.Label.tolist()
    assert shares.sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-5)
    assert "left alone" in command(
        "submit", run.id, kaggle, "--probabilities", kaggle / "train.csv", status=2
    )
    assert "not a score" in command("submissions", "--leaderboard", "good", status=2)
    (entry,) = command("submissions", "--leaderboard", "91,5%", "--json")
    assert (entry["run"], entry["file"], entry["leaderboard"]) == (run.id, line["file"], 0.915)
    assert entry["expected_accuracy"] == line["expected_accuracy"]


def test_a_collection_is_a_table_like_any_other(command, kaggle):
    command("relabel", kaggle, "-o", "few.csv", *(f"{row}=drop" for row in range(41, 1001)))
    assert command("collect", "Our class", "few.csv", "--json")[0]["added"] == 40
    assert command("collect", "Our class", "few.csv", "--json")[0]["added"] == 0
    assert command("collections") == "Our class: 40 samples\n"
    tables = (command("inspect", each, "--json")[0] for each in ("our class", "few.csv"))
    assert len({each["fingerprint"] for each in tables}) == 1
    line = command("teach", "builtin-mlp", "Our class", "--json")[-1]
    assert (line["name"], line["parents"]) == ("Built-in MLP + Our class", ["builtin-mlp"])
    assert " teach builtin-mlp " in line["command"]
    assert "no row 41" in command("relabel", "Our class", "41=3", "-o", "x.csv", status=2)
    assert "--styles" in command("teach", "builtin-mlp", status=2)


def test_robustness_is_measured_on_unseen_rows(command, train, kaggle):
    run = train()
    lines = command("robustness", run.id, "--json")
    points = {(each["change"], each["amount"]): each["accuracy"] for each in lines}
    assert points["shift", 0] == points["zoom", 1] == run.record.validation_accuracy
    worst = (("shift", 6), ("rotate", 60), ("zoom", 0.5), ("thickness", 3), ("noise", 0.6))
    assert max(map(points.get, worst)) < points["shift", 0]
    assert {each["rows"] for each in command("robustness", run.id, kaggle, "--json")} == {100}
    assert "no score" in command("robustness", "builtin-mlp", kaggle, status=2)
