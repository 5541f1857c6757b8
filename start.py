#!/usr/bin/env python3
"""Set Digitpad up in a private environment, then open it.

--cpu, --cuda   choose PyTorch's build (default: CUDA where an NVIDIA card can use it)
--test          run the tests instead; other arguments then go to pytest
Any other arguments go to `digitpad`.
"""

import hashlib
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from digitpad.shell.system import window_obstacle  # which needs only the standard library

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PREVIOUS = ROOT / ".venv-previous"  # a working environment waits here until it is replaced
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
STAMP = VENV / "installed.txt"  # written last, so that an interrupted install is done again
TORCH_INDEX = "https://download.pytorch.org/whl/"
SIZES = {"cpu": "200 MB", "cu126": "3 GB", "cu130": "3 GB"}  # of each channel's build
LONGEST_INSIDE = 200  # characters in the deepest path of PyTorch's, from the project's folder
MAX_PATH = 259  # on Windows, unless long paths are enabled


def output_of(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=30).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""


def cuda_channel() -> str:
    """Return the CUDA build that this machine can run, or raise ValueError with the reason."""
    if sys.platform == "darwin":
        raise ValueError("Macs do not have CUDA.")
    answer = output_of("nvidia-smi", "--query-gpu=compute_cap,driver_version", "--format=csv")
    if not (card := re.search(r"(\d+\.\d+), (\d+)\.", answer)):
        raise ValueError("No NVIDIA card with a recent driver was found.")
    capability, driver = float(card[1]), int(card[2])
    if capability >= 7.5 and driver >= 580:  # CUDA 13 dropped the cards before Turing
        return "cu130"
    if capability < 5:
        raise ValueError("This NVIDIA card is too old for PyTorch.")
    if capability >= 10 or driver < 528:
        raise ValueError("PyTorch needs a newer NVIDIA driver for this card: 580 or later.")
    return "cu126"


def choose_channel(installed: str) -> str:
    if "--cpu" in sys.argv and "--cuda" in sys.argv:
        sys.exit("Choose either --cpu or --cuda.")
    if "--cpu" in sys.argv:
        return "cpu"
    if installed and "--cuda" not in sys.argv:
        return installed
    try:
        return cuda_channel()
    except ValueError as obstacle:
        if "--cuda" in sys.argv:
            sys.exit(f"{obstacle} Nothing was changed.")
        if shutil.which("nvidia-smi"):
            print(f"{obstacle} Digitpad will use the CPU.", file=sys.stderr)
        return "cpu"


def install_obstacle() -> str:
    """Say why no install can work here, where pip would seem to blame the connection."""
    if sys.platform == "darwin" and platform.machine() == "x86_64":
        if output_of("sysctl", "-n", "sysctl.proc_translated").strip() == "1":
            return "This Python runs under Rosetta. Install one for Apple Silicon, and use that."
        return "PyTorch has no build for Intel Macs after 2.2.2, and Digitpad needs 2.11."
    if sys.platform == "win32" and len(str(ROOT)) + LONGEST_INSIDE > MAX_PATH:
        key = r"HKLM\SYSTEM\CurrentControlSet\Control\FileSystem"
        if "0x1" not in output_of("reg", "query", key, "/v", "LongPathsEnabled"):
            return (
                "This folder's path is too long for PyTorch's files. Move it somewhere short, "
                "such as C:\\digitpad, or enable long paths in Windows."
            )
    return ""


def pip_install(*arguments: str) -> bool:
    command = [str(PYTHON), "-m", "pip", "install", *arguments]
    return subprocess.call(command, stdout=sys.stderr) == 0


def install(channel: str, afresh: bool) -> None:
    print(
        f"Setting Digitpad up in {VENV}.\nThis downloads PyTorch's {channel} build (about "
        f"{SIZES[channel]}), and Qt, pandas and other libraries (about 250 MB).",
        file=sys.stderr,
    )
    # Starting afresh also clears whatever an interrupted install left half-written.
    if afresh and subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]):
        sys.exit("Could not create the environment. On Debian or Ubuntu, install python3-venv.")
    if not pip_install(
        "--no-deps", "--retries=1", "torch>=2.11", "--index-url", TORCH_INDEX + channel
    ):
        sys.exit("PyTorch could not be installed. Check the connection, and run this again.")
    if not pip_install("--editable", f"{ROOT}[dev]"):
        sys.exit("The libraries could not be installed. Check the connection, and run this again.")


def settle() -> None:
    """Drop the environment that was set aside, or bring it back if its successor is not whole."""
    if PREVIOUS.exists() and STAMP.exists():
        shutil.rmtree(PREVIOUS, ignore_errors=True)
    elif PREVIOUS.exists():
        shutil.rmtree(VENV, ignore_errors=True)
        PREVIOUS.rename(VENV)


def set_up() -> None:
    settle()
    stamp = STAMP.read_text().split() if STAMP.exists() and PYTHON.exists() else []
    installed = stamp[0].replace("cuda", "cu130") if stamp else ""  # as version 0.2.0 named it
    channel = choose_channel(installed)
    project = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp == [channel, project]:
        return
    if obstacle := install_obstacle():
        sys.exit(obstacle)
    if installed and installed != channel:
        try:
            VENV.rename(PREVIOUS)
        except OSError:
            sys.exit("The environment is in use. Close Digitpad, and run this again.")
    try:
        install(channel, afresh=installed != channel)
        STAMP.write_text(f"{channel} {project}")
    finally:
        settle()


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Digitpad needs Python 3.11 or later.")
    arguments = [word for word in sys.argv[1:] if word not in ("--cpu", "--cuda", "--test")]
    set_up()
    module = "digitpad"
    if "--test" in sys.argv:
        module = "pytest"
        if obstacle := window_obstacle(headless=True):
            sys.exit(obstacle)
        os.chdir(ROOT)
    command = [str(PYTHON), "-P", "-m", module, *arguments]
    if sys.platform == "win32":  # where exec would hand the prompt back at once
        # On Ctrl+C, `call` would kill a training before it had saved its model.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
