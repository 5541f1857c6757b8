"""Finds the files or the picture in what was pasted or dropped."""

import re
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage

from digitpad.widgets.saving import encoded
from digitpad_engine.api.pages import SUFFIXES


def paths_in(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def pictures_in(data: QMimeData | None) -> list[Path | bytes]:
    if data is None:
        return []
    if files := [path for path in paths_in(data) if _holds_pictures(path)]:
        return [*files]
    if packed := data.data("image/png").data():  # left for the worker to decode
        return [bytes(packed)]
    image = data.imageData()
    return [encoded(image, "PNG")] if isinstance(image, QImage) and not image.isNull() else []


def _holds_pictures(path: Path) -> bool:
    """A folder with a table in it, or with a sub-folder for each digit, is data to train on."""
    if not path.is_dir():
        return path.suffix.lower() in SUFFIXES
    names = [each.name.lower() for each in islice(path.glob("*"), 500)]
    is_data = any(
        name.isdigit() or re.search(r"train.*\.(csv|zip|gz|np[yz]|parquet)", name) for name in names
    )
    return not is_data and any(name.endswith(SUFFIXES) for name in names)
