"""Reads the table in a file of any kind, packed or not."""

import gzip
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import IO, cast

import numpy as np

from engine.arrays import Images
from engine.data.formats import idx
from engine.data.formats.delimited import MAX_TITLE_LINES, read_text_table
from engine.data.locating import Entry, damage_explained, labels_beside, locate, size_of
from engine.data.source import Mnist, Source
from engine.data.table import DigitTable, TableSummary, check_row_count, check_size
from engine.errors import DigitpadError
from engine.progress import Progress, Working, result_of

LONG_TABLE = 100_000  # lines
NOT_TABLES = {
    rb"\s*<(!doctype|html|head|\?xml)": "a web page, perhaps a login page. Download the data again",
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the data with `git lfs pull`",
    rb"\xd0\xcf\x11\xe0": "a spreadsheet. Save it as CSV",
    re.escape(idx.LABELS_MAGIC): "MNIST's labels. Open the images file beside it",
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
        table = yield from _read_file(locate(source.path, source.role, opened))
    _check_ink(table)
    name = source.name if isinstance(source, Mnist) else table.summary.name
    return replace(table, summary=replace(table.summary, name=name), source=source)


@contextmanager
def _unpacked(entry: Entry) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Yield an entry's bytes, and the file that they come from."""
    with entry.open("rb") as file:
        packed = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if packed else file, file


def _read_file(entry: Entry) -> Working[DigitTable]:
    size = size_of(entry)
    with _unpacked(entry) as (stream, file):
        head = stream.read(4096)
        stream.seek(0)
        for pattern, kind in NOT_TABLES.items():
            if re.match(pattern, head, re.IGNORECASE):
                raise DigitpadError(f"{entry.name} is not a digit table but {kind}.")
        if head.startswith(idx.IMAGES_MAGIC):
            return _with_labels(entry, idx.read_images(entry.name, stream))
        measured = False
        for event in read_text_table(entry.name, stream):
            if isinstance(event, DigitTable):
                break
            if event > LONG_TABLE and not measured:
                measured = True
                _check_limits(entry)
            yield Progress(file.tell() / size)
    return cast(DigitTable, event)


def _check_limits(entry: Entry) -> None:
    """Skim a long file, so that one past the limits is refused before it fills the memory."""
    lines = returns = size = 0
    with _unpacked(entry) as (stream, _):
        while block := stream.read(2**20):
            codes = np.frombuffer(block, np.uint8)
            lines += int(np.count_nonzero(codes == ord("\n")))
            returns += int(np.count_nonzero(codes == ord("\r")))
            check_row_count(entry.name, max(lines, returns) - MAX_TITLE_LINES)
            check_size(entry.name, size := size + len(block))


def _with_labels(entry: Entry, images: Images) -> DigitTable:
    if (twin := labels_beside(entry)) is None:
        return DigitTable.of(entry.name, images, None)
    with _unpacked(twin) as (stream, _):
        return DigitTable.of(entry.name, images, idx.read_labels(twin.name, stream, len(images)))


def _check_ink(table: DigitTable) -> None:
    name, images = table.summary.name, table.images
    if not len(images):
        raise DigitpadError(f"{name} holds no images.")
    # Paper is told by the corners, a little way in, as a scan may have a dark border.
    near = [1, 2, 3, 24, 25, 26]
    corners = images[:, np.c_[near], near].reshape(len(images), -1)
    paper, middle = corners.mean(axis=1), images[:, 13:15].mean(axis=(1, 2))
    inverted = (corners.min(axis=1) > np.maximum(40, 0.6 * paper)) & (paper > middle)
    if inverted.mean() > 0.01:
        raise DigitpadError(
            f"{name} has dark ink on light paper, first in row {inverted.argmax() + 1:,}, and the "
            "models expect the reverse. Replace each pixel by 255 minus its value."
        )
