"""A run in the making. If its process dies, the last version saved becomes an ordinary run."""

from __future__ import annotations

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import override

from safetensors.numpy import save

from digitpad_engine.arrays import Weights
from digitpad_engine.errors import DigitpadError, explained
from digitpad_engine.files import lock_for, moved
from digitpad_engine.runs.record import Record
from digitpad_engine.runs.run import LIVE_WEIGHTS, Contents, Run, write_run


class UnsavedRunError(DigitpadError):
    """The store could not take a trained model. The error carries it, to be saved elsewhere."""

    def __init__(self, reason: str, name: str, record: Record, contents: Contents) -> None:
        super().__init__(reason, name, record, contents)

    @override
    def __str__(self) -> str:
        return str(self.args[0])

    def save_in(self, parent: Path) -> Run:
        _, name, record, contents = self.args
        return write_run(parent / name, record, contents)


class Draft:
    def __init__(self, drafts: Path, runs: Path, kind: str) -> None:
        self._id = f"{kind}-{secrets.token_hex(3)}"
        self._folder, self._runs = drafts / self._id, runs
        self._lock = lock_for(self._folder)
        self._versions: list[Run] = []
        self._shown = 0

    def __enter__(self) -> Draft:
        with explained(f"save runs in {self._runs}"):
            self._runs.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            self._folder.mkdir()
        return self

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> None:
        if error is None or not self._versions:  # otherwise its last epoch is worth recovering
            shutil.rmtree(self._folder, ignore_errors=True)
        self._lock.release()
        with suppress(OSError):
            os.unlink(self._lock.lock_file)

    def show(self, record: Record, weights: Weights) -> Run | None:
        """Put the weights of this moment where the canvas can read them."""
        self._shown += 1
        with suppress(OSError):  # training goes on without an audience
            (part := self._folder / "live.part").write_bytes(save(weights))
            part.replace(self._folder / LIVE_WEIGHTS)
            return Run(self._folder, record, stage=-self._shown)
        return None

    def keep(self, record: Record, contents: Contents) -> None:
        """Replace the version that would be recovered."""
        with suppress(DigitpadError):  # training goes on; `finish` reports a disk that stays full
            folder = self._folder / f"{len(self._versions):06}"
            self._versions.append(write_run(folder, record, contents))
            for older in self._versions[-2:-1]:
                shutil.rmtree(older.folder, ignore_errors=True)

    def finish(self, record: Record, contents: Contents) -> Run:
        try:
            return write_run(self._runs / self._id, record, contents)
        except DigitpadError as error:
            raise UnsavedRunError(str(error), self._id, record, contents) from error


def recover(drafts: Path, runs: Path) -> None:
    """Turn each draft that no process holds into a run."""
    for folder in filter(Path.is_dir, drafts.glob("*")):
        with suppress(OSError):  # which includes the time-out on a lock that is held
            with lock_for(folder).acquire(timeout=0):
                versions = sorted(folder.glob("[0-9]*"))
                if versions and not (runs / folder.name).exists():
                    moved(versions[-1], runs / folder.name)
                shutil.rmtree(folder)
            os.unlink(lock_for(folder).lock_file)
