import os
import subprocess
import sys

import pytest

import start
from digitpad.shell import system


@pytest.fixture
def run_start(tmp_path, monkeypatch):
    """Run start.py on a stand-in project, and return the commands that it gives."""
    (tmp_path / "pyproject.toml").write_text("first")
    python = tmp_path / ".venv" / "python"
    for name, value in (("ROOT", tmp_path), ("PYTHON", python), ("STAMP", python.with_name("ok"))):
        monkeypatch.setattr(start, name, value)

    def run_start(*arguments, failing="nothing"):
        commands = []

        def call(command, **_):
            commands.append(" ".join(map(str, command[1:])))
            python.parent.mkdir(exist_ok=True)
            python.touch()
            return failing in commands[-1]

        monkeypatch.setattr(subprocess, "call", call)
        monkeypatch.setattr(os, "execv", lambda _, command: sys.exit(call(command)))
        monkeypatch.setattr(sys, "argv", ["start.py", *arguments])
        with pytest.raises(SystemExit):
            start.main()
        return commands

    return run_start


def test_start_installs_only_when_it_must(run_start, tmp_path, capsys):
    assert "--editable" in run_start("--cpu", failing="--editable")[-1]
    assert "200 MB" in capsys.readouterr().err
    assert "whl/cpu" in run_start("--cpu")[1]
    assert run_start("runs", "--json") == ["-P -m digitpad runs --json"]
    assert run_start("--test", "-x") == ["-P -m pytest -x"]
    (tmp_path / "pyproject.toml").write_text("second")
    assert "--editable" in run_start()[-2]
    assert "whl/cu" in run_start("--cuda")[1]


@pytest.mark.parametrize(
    ("manager", "advice"),
    [
        ("apt", "sudo apt install libxcb-cursor0"),
        ("pacman", "sudo pacman -S xcb-util-cursor"),
        ("dnf", "sudo dnf install 'libxcb-cursor.so.0()(64bit)'"),
    ],
)
def test_a_missing_library_gets_its_install_command(monkeypatch, manager, advice):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(system, "_loads", lambda name: "cursor" not in name)
    monkeypatch.setattr(system.shutil, "which", lambda name: name == manager)
    assert system.window_obstacle().endswith(advice)
    monkeypatch.delenv("DISPLAY")
    assert "no display" in system.window_obstacle()
