#!/usr/bin/env python3
"""Set Digitpad up in a private environment, then open it.

--cpu, --cuda   choose PyTorch's build (default: CUDA where there is an NVIDIA card)
--test          run the tests instead; other arguments then go to pytest
Any other arguments go to `digitpad`.

Any Python from 3.8 on can run this. uv then finds or fetches the one in .python-version.
"""

from __future__ import annotations

import hashlib
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
UV_HOME = ROOT / ".uv"  # for a uv of our own, where the machine has none
SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"
PYTHON = VENV / SCRIPTS / ("python.exe" if sys.platform == "win32" else "python")
STAMP = VENV / "installed.txt"  # written last, so that an interrupted install is done again
OLDEST_UV = (0, 14)
TORCH_HOST = "download.pytorch.org"
TURING = 7.5  # CUDA 13 dropped the cards before this capability, and uv goes by the driver alone
LONGEST_INSIDE = 200  # characters in the deepest path of PyTorch's, from the project's folder
MAX_PATH = 259  # on Windows, unless long paths are enabled


def say(text: str) -> None:
    print(text, file=sys.stderr)


def output_of(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=30).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""


def succeeds(*command: str | Path) -> bool:
    return subprocess.call([str(word) for word in command], stdout=sys.stderr, cwd=ROOT) == 0


def cuda_backend() -> str | None:
    """Return uv's name for the CUDA build that suits this machine, if it has an NVIDIA card."""
    answer = output_of("nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader")
    capability = re.match(r"\d+\.\d+", answer)
    if not capability:
        return None
    return "auto" if float(capability[0]) >= TURING else "cu126"


def asked_backend() -> str | None:
    if "--cpu" in sys.argv and "--cuda" in sys.argv:
        sys.exit("Choose either --cpu or --cuda.")
    if "--cpu" in sys.argv:
        return "cpu"
    if "--cuda" not in sys.argv:
        return None
    if sys.platform == "darwin":
        sys.exit("Macs do not have CUDA. Nothing was changed.")
    backend = cuda_backend()
    if not backend:
        sys.exit("No NVIDIA card with a working driver was found. Nothing was changed.")
    return backend


def check_platform() -> None:
    """Stop at what would make the install fail, with a plainer reason than uv would give."""
    if sys.platform == "darwin" and platform.machine() == "x86_64":
        if output_of("sysctl", "-n", "sysctl.proc_translated").strip() == "1":
            sys.exit("This Python runs under Rosetta. Install one for Apple Silicon, and use that.")
        sys.exit("PyTorch no longer has a build for Intel Macs, so Digitpad cannot run here.")
    if sys.platform == "win32" and len(str(ROOT)) + LONGEST_INSIDE > MAX_PATH:
        key = r"HKLM\SYSTEM\CurrentControlSet\Control\FileSystem"
        if "0x1" not in output_of("reg", "query", key, "/v", "LongPathsEnabled"):
            sys.exit(
                "This folder's path is too long for PyTorch's files. Move it somewhere short, "
                "such as C:\\digitpad, or enable long paths in Windows."
            )


def find_uv() -> str | None:
    for folder in (None, str(UV_HOME / SCRIPTS), str(UV_HOME / "bin")):
        uv = shutil.which("uv", path=folder)
        version = re.match(r"uv (\d+)\.(\d+)", output_of(uv, "--version")) if uv else None
        if version and (int(version[1]), int(version[2])) >= OLDEST_UV:
            return uv
    return None


def fetch_uv() -> str:
    say("Fetching uv, which installs the rest.")
    shutil.rmtree(UV_HOME, ignore_errors=True)
    install = ("-m", "pip", "install", "--quiet", "--only-binary=:all:", "uv")
    # Linux distributions ship Python with pip, with venv, or with neither.
    if find_spec("pip"):
        succeeds(sys.executable, *install, "--target", UV_HOME)
    if not find_uv() and succeeds(sys.executable, "-m", "venv", "--clear", UV_HOME):
        python = UV_HOME / SCRIPTS / PYTHON.name
        succeeds(python, "-m", "pip", "install", "--quiet", "--upgrade", "pip")
        succeeds(python, *install)
    uv = find_uv()
    if not uv:
        sys.exit(
            "uv could not be fetched, for the reason above. Install pip (python3-pip on Debian "
            "and Ubuntu) or uv itself (https://docs.astral.sh/uv), and run this again."
        )
    return uv


