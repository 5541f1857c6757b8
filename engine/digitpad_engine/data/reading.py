"""Reads the table in a file of any kind, packed or not."""

import re
from contextlib import ExitStack
from dataclasses import replace
from typing import IO

import numpy as np

from digitpad_engine.data import upright
from digitpad_engine.data.formats import idx, npy
from digitpad_engine.data.formats.delimited import MAX_TITLE_LINES, read_text_table
from digitpad_engine.data.locating import (
    Entry,
    damage_explained,
    labels_beside,
    locate,
    size_of,
    unpacked,
)
from digitpad_engine.data.source import Mnist, Source
from digitpad_engine.data.table import (
    DigitTable,
    RawTable,
    TableSummary,
    check_row_count,
    check_size,
)
from digitpad_engine.errors import DigitpadError
from digitpad_engine.progress import Progress, Working, result_of

LONG_TABLE = 100_000  # lines
RESAVE = "Load it where it was made, and save it as CSV or .npz"
NOT_TABLES = {
    rb"(?i)\s*<(!doctype|html|head|\?xml)": (
        "a web page, perhaps a login page. Download the data again"
    ),
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the data with `git lfs pull`",
    rb"\xd0\xcf\x11\xe0": "an Excel spreadsheet (.xls). Save it as CSV",
    rb"\0\0(\x08\x01|\x0c\x02)": "a file of labels. Open the images file beside it",
    rb"MATLAB": f"a MATLAB file (.mat). {RESAVE}",
    rb"\x80[\x02-\x05]|\(c?numpy|cnumpy|\(\(c|\(dp": (
        f"a Python pickle (.pkl), which could run code. {RESAVE}"
    ),
    rb"\x89HDF": f"an HDF5 file. {RESAVE}",
    rb"ARROW1": f"an Arrow or Feather file. {RESAVE}",
    rb"Rar!": "a RAR archive (.rar). Unpack it first",
    rb"7z\xbc\xaf": "a 7-Zip archive (.7z). Unpack it first",
    rb"(?s).{257}ustar": "a tar archive. Unpack it first",
}

# What the built-in training table holds, known without reading it.
MNIST = TableSummary(
    "MNIST",
    60_000,
    (5923, 6742, 5958, 6131, 5842, 5421, 5918, 6265, 5851, 5949),
    "632a56d2ce8cc96a5587501e32fd22ce",
)


def read_table(source: Source) -> DigitTable:
    return result_of(stream_table(source))


def stream_table(source: Source) -> Working[DigitTable]:
    with damage_explained(source.path), ExitStack() as opened:
        entry = locate(source.path, source.role, opened)
        raw = yield from _read_file(entry)
    # An array within an .npz is known by the file's name.
    name = source.name if isinstance(source, Mnist) or source.path.suffix == ".npz" else entry.name
    if not len(images := raw.images):
        raise DigitpadError(f"{name} holds no images.")
    if inverted := upright.is_inverted(name, images):
        images = upright.inverted(images)
    if turned := upright.is_transposed(images):
        images = np.ascontiguousarray(images.mT)
    table = DigitTable.of(name, images, raw.labels)
    summary = replace(table.summary, turned=turned, inverted=inverted, ignored=raw.ignored)
    return replace(table, summary=summary, source=source, ids=raw.ids, id_name=raw.id_name)


def _read_file(entry: Entry) -> Working[RawTable]:
    with unpacked(entry) as (stream, file):
        head = stream.read(4096)
        stream.seek(0)
        for pattern, kind in NOT_TABLES.items():
            if re.match(pattern, head):
                raise DigitpadError(f"{entry.name} is not a digit table but {kind}.")
        if head.startswith(idx.IMAGES_MAGIC):
            return _with_labels(entry, RawTable(idx.read_images(entry.name, stream)))
        if head.startswith(npy.MAGIC):
            return _with_labels(entry, npy.read_images(entry.name, stream))
        if head.startswith(b"PAR1"):
            from digitpad_engine.data.formats import (
                parquet,  # Arrow is slow to load, and seldom needed
            )

            return (yield from parquet.read_table(entry.name, stream))
        return (yield from _read_text(entry, stream, file))


def _read_text(entry: Entry, stream: IO[bytes], file: IO[bytes]) -> Working[RawTable]:
    size, measured = size_of(entry), False
    events = read_text_table(entry.name, stream)
    while not isinstance(event := next(events), RawTable):
        if event > LONG_TABLE and not measured:
            measured = True
            _check_limits(entry)
        yield Progress(file.tell() / size)
    return event


def _check_limits(entry: Entry) -> None:
    """Skim a long file, so that one past the limits is refused before it fills the memory."""
    lines = returns = size = 0
    with unpacked(entry) as (stream, _):
        while block := stream.read(2**20):
            codes = np.frombuffer(block, np.uint8)
            lines += int(np.count_nonzero(codes == ord("\n")))
            returns += int(np.count_nonzero(codes == ord("\r")))
            check_row_count(entry.name, max(lines, returns) - MAX_TITLE_LINES)
            check_size(entry.name, size := size + len(block))


def _with_labels(entry: Entry, raw: RawTable) -> RawTable:
    if raw.labels is not None or not len(raw.images) or (twin := labels_beside(entry)) is None:
        return raw
    with unpacked(twin) as (stream, _):
        reader = npy if ".npy" in twin.name.lower() else idx
        return replace(raw, labels=reader.read_labels(twin.name, stream, len(raw.images)))
