"""Where the shipped files are, and how new ones are written."""

from __future__ import annotations

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO, TYPE_CHECKING

from digitpad_engine.errors import explained, is_held

if TYPE_CHECKING:
    from filelock import BaseFileLock

RETRY_SECONDS = (0.02, 0.05, 0.1, 0.3, 0.5, 1)

# A wheel installs the assets inside the engine; in a clone they are at the top.
_installed = Path(__file__).with_name("assets")
ASSETS = _installed if _installed.is_dir() else Path(__file__).parents[2] / "assets"


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """Yield a file that takes the place of `path` only once all of it is written.

    A file that is replaced keeps its mode, and a symbolic link goes on pointing at it.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    with explained(f"write {path}"):
        try:
            with draft.open("xb") as file:
                if os.name == "posix":  # on Windows, a read-only draft could not be removed
                    with suppress(OSError):  # the target may be new, or on a disk without modes
                        shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            moved(draft, target)
        finally:
            draft.unlink(missing_ok=True)


def moved(source: Path, target: Path) -> Path:
    """Rename, and wait for a virus scanner: on Windows it holds what has just been written."""
    for wait in RETRY_SECONDS:
        try:
            return source.replace(target)
        except OSError as error:
            if not is_held(error):
                raise
            time.sleep(wait)
    return source.replace(target)


def lock_for(path: Path) -> BaseFileLock:
    from filelock import FileLock  # it brings asyncio, which would slow every start

    return FileLock(path.with_suffix(".lock"))


def files_in(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """Return a folder's files of some kinds, with scan2 before scan10."""
    with explained(f"read {folder}"):
        found = [path for path in folder.glob("[!.]*") if path.suffix.lower() in suffixes]
    return sorted(
        found, key=lambda path: re.sub(r"\d+", lambda run: run[0].zfill(20), path.name.lower())
    )


def free_name(path: Path) -> Path:
    """Return `path`, numbered from 2 if it is taken."""
    names = (path if n == 1 else path.with_stem(f"{path.stem}-{n}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))
