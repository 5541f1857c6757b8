"""A named file of a user's own labelled digits, which stays whole through a crash."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from digitpad_engine.data.source import TableFile
from digitpad_engine.errors import DigitpadError, explained
from digitpad_engine.files import lock_for, written_whole
from digitpad_engine.ink.samples import Sample, is_torn

FOLDER = "collections"
NAME = r"(?i)(?!(con|prn|aux|nul|com\d|lpt\d)\Z)\w([\w '-]{0,58}\w)?"  # valid on every system


@dataclass(frozen=True)
class Collection:
    path: Path

    @classmethod
    def named(cls, home: Path, name: str) -> "Collection":
        if not re.fullmatch(NAME, name := " ".join(name.split())):
            raise DigitpadError(
                f"{name!r} cannot name a collection. Use up to 60 letters, digits and spaces."
            )
        same = (each for each in cls.all_in(home) if each.name.casefold() == name.casefold())
        return next(same, cls(home / FOLDER / f"{name}.jsonl"))

    @classmethod
    def all_in(cls, home: Path) -> list["Collection"]:
        return [cls(path) for path in sorted(home.glob(f"{FOLDER}/[!.]*.jsonl"))]

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def source(self) -> TableFile:
        return TableFile(self.path)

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

    def splice(self, row: int, count: int, lines: list[bytes]) -> list[bytes]:
        """Put lines in the place of some rows, and return those, with which it can be undone."""
        with self._locked():
            before = self._lines()
            self._write([*before[:row], *lines, *before[row + count :]])
        return before[row : row + count]

    def relabelled(self, row: int, label: int) -> list[bytes]:
        new = rb'"label":%d' % label
        return [re.sub(rb'"label":\s*"?\d"?', new, line) for line in self._lines()[row : row + 1]]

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
