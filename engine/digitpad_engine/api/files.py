"""Reading files of pictures and of strokes alike."""

import os
from dataclasses import dataclass
from pathlib import Path

from digitpad_engine.api.pages import SUFFIXES, Page, Unreadable
from digitpad_engine.api.request import Request
from digitpad_engine.files import files_in
from digitpad_engine.ink.writing import Writing
from digitpad_engine.runs.run import Run


@dataclass(frozen=True)
class FileReading:
    page: Page
    writing: Writing
    label: object = None


@dataclass(frozen=True)
class ReadFiles(Request[FileReading | Unreadable]):
    paths: tuple[Path, ...]
    run: Run | None = None  # whose own answers the digits are to be

    def inputs(self) -> list[Path]:
        found = self.run.inputs() if self.run else []
        for path in self.paths:
            if os.path.isdir(path):
                found += [*files_in(path, SUFFIXES), path / "train.csv", path / "test.csv"]
            else:
                found.append(path)
        return found
