"""Reading files of pictures and of strokes alike."""

from dataclasses import dataclass
from pathlib import Path

from digitpad_engine.api.pages import Page, Unreadable
from digitpad_engine.api.request import Request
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
