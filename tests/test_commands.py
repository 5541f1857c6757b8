import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch

from tests.shapes import SHAPES, ink_of, on_paper, side_by_side, write_strokes
from tests.tables import write_table

QUICKLY = ("--model", "mlp", "--recipe", "quick", "--epochs", 5, "--batch-size", 64)


def test_from_table_to_submission(command, kaggle, mnist, tmp_path):
    (table,) = command("inspect", kaggle, "--json")
    assert (table["rows"], table["labelled"], table["label_counts"][1]) == (1000, True, 116)

    trained = command("train", kaggle / "train.csv", *QUICKLY, "--json")[-1]
    assert trained["train_seconds"] > 0
    run = trained["run"]
    assert [line["run"] for line in command("runs", "--json")] == [
        run,
        "builtin-cnn",
        "builtin-mlp",
    ]

    (score,) = command("evaluate", run, kaggle, "--json")
    assert (score["rows"], score["seen_rows"]) == (100, 900)
    assert score["accuracy"] == trained["validation_accuracy"]

    first, second = (command("submit", run, kaggle, "--json")[-1] for _ in range(2))
    assert (first["rows"], first["file"]) == (300, str(tmp_path / "submission.csv"))
    assert second["file"] == str(tmp_path / "submission-2.csv")
    header, *lines, end = (tmp_path / "submission.csv").read_bytes().split(b"\n")
    assert (header, end) == (b"ImageId,Label", b"")
    truth = [b"%d,%d" % (row, label) for row, label in enumerate(mnist.labels[1000:1300], 1)]
    assert np.mean([got == want for got, want in zip(lines, truth, strict=True)]) > 0.8


def test_the_readable_output_keeps_names_as_text(command, train, kaggle):
    run = train().renamed("[red]x[/red]")
    assert "[red]x[/red]" in command("runs")
    assert "1,000 rows" in command("inspect", kaggle)
    assert "Left out: 900 rows" in command("evaluate", run.id, kaggle)
    assert "Validation accuracy" in command("train", kaggle, *QUICKLY)


def test_refit_ends_with_the_refitted_run(command, kaggle):
    lines = command("train", kaggle, *QUICKLY, "--refit", "--json")
    parent, refitted = (line for line in lines if "run" in line)
    assert refitted == lines[-1]
    assert (refitted["refit_of"], refitted["training_rows"]) == (parent["run"], 1000)
    assert refitted["validation_accuracy"] == parent["validation_accuracy"]


@pytest.mark.parametrize(("run", "least"), [("builtin-cnn", 0.995), ("builtin-mlp", 0.99)])
def test_the_built_in_runs_score_only_on_rows_new_to_them(command, kaggle, run, least):
    (new,), (seen,) = command("evaluate", run, "--json"), command("evaluate", run, kaggle, "--json")
    assert (new["rows"], new["seen_rows"]) == (10_000, 0)
    assert new["accuracy"] > least
    assert (seen["rows"], seen["seen_rows"], seen["accuracy"]) == (0, 1000, None)


@pytest.mark.parametrize(("seen", "status"), [(1, 0), (2, 2)])
def test_more_than_one_percent_seen_is_refused(command, tmp_path, mnist, mnist_test, seen, status):
    test = write_table(
        tmp_path / "test.csv", np.r_[mnist.images[:seen], mnist_test.images[seen:100]]
    )
    said = command("submit", "builtin-cnn", test, "-o", "out.csv", status=status)
    assert (tmp_path / "out.csv").exists() != ("--allow-seen" in said) == bool(status)
    assert "100 rows" in command("submit", "builtin-cnn", test, "-o", "out.csv", "--allow-seen")


def test_a_submission_keeps_the_test_files_ids(command, train, kaggle):
    run, frame = train().id, pd.read_csv(kaggle / "test.csv")[:3].copy()
    frame.assign(id=["3.0e1", "10.0", "2e+01"]).to_csv("ids.csv")
    command("submit", run, "ids.csv", "-o", "out.csv")
    assert pd.read_csv("out.csv")["id"].tolist() == [30, 10, 20]
    for ids, message in (([1, 2, 1], "used twice"), (["=1+1", 2, 3], "plain word")):
        frame.assign(ImageId=ids).to_csv("ids.csv")
        assert message in command("submit", run, "ids.csv", status=2)


