import os
import shutil
import signal
import subprocess
import sys

import pytest

import start
from digitpad.shell import system


@pytest.fixture
def machine():
    """What each program of the stand-in machine prints."""
    return {"nvidia-smi": "", "sysctl": "", "reg": ""}


@pytest.fixture
def run_start(tmp_path, monkeypatch, machine):
    """Run start.py on a stand-in project, and return the commands that it gives."""
    (tmp_path / "pyproject.toml").write_text("first")
    venv = tmp_path / ".venv"
    paths = {"ROOT": tmp_path, "VENV": venv, "PREVIOUS": tmp_path / "previous"}
    for name, value in (paths | {"PYTHON": venv / "python", "STAMP": venv / "ok"}).items():
        monkeypatch.setattr(start, name, value)
    monkeypatch.setattr(start, "output_of", lambda program, *_: machine[program])
    monkeypatch.setattr(start.shutil, "which", machine.get)

    def run_start(*arguments, failing="nothing", saying=""):
        commands = []

        def call(command, **_):
            commands.append(" ".join(map(str, command[1:])))
            if "--clear" in command:
                shutil.rmtree(venv, ignore_errors=True)
            venv.mkdir(exist_ok=True)
            start.PYTHON.touch()
            return failing in commands[-1]

        monkeypatch.setattr(subprocess, "call", call)
        monkeypatch.setattr(os, "execv", lambda _, command: sys.exit(call(command)))
        monkeypatch.setattr(sys, "argv", ["start.py", *arguments])
        with pytest.raises(SystemExit, match=saying or None):
            start.main()
        return commands

    return run_start


@pytest.mark.parametrize(
    ("card", "channel"),
    [
        ("8.6, 580.95.05", "cu130"),
        ("6.1, 580.95.05", "cu126"),
        ("8.6, 560.94", "cu126"),
        ("12.0, 572.16", "cpu"),
        ("3.5, 470.256.02", "cpu"),
        ("NVIDIA-SMI has failed", "cpu"),
    ],
)
def test_the_build_suits_the_card_and_its_driver(run_start, machine, card, channel):
    machine["nvidia-smi"] = f"compute_cap, driver_version\n{card}\n"
    assert run_start()[1].endswith(f"whl/{channel}")


def test_a_working_environment_outlives_a_failed_install(run_start, machine, tmp_path):
    run_start()
    (own := start.VENV / "own").touch()
    machine["nvidia-smi"] = "8.6, 580.95.05"
    run_start("--cuda", failing="whl/cu130")
    assert run_start() == ["-P -m digitpad"]
    (tmp_path / "pyproject.toml").write_text("second")
    run_start(failing="--editable")
    run_start(failing="--editable")
    assert own.exists()
    assert "whl/cu130" in run_start("--cuda")[1]
    assert (own.exists(), start.PREVIOUS.exists()) == (False, False)


@pytest.mark.parametrize(
    ("processor", "translated", "option", "reason"),
    [
        ("arm64", "0", "--cuda", "Macs do not have CUDA"),
        ("x86_64", "1", "--cpu", "Rosetta"),
        ("x86_64", "", "--cpu", "Intel Macs"),
    ],
)
def test_a_mac_is_told_what_cannot_work(
    run_start, machine, monkeypatch, processor, translated, option, reason
):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(start.platform, "machine", lambda: processor)
    machine["sysctl"] = translated
    assert run_start(option, saying=reason) == []


def test_windows_needs_a_short_path_and_leaves_ctrl_c_to_the_app(run_start, machine, monkeypatch):
    handlers = {}
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(signal, "signal", handlers.__setitem__)
    monkeypatch.setattr(start, "LONGEST_INSIDE", 259)
    assert run_start(saying="too long") == []
    machine["reg"] = "LongPathsEnabled    REG_DWORD    0x1"
    assert run_start()[-1] == "-P -m digitpad"
    assert handlers[signal.SIGINT](signal.SIGINT, None) is None


def test_start_installs_only_when_it_must(run_start, tmp_path, capsys):
    assert "--editable" in run_start("--cpu", failing="--editable")[-1]
    assert "200 MB" in capsys.readouterr().err
    assert "whl/cpu" in run_start("--cpu")[1]
    assert run_start("runs", "--json") == ["-P -m digitpad runs --json"]
    assert run_start("--test", "-x") == ["-P -m pytest -x"]
    (tmp_path / "pyproject.toml").write_text("second")
    assert "--editable" in run_start()[-2]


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
