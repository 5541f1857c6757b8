#!/usr/bin/env python3
"""Set Digitpad up in a private environment, then open it.

--cpu, --cuda   choose PyTorch's build (default: CUDA where there is an NVIDIA driver)
--test          run the tests instead; other arguments then go to pytest
Any other arguments go to `digitpad`.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from digitpad.shell.system import window_obstacle  # which needs only the standard library

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
STAMP = VENV / "installed.txt"  # written last, so that an interrupted install is done again
TORCH_INDEX = "https://download.pytorch.org/whl/"
TORCH = {"cpu": ("cpu", "200 MB"), "cuda": ("cu130", "3 GB")}


def pip_install(*arguments: str) -> bool:
    command = [str(PYTHON), "-m", "pip", "install", *arguments]
    return subprocess.call(command, stdout=sys.stderr) == 0


def install(build: str, afresh: bool) -> None:
    channel, size = TORCH[build]
    print(
        f"Setting Digitpad up in {VENV}.\nThis downloads PyTorch's {build.upper()} build (about "
        f"{size}), and Qt, pandas and other libraries (about 250 MB).",
        file=sys.stderr,
    )
    STAMP.unlink(missing_ok=True)
    # Starting afresh also clears whatever an interrupted install left half-written.
    if afresh and subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]):
        sys.exit("Could not create the environment. On Debian or Ubuntu, install python3-venv.")
    if not pip_install(
        "--no-deps", "--retries=1", "torch>=2.11", "--index-url", TORCH_INDEX + channel
    ):
        sys.exit("PyTorch could not be installed. Check the connection, and run this again.")
    if not pip_install("--editable", f"{ROOT}[dev]"):
        sys.exit("The libraries could not be installed. Check the connection, and run this again.")


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Digitpad needs Python 3.11 or later.")
    arguments = [word for word in sys.argv[1:] if word not in ("--cpu", "--cuda", "--test")]
    installed = STAMP.read_text().split() if STAMP.exists() and PYTHON.exists() else []
    chosen = [build for build in TORCH if f"--{build}" in sys.argv]
    if len(chosen) > 1:
        sys.exit("Choose either --cpu or --cuda.")
    build = [*chosen, *installed, "cuda" if shutil.which("nvidia-smi") else "cpu"][0]
    project = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if installed != [build, project]:
        install(build, afresh=installed[:1] != [build])
        STAMP.write_text(f"{build} {project}")
    module = "digitpad"
    if "--test" in sys.argv:
        module = "pytest"
        if obstacle := window_obstacle(headless=True):
            sys.exit(obstacle)
        os.chdir(ROOT)
    command = [str(PYTHON), "-P", "-m", module, *arguments]
    if sys.platform == "win32":  # where exec would hand the prompt back at once
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main()
