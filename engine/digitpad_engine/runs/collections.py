"""A named file of a user's own labelled digits, which stays whole through a crash."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from digitpad_engine.data.source import TableFile
from digitpad_engine.errors import DigitpadError, explained
from digitpad_engine.files import lock_for, written_whole
from digitpad_engine.ink.samples import Sample, is_torn

FOLDER = "collections"
MAX_NAME = 60  # characters
FORBIDDEN = '<>:"/\\|?*'  # in a file's name on Windows, as are its devices
DEVICES = r"(?i)(con|prn|aux|nul|com\d|lpt\d) *(\..*)?"


@dataclass(frozen=True)
class Collection:
    path: Path

    @classmethod
    def named(cls, home: Path, name: str) -> Collection:
        name = _tidied(name)
        if not _is_valid(name):
            raise DigitpadError(
                f"{name!r} cannot name a collection. Use up to {MAX_NAME} characters, beginning "
                f"with a letter or a digit, and none of {FORBIDDEN}"
            )
        same = (collection for collection in cls.all_in(home) if collection.is_called(name))
        return next(same, cls(home / FOLDER / f"{name}.jsonl"))

    @classmethod
    def all_in(cls, home: Path) -> list[Collection]:
        return [cls(path) for path in sorted(home.glob(f"{FOLDER}/[!.]*.jsonl"))]

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def source(self) -> TableFile:
        return TableFile(self.path)

    def is_called(self, name: str) -> bool:
        return _tidied(self.name).casefold() == _tidied(name).casefold()

    def version(self) -> tuple[int, int] | None:
        """Return something that changes whenever the samples do."""
        with suppress(OSError):
            status = self.path.stat()
            return status.st_mtime_ns, status.st_size
        return None

    def count(self) -> int:
        return len(self._lines())

    def add(self, samples: list[Sample]) -> list[bytes]:
        """Append the samples that are not there yet, and return their lines."""
        with self._locked():
            lines = self._lines()
            known, whole = set(lines), b"".join(lines)
            new = [line for line in dict.fromkeys(map(Sample.line, samples)) if line not in known]
            if self.path.exists() and self.path.stat().st_size != len(whole):
                self._write(lines)
            with self.path.open("ab") as file:
                file.write(b"".join(new))
                file.flush()
                os.fsync(file.fileno())
        return new

    def remove(self, unwanted: list[bytes]) -> None:
        with self._locked():
            gone = set(unwanted)
            self._write([line for line in self._lines() if line not in gone])

    def relabel(self, row: int, label: int | None) -> tuple[bytes, bytes]:
        """Give a row a label, or with None drop it. Return its line as it was, and as it is."""
        with self._locked():
            lines = self._lines()
            if row >= len(lines):
                raise DigitpadError(f"{self.name} no longer has a row {row + 1:,}.")
            before, after = lines[row], b""
            if label is not None:
                after = re.sub(rb'"label":\s*"?\d"?', rb'"label":%d' % label, before)
            self._write([*lines[:row], after, *lines[row + 1 :]])
        return before, after

    def restore(self, row: int, before: bytes, after: bytes) -> None:
        """Undo `relabel`. The line is found by its content, as other rows may have moved it."""
        with self._locked():
            lines = self._lines()
            if not after:
                lines.insert(row, before)
            elif after in lines:
                lines[lines.index(after)] = before
            self._write(lines)

    def _lines(self) -> list[bytes]:
        with explained(f"read {self.path}"):
            stored = self.path.read_bytes() if self.path.exists() else b""
        lines = [line for line in stored.splitlines(keepends=True) if line.strip()]
        if lines and is_torn(lines[-1].decode(errors="replace")):
            lines.pop()
        return [line if line.endswith(b"\n") else line + b"\n" for line in lines]

    def _write(self, lines: list[bytes]) -> None:
        with written_whole(self.path) as file:
            file.write(b"".join(lines))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with explained(f"save {self.name} in {self.path.parent}"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with lock_for(self.path):
                yield


def _tidied(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def _is_valid(name: str) -> bool:
    if len(name) > MAX_NAME or not re.match(r"\w", name) or re.fullmatch(DEVICES, name):
        return False
    has_control = any(unicodedata.category(character) in ("Cc", "Cs") for character in name)
    return not has_control and set(name).isdisjoint(FORBIDDEN)
