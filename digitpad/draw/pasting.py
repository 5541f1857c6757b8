"""Finds the files or the picture in what was pasted or dropped."""

from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage

from digitpad.widgets.saving import encoded
from engine.ink.picture import SUFFIXES


def paths_in(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def picture_in(data: QMimeData | None) -> Path | bytes | None:
    if data is None:
        return None
    if files := [path for path in paths_in(data) if path.suffix.lower() in SUFFIXES]:
        return files[0]
    if packed := data.data("image/png").data():  # left for the worker to decode
        return bytes(packed)
    image = data.imageData()
    return encoded(image, "PNG") if isinstance(image, QImage) and not image.isNull() else None