def make_environment(uv: str, version: str) -> bool:
    """Say whether a new one was needed. One of another Python could not run Digitpad."""
    found = output_of(str(PYTHON), "-c", "import sys; print(*sys.version_info[:2], sep='.')")
    if found.strip() == version:
        return False
    if not succeeds(uv, "venv", "--quiet", "--clear", "--python", version, VENV):
        sys.exit(
            f"No environment with Python {version} could be made, for the reason above. "
            f"Close Digitpad if it is open, or install Python {version}, and run this again."
        )
    return True


def reaches_torch_index(uv: str, backend: str) -> bool:
    command = [uv, "pip", "install", "--python", str(PYTHON), "--torch-backend", backend]
    command += ["--dry-run", "--no-deps", "--reinstall", "--refresh", "torch"]
    impatient = {**os.environ, "UV_HTTP_RETRIES": "1", "UV_HTTP_TIMEOUT": "15"}
    trial = subprocess.run(command, capture_output=True, env=impatient, errors="replace")
    return trial.returncode == 0 or TORCH_HOST not in trial.stderr


def install(uv: str, backend: str, replace_torch: bool) -> None:
    """uv changes the environment only once it has fetched everything."""
    command = [uv, "pip", "install", "--python", str(PYTHON), "--editable", ".[dev]"]
    command += ["--only-binary", ":all:", "--compile-bytecode"]
    if backend != "ordinary":
        command += ["--torch-backend", backend]
    if replace_torch:
        command += ["--reinstall-package", "torch", "--exact"]
    trial = subprocess.run([*command, "--dry-run"], capture_output=True, cwd=ROOT, errors="replace")
    if "No solution found" in trial.stderr and "wheels" in trial.stderr:
        sys.exit(
            f"{trial.stderr}\nA library that Digitpad needs has no build for this system "
            f"({platform.platform()}). It is named above."
        )
    if not succeeds(*command):
        sys.exit("The libraries could not be installed, for the reason above.")


def set_up() -> None:
    version = (ROOT / ".python-version").read_text().strip()
    described = os.fsencode(f"{ROOT} {version}") + (ROOT / "pyproject.toml").read_bytes()
    project = hashlib.sha256(described).hexdigest()
    stamp = STAMP.read_text().split() if STAMP.exists() and PYTHON.exists() else []
    installed = stamp[0] if stamp else None
    asked = asked_backend()
    if stamp == [asked or installed, project]:
        return
    check_platform()
    uv = find_uv() or fetch_uv()
    is_new = make_environment(uv, version)
    backend = asked or ("cpu" if installed == "cpu" else cuda_backend() or "cpu")
    size = "about 200 MB" if backend == "cpu" else "about 3 GB, with CUDA"
    if not reaches_torch_index(uv, backend):
        if installed and asked in (None, installed) and not is_new:  # keep the build that is there
            install(uv, "ordinary", replace_torch=False)
            STAMP.write_text(f"{installed} {project}")
            return
        say(f"PyTorch's own index ({TORCH_HOST}) cannot be reached, so its ordinary build is used.")
        backend = "ordinary"
        size = "about 3 GB on Linux; elsewhere 200 MB, with no CUDA"
    if stamp == [backend, project]:
        return
    say(f"Setting Digitpad up in {VENV}, with PyTorch ({size}) and 250 MB of other libraries.")
    install(uv, backend, replace_torch=installed != backend)
    STAMP.write_text(f"{backend} {project}")


def main() -> None:
    set_up()
    arguments = [word for word in sys.argv[1:] if word not in ("--cpu", "--cuda", "--test")]
    module = "digitpad"
    if "--test" in sys.argv:
        module = "tests"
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
