"""Finds the table that a path means: a file, packed or not, or one inside a zip or a folder."""

import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Literal, TypeVar, cast

import numpy as np

from engine.arrays import Images
from engine.data import idx
from engine.data.table import DigitTable, TableSummary, check_row_count, check_size
from engine.data.text_table import MAX_TITLE_LINES, read_text_table
from engine.errors import DigitpadError, explained
from engine.files import ASSETS

Role = Literal["train", "test"]
Entry = Path | zipfile.Path
AnyEntry = TypeVar("AnyEntry", Path, zipfile.Path)

TABLE_NAME = re.compile(r"[^.].*(\.(csv|tsv|txt)|idx3.ubyte)(\.gz|\.zip)?")
LONG_TABLE = 100_000  # lines
ROLE_WORDS = {"train": "train", "test": "test|t10k"}
DAMAGE = (
    EOFError,
    UnicodeError,
    NotImplementedError,
    lzma.LZMAError,
    zlib.error,
    zipfile.BadZipFile,
)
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


def read_table(path: Path | None, role: Role) -> DigitTable:
    """Read the table at `path`, or the built-in MNIST for None. `role` picks among several."""
    return next(event for event in stream_table(path, role) if isinstance(event, DigitTable))


def stream_table(path: Path | None, role: Role) -> Iterator[float | DigitTable]:
    """Do as `read_table`, but yield the share read so far on the way to the table."""
    source = path or ASSETS / "mnist"
    with _damage_explained(source), ExitStack() as opened:
        table = yield from _read_file(_locate(source, role, opened))
    _check_ink(table)
    if path:
        yield replace(table, path=path.absolute())
    else:
        name = MNIST.name if role == "train" else "MNIST's test set"
        yield replace(table, summary=replace(table.summary, name=name))


@contextmanager
def _damage_explained(path: Path) -> Iterator[None]:
    try:
        with explained(f"read {path}"):
            yield
    except DAMAGE as error:
        raise DigitpadError(f"{path.name} is damaged or cut off. Download it again.") from error


def find_test_table(training: Path) -> Path | None:
    """Return the path that gives the test table belonging to a training table, if there is one."""
    with _damage_explained(training):
        if training.is_dir():
            return training if _in_folder(training, "test") else None
        if _is_zip(training):
            with zipfile.ZipFile(training) as archive:
                if _for_role(_members(archive), "test"):
                    return training
        twin = training.with_name(training.name.replace("train", "test"))
        beside = (twin, training.with_name("test.csv"))
        return next((path for path in beside if path != training and path.is_file()), None)


def _locate(path: Path, role: Role, opened: ExitStack) -> Entry:
    if path.is_dir():
        path = _only(_in_folder(path, role), path, role)
    if not _is_zip(path):
        return path
    archive = opened.enter_context(zipfile.ZipFile(path))
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise DigitpadError(f"{path.name} is a spreadsheet or a document. Save it as CSV.")
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise DigitpadError(f"{path.name} needs a password. Unpack it first.")
    members = _members(archive)
    members = _tables(members) or members
    return members[0] if len(members) == 1 else _only(_for_role(members, role), path, role)


def _in_folder(folder: Path, role: Role) -> list[Path]:
    return _for_role(list(folder.iterdir()), role) or list(folder.glob("digit-recognizer*.zip"))


def _is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in (b"PK\3\4", b"PK\5\6")


def _members(archive: zipfile.ZipFile) -> list[zipfile.Path]:
    entries = [zipfile.Path(archive, name) for name in archive.namelist()]
    return [entry for entry in entries if entry.is_file() and not entry.name.startswith(".")]


def _tables(entries: list[AnyEntry]) -> list[AnyEntry]:
    return [entry for entry in entries if TABLE_NAME.fullmatch(entry.name.lower())]


def _for_role(entries: list[AnyEntry], role: Role) -> list[AnyEntry]:
    tables = _tables(entries)
    exact = [entry for entry in tables if entry.name.lower() == f"{role}.csv"]
    return exact or [entry for entry in tables if re.search(ROLE_WORDS[role], entry.name.lower())]


def _only(found: list[AnyEntry], container: Path, role: Role) -> AnyEntry:
    if not found:
        raise DigitpadError(f"{container} holds no {role}.csv. Choose the table itself.")
    if len(found) > 1:
        names = ", ".join(sorted(entry.name for entry in found))
        raise DigitpadError(f"{container} holds several tables ({names}). Choose one of them.")
    return found[0]


@contextmanager
def _unpacked(entry: Entry) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Yield an entry's bytes, and the file that they come from."""
    with entry.open("rb") as file:
        packed = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if packed else file, file


def _read_file(entry: Entry) -> Generator[float, None, DigitTable]:
    size = (
        entry.stat().st_size if isinstance(entry, Path) else entry.root.getinfo(entry.at).file_size
    )
    check_size(entry.name, size)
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
            yield file.tell() / size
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
    twin = cast(Entry, entry.parent) / entry.name.replace("images", "labels").replace(
        "idx3", "idx1"
    )
    if twin.name == entry.name or not twin.exists():
        return DigitTable.of(entry.name, images, None)
    with _unpacked(twin) as (stream, _):
        return DigitTable.of(entry.name, images, idx.read_labels(twin.name, stream, len(images)))


def _check_ink(table: DigitTable) -> None:
    name, images = table.summary.name, table.images
    if not len(images):
        raise DigitpadError(f"{name} holds no images.")
    edges, middles = (images[:, rows].reshape(len(images), -1) for rows in ([0, -1], [13, 14]))
    inverted = (edges.min(axis=1) > 40) & (edges.mean(axis=1) > middles.mean(axis=1))
    if inverted.mean() > 0.01:
        raise DigitpadError(
            f"{name} has dark ink on light paper, first in row {inverted.argmax() + 1:,}, and the "
            "models expect the reverse. Replace each pixel by 255 minus its value."
        )