@pytest.mark.parametrize("name", ["train.csv", "test.csv", "notes.py"])
def test_a_submission_replaces_no_other_file(command, train, kaggle, name):
    (kaggle / "notes.py").write_text("x = 1")
    before = (kaggle / name).read_bytes()
    assert "left alone" in command("submit", train().id, kaggle, "-o", kaggle / name, status=2)
    assert (kaggle / name).read_bytes() == before


def test_read_writes_every_page_it_can_and_names_the_rest(command, tmp_path):
    pytest.importorskip("rapidocr")
    (folder := tmp_path / "scans").mkdir()
    first, second = (on_paper(ink_of(text, 4, 5)) for text in ("007 3/4", "-41"))
    first.save(folder / "scan10.pdf", save_all=True, append_images=[second])
    (folder / "scan2.png").write_text("broken")
    second.save(folder / "=scan1.jfif", "JPEG")
    lines = command("read", folder, "-o", "out.csv", "--json", status=2, lines=True)
    assert [line.get("rows") or "error" in line for line in lines] == [
        [["-41"]],
        True,
        [["007", "3/4"]],
        [["-41"]],
    ]
    assert set(lines[0]["numbers"][0]) == {"text", "box", "confidence", "doubtful"}
    assert (tmp_path / "out.csv").read_text().splitlines() == [
        "'=scan1.jfif,-41",
        '"scan10.pdf, page 1",007,3/4',
        '"scan10.pdf, page 2",-41',
    ]
    assert "left alone" in command("read", folder, "-o", folder / "scan2.png", status=2)


def test_read_with_a_run_gives_that_runs_own_digits(command, train, tmp_path):
    run = train("mlp", "classic", epochs=1, learning_rate=1e-6)
    (line,) = command(
        "read",
        write_strokes(tmp_path / "pen.jsonl", side_by_side("3.47")),
        "--run",
        run.id,
        "--json",
    )
    first, *rest = (str(each["digit"]) for each in line["digits"])
    assert line["text"] == f"{first}.{''.join(rest)}" != "3.47"
    assert line["doubtful"]
    assert max(line["digits"][0]["probabilities"]) < 0.9


def test_read_gives_a_line_for_each_drawing(command, tmp_path):
    path = write_strokes(tmp_path / "pen.jsonl", *SHAPES.values(), [])
    lines = command("read", path, "--json")
    assert [line["text"] for line in lines] == [*map(str, SHAPES), ""]
    assert lines[1]["digits"][0]["box"] == pytest.approx([13, 4, 15, 24])
    assert sum(lines[1]["digits"][0]["probabilities"]) == pytest.approx(1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("inspect absent.csv", "No such file"),
        ("train kaggle/test.csv", "no column named label"),
        ("train kaggle --epochs 0", "epochs"),
        ("train kaggle --validation 1", "validation"),
        ("train kaggle --learning-rate nan", "learning rate"),
        ("train kaggle --widths 8,x", "layer widths"),
        ("train kaggle --model tree", "tree"),
        ("train kaggle --validation 0 --refit", "validation share"),
        ("evaluate nobody", "no run 'nobody'"),
        ("evaluate builtin-cnn kaggle/test.csv", "no column named label"),
        ("submit builtin-cnn kaggle -o absent/out.csv", "Cannot write"),
    ],
)
@pytest.mark.usefixtures("kaggle")
def test_bad_input_is_named(command, arguments, cause):
    assert cause in command(*arguments.split(), status=2)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
def test_absent_cuda_is_explained(command, kaggle):
    assert "CUDA is not available" in command("train", kaggle, "--device", "cuda", status=2)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_keeps_the_model_and_no_command_loads_qt(store, kaggle, pytestconfig):
    script = (
        "import sys; sys.modules['PySide6'] = None; from digitpad.cli.commands import main; main()"
    )
    arguments = ["train", kaggle, "--model", "mlp", "--epochs", "10000", "--json"]
    with subprocess.Popen(
        [sys.executable, "-c", script, *arguments],
        stdout=subprocess.PIPE,
        cwd=pytestconfig.rootpath,
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode == 0
    assert store.listing().runs[0].record.stopped
