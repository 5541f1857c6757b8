import ast
import os
import re
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import start
from digitpad.shell import system
from digitpad_engine.files import ASSETS

UNREACHABLE = "error: Failed to fetch: https://download.pytorch.org/whl/cpu/torch/"


@pytest.fixture
def machine():
    """What the programs of a stand-in machine print."""
    return {"uv": "uv 0.14.0", "nvidia-smi": "", "sysctl": "", "reg": "", "index": "", "trial": ""}


@pytest.fixture
def run_start(tmp_path, monkeypatch, machine):
    """Run start.py on a stand-in project, and return the commands that change or start things."""
    (tmp_path / "pyproject.toml").write_text("first")
    (tmp_path / ".python-version").write_text("3.14\n")
    venv = tmp_path / ".venv"
    paths = {"ROOT": tmp_path, "VENV": venv, "UV_HOME": tmp_path / ".uv"}
    for name, value in (paths | {"PYTHON": venv / "python", "STAMP": venv / "ok"}).items():
        monkeypatch.setattr(start, name, value)
    monkeypatch.setattr(start, "output_of", lambda path, *_: machine.get(Path(path).name, ""))
    monkeypatch.setattr(start.shutil, "which", lambda name, path: machine[name] and name)

    def try_out(command, **_):
        said = machine["index" if command[-1] == "torch" else "trial"]
        return subprocess.CompletedProcess(command, int(bool(said)), "", said)

    def run_start(*arguments, failing="nothing", saying=""):
        commands = []

        def call(command, **_):
            commands.append(" ".join(map(str, command[1:])))
            if failing in commands[-1]:
                return 1
            if command[-1] == str(venv):
                venv.mkdir(exist_ok=True)
                start.STAMP.unlink(missing_ok=True)
                start.PYTHON.touch()
                machine["python"] = command[-2]
            if "uv" in command[1:]:
                machine["uv"] = "uv 0.15.1"
            return 0

        monkeypatch.setattr(subprocess, "call", call)
        monkeypatch.setattr(subprocess, "run", try_out)
        monkeypatch.setattr(os, "execv", lambda _, command: sys.exit(call(command)))
        monkeypatch.setattr(sys, "argv", ["start.py", *arguments])
        with pytest.raises(SystemExit, match=saying or None):
            start.main()
        return commands

    return run_start


def test_an_old_system_python_can_run_start():
    tree = ast.parse(Path(start.__file__).read_text(), feature_version=(3, 8))
    names = [node.module for node in tree.body if isinstance(node, ast.ImportFrom)]
    names += [node.names[0].name for node in tree.body if isinstance(node, ast.Import)]
    assert {name.partition(".")[0] for name in names} <= sys.stdlib_module_names


@pytest.mark.parametrize(
    ("card", "backend"), [("8.6\n", "auto"), ("6.1\n", "cu126"), ("NVIDIA-SMI has failed", "cpu")]
)
def test_the_build_suits_the_card(run_start, machine, card, backend):
    machine["nvidia-smi"] = card
    making, installing, _ = run_start()
    assert "--python 3.14" in making
    assert f"--torch-backend {backend}" in installing


@pytest.mark.parametrize("found", ["", "uv 0.5.2"])
def test_a_machine_without_a_recent_uv_gets_one(run_start, machine, found):
    machine["uv"] = found
    assert run_start(failing="-m", saying="uv could not be fetched")
    assert run_start()[-1] == "-P -m digitpad"


def test_without_pytorchs_index_the_ordinary_build_is_taken(run_start, machine, capsys):
    machine["index"] = UNREACHABLE
    assert "--torch-backend" not in run_start("--cpu")[1]
    assert "cannot be reached" in capsys.readouterr().err
    assert run_start() == run_start("--cpu") == ["-P -m digitpad"]
    machine["index"] = ""
    assert "--torch-backend cpu --reinstall-package torch" in run_start("--cpu")[0]


def test_an_outage_of_pytorchs_index_leaves_its_build_in_place(run_start, machine, tmp_path):
    run_start("--cpu")
    machine["index"] = UNREACHABLE
    (tmp_path / "pyproject.toml").write_text("second")
    assert "--reinstall" not in run_start()[0]
    assert start.STAMP.read_text().startswith("cpu ")


def test_a_system_with_no_wheels_is_told_so(run_start, machine):
    machine["trial"] = "error: No solution found: onnx has no usable wheels"
    assert len(run_start(saying="(?s)onnx.*no build for this system")) == 1


def test_an_environment_of_another_python_is_made_again(run_start, machine):
    run_start()
    machine["python"] = "3.11"
    start.STAMP.write_text("cpu 0123")
    machine["nvidia-smi"] = "8.6"
    making, installing, _ = run_start()
    assert making.startswith("venv")
    assert "--torch-backend cpu" in installing


def test_a_working_environment_outlives_a_failed_install(run_start, machine):
    run_start()
    machine["nvidia-smi"] = "8.6"
    assert len(run_start("--cuda", failing="--editable", saying="could not be installed")) == 1
    assert run_start() == ["-P -m digitpad"]
    assert "--torch-backend auto --reinstall-package torch" in run_start("--cuda")[0]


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
    assert "--editable" in run_start("--cpu")[0]
    assert run_start("runs", "--json") == ["-P -m digitpad runs --json"]
    assert run_start("--test", "-x") == ["-P -m tests -x"]
    (tmp_path / "pyproject.toml").write_text("second")
    installing, _ = run_start()
    assert "--reinstall" not in installing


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


def test_every_required_library_is_credited():
    credits = (ASSETS / "CREDITS.md").read_text("utf-8").lower()
    project = tomllib.loads((start.ROOT / "pyproject.toml").read_text())["project"]
    names = [re.match(r"[\w-]+", line)[0].lower() for line in project["dependencies"]]
    assert [name for name in names if name not in credits] == []
