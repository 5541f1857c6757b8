"""Faults in real processes, through the command line."""

import gzip
import json
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from digitpad_engine.api.scoring import Evaluation
from digitpad_engine.errors import DigitpadError
from tests.damage import damaged
from tests.jobs import evaluate
from tests.shapes import ink_of, on_paper
from tests.tables import write_table

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
FORMAT_1 = Path(__file__).with_name("fixtures") / "run-format-1"


@pytest.fixture
def spawn():
    def spawn(*arguments, prelude="pass"):
        script = f"import resource; {prelude}; from digitpad.cli.commands import main; main()"
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, "-c", script, *map(str, arguments)], **pipes)

    return spawn


def refusal(process):
    _, message = process.communicate()
    assert process.returncode == 2, message
    assert "Traceback" not in message
    return message


def test_a_killed_training_leaves_its_last_epoch_and_not_before(spawn, store, kaggle, command):
    hurry = "import digitpad_engine.nets.training as loop; loop.CHECKPOINT_SECONDS = 0"
    with spawn(
        "train", kaggle, "--model", "mlp", "--epochs", 10_000, "--json", prelude=hurry
    ) as process:
        while json.loads(process.stdout.readline()).get("epoch", 0) < 5:
            assert len(store.listing().runs) == 2
        process.kill()
    listing = store.listing()
    run = listing.runs[0]
    assert (len(listing.runs), listing.problems, run.record.stopped) == (3, [], True)
    assert run.history()[-1].epoch >= 4
    assert "--allow-seen" in command("submit", run.id, kaggle / "train.csv", status=2)


def test_a_kill_keeps_the_folds_that_have_ended(spawn, store, kaggle):
    # The fifth fold would wait for ever, so the kill cannot come too late.
    stall = (
        "import digitpad_engine.nets.training as loop, time; real = loop.train; "
        "loop.train = lambda plan, *rest: "
        "print('stalled', flush=True) or time.sleep(600) if plan.settings.seed == 4000 "
        "else real(plan, *rest)"
    )
    with spawn("train", kaggle, "--recipe", "quick", "--folds", 5, prelude=stall) as process:
        assert "stalled\n" in iter(process.stdout.readline, "")
        process.kill()
    record = store.listing().runs[0].record
    assert (len(record.networks), record.validation_rows, record.stopped) == (4, 800, True)
    assert record.validation_accuracy > 0.9


def test_reading_a_picture_sends_nothing_and_leaves_no_identifier(spawn, monkeypatch, tmp_path):
    (home := tmp_path / "user").mkdir()
    for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "TMPDIR"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    on_paper(ink_of("40 3\n17 7", 4, 5)).save("page.png")
    watch = (
        "import os, sys; sys.addaudithook(lambda event, what: "
        "(event.startswith(('socket.connect', 'socket.getaddrinfo')) or event == 'import' "
        "and what[0] == 'onnxruntime' and os.getenv('ORT_DISABLE_TELEMETRY') != '1') "
        "and os._exit(9))"
    )
    process = spawn("read", "page.png", prelude=watch)
    assert "40" in process.communicate()[0]
    assert (process.returncode, list(home.iterdir())) == (0, [])


def test_a_full_disk_leaves_the_old_submission(spawn, train, kaggle, tmp_path):
    (old := tmp_path / "out.csv").write_text("ImageId,Label\n1,5\n")
    full = "resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))"
    assert "Cannot write" in refusal(spawn("submit", train().id, kaggle, "-o", old, prelude=full))
    assert old.read_text() == "ImageId,Label\n1,5\n"
    assert not list(tmp_path.glob(".*"))


def test_a_model_that_the_store_cannot_take_is_saved_elsewhere(spawn, store, kaggle, tmp_path):
    process = spawn("train", kaggle, "--model", "mlp", "--epochs", 100, "--json")
    process.stdout.readline()
    (store.home / "runs").rmdir()
    (store.home / "runs").touch()
    assert "instead" in refusal(process)
    (folder,) = tmp_path.glob("mlp-standard-*")
    assert store.find(str(folder)).record.validation_accuracy > 0.8


def test_two_programs_share_a_store(spawn, store, kaggle):
    options = ("train", kaggle, "--model", "mlp", "--epochs", 1)
    for process in [spawn(*options), spawn(*options)]:
        process.communicate()
    assert len(store.listing().runs) == 4


CAPPED = "resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))"


@pytest.mark.parametrize(
    ("block", "blocks", "limit"),
    [
        ((b"1" + b",0" * 784 + b"\n") * 10_000, 151, "1,500,000 rows"),
        (b"\n" * 10**7, 200, "1,500,000 rows"),
        (b"0," * 10**7, 200, "100,000 characters"),
    ],
    ids=["rows", "empty lines", "one line"],
)
def test_past_a_limit_comes_a_refusal_within_little_memory(
    spawn, tmp_path, monkeypatch, block, blocks, limit
):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # each thread reserves memory
    (path := tmp_path / "huge.csv.gz").write_bytes(gzip.compress(block) * blocks)
    assert limit in refusal(spawn("inspect", path, prelude=CAPPED))


def test_a_run_in_the_first_format_opens_whole(store, mnist_test, tmp_path):
    run = store.open(FORMAT_1)
    validation = run.validation()
    assert (run.record.name, len(run.history()), run.record.training_rows) == ("Format 1", 12, 1980)
    path = write_table(tmp_path / "again.csv", validation.images, validation.labels)
    evaluation = evaluate(run, path)
    assert evaluation.predictions.probabilities == pytest.approx(validation.probabilities, abs=1e-4)


@pytest.mark.parametrize("width", [10**9, 1024])
def test_a_run_cannot_ask_for_more_memory_than_it_brings(command, tmp_path, width):
    path = shutil.copytree(FORMAT_1, tmp_path / "greedy") / "run.json"
    record = json.loads(path.read_text())
    record["architecture"]["layers"][0]["width"] = width
    path.write_text(json.dumps(record))
    assert "damaged" in command("evaluate", "greedy", status=2)


@pytest.mark.parametrize("name", sorted(path.name for path in FORMAT_1.iterdir()))
def test_any_damage_to_a_run_gives_answers_or_the_expected_error(store, tmp_path, mnist_test, name):
    path = shutil.copytree(FORMAT_1, tmp_path / "run") / name
    table = write_table(tmp_path / "few.csv", mnist_test.images[:3], mnist_test.labels[:3])
    for data in damaged(path.read_bytes(), 120):
        path.write_bytes(data)
        with suppress(DigitpadError):
            shutil.rmtree(store.home, ignore_errors=True)
            run = store.open(path.parent)
            run.history(), Evaluation.of_validation(run)
            evaluation = evaluate(run, table)
            assert len(evaluation.predictions.rows) == 3


def test_ctrl_c_during_start_up_is_quiet(pytestconfig):
    script = (
        # A shell's background job would inherit a Ctrl+C that is ignored.
        "import os, runpy, signal, sys; signal.signal(2, signal.default_int_handler); "
        "sys.argv[1:] = ['runs']; "
        "sys.addaudithook(lambda name, what: name == 'import' and what[0] == 'typer' "
        "and os.kill(os.getpid(), 2)); runpy.run_module('digitpad', run_name='__main__')"
    )
    command = [sys.executable, "-c", script]
    ended = subprocess.run(command, capture_output=True, cwd=pytestconfig.rootpath)
    assert (ended.returncode, ended.stderr) == (130, b"")
