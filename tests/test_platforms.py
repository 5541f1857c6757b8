"""Windows and macOS, with their behaviour simulated."""

import errno
import os
import shlex
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

from digitpad.text.reproduction import command_line
from digitpad.workers import child
from digitpad_engine import files
from digitpad_engine.api.request import Request
from digitpad_engine.data.source import TableFile
from digitpad_engine.errors import DigitpadError
from digitpad_engine.jobs import dispatch
from digitpad_engine.nets import devices
from tests.jobs import do


@pytest.fixture
def holding(monkeypatch):
    """Make every rename fail so many times first, as under a virus scanner."""

    def holding(times):
        refusals, rename = {}, Path.replace

        def guarded(source, target):
            refusals[source] = refusals.get(source, 0) + 1
            if refusals[source] <= times:
                raise PermissionError(errno.EACCES, "Access is denied")
            return rename(source, target)

        monkeypatch.setattr(Path, "replace", guarded)
        monkeypatch.setattr(files, "RETRY_SECONDS", (0, 0, 0))
        monkeypatch.setattr(sys, "platform", "win32")

    return holding


def test_a_run_is_saved_and_deleted_under_a_virus_scanner(train, store, holding):
    run = train(epochs=1)
    holding(2)
    assert store.delete(store.add_copy(run)).record == run.record


def test_a_file_that_is_open_in_excel_gets_its_remedy(tmp_path, holding):
    holding(99)
    with pytest.raises(DigitpadError, match="Excel, close it"), files.written_whole(tmp_path / "a"):
        pass


def test_workers_have_a_lower_priority_on_windows(monkeypatch):
    classes = []
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 0x4000, raising=False)
    monkeypatch.setattr(psutil.Process, "nice", lambda _, value: classes.append(value))
    for niceness in (0, 8):
        child.lower_priority(niceness)
    assert classes == [0x4000]


def test_a_torch_that_cannot_load_is_named_with_the_runtime_that_it_lacks(monkeypatch):
    def fail(_):
        raise OSError('[WinError 126] Error loading "c10.dll" or one of its dependencies')

    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(dispatch, "import_module", fail)
    with pytest.raises(DigitpadError, match=r"c10\.dll.*Visual C\+\+"):
        do(Request())


def test_a_mac_is_never_told_to_install_cuda(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(devices.torch.backends.cuda, "is_built", lambda: False)
    assert "--cuda" not in devices.cuda_obstacle()


def test_a_runs_command_reproduces_it_whatever_the_file_is_called(
    train, kaggle, command, store, monkeypatch
):
    run = train(
        data=(kaggle / "train.csv").rename(kaggle / "it's $(odd) & long.csv"), seed=5, dropout=0.1
    )
    monkeypatch.setenv("PATH", "")
    program, *arguments = shlex.split(command_line(run))
    again = store.find(command(*arguments, "--json")[-1]["run"])
    np.testing.assert_equal(again.weights(), run.weights())
    installed = Path(sys.executable).with_name("digitpad")
    assert os.access(program, os.X_OK) == installed.exists()


@pytest.mark.parametrize(
    ("shell", "quoted", "widths"),
    [
        ("PowerShell", "'it''s $a & %b%.csv'", "'256,256'"),
        ("Command Prompt", '"it\'s $a & "^%"b"^%".csv"', '"256,256"'),
    ],
)
def test_the_command_is_quoted_for_each_shell_of_windows(train, shell, quoted, widths):
    run = train(epochs=1)
    run = replace(run, record=replace(run.record, source=TableFile(Path("it's $a & %b%.csv"))))
    assert f" train {quoted} " in command_line(run, shell)
    assert f" --widths {widths} " in command_line(run, shell)
