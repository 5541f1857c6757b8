"""Reading pictures."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from digitpad_engine.api.request import Request
from digitpad_engine.data.table import DigitTable
from digitpad_engine.ink.writing import Writing

SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".heic", ".heif", ".avif", ".webp", ".gif", ".bmp"),
    *(".tif", ".tiff", ".pdf"),
)


@dataclass(frozen=True)
class Page:
    source: Path | bytes  # a file, or what was pasted
    index: int = 0
    count: int = 1  # of pages in the file

    @property
    def name(self) -> str:
        name = self.source.name if isinstance(self.source, Path) else "Pasted picture"
        return f"{name}, page {self.index + 1}" if self.count > 1 else name


@dataclass(frozen=True)
class Unreadable:
    page: Page
    error: str


@dataclass(frozen=True)
class ListPages(Request[Page | Unreadable]):
    sources: tuple[Path | bytes, ...]  # a folder stands for the pictures in it


@dataclass(frozen=True, eq=False)
class PageReading:
    writing: Writing  # boxed in the page's own pixels
    turns: int  # clockwise quarter turns that bring it upright


@dataclass(frozen=True)
class ReadPage(Request[PageReading]):
    page: Page
    turns: int | None = None  # None finds them out


@dataclass(frozen=True, eq=False)
class Preview:
    size: tuple[int, int]  # the page's own
    colours: NDArray[np.uint8]  # (height, width, 3), perhaps reduced


@dataclass(frozen=True)
class ShowPage(Request[Preview]):
    page: Page


@dataclass(frozen=True)
class ReadDigitFolders(Request[DigitTable]):
    """Make a table of a folder that has a sub-folder of pictures for each digit."""

    folder: Path
