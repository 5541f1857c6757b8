"""Finds the file that a path means: itself, or one inside a zip or a folder."""

import bz2
import gzip
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from digitpad_engine.arrays import DIGITS
from digitpad_engine.data.formats import npy
from digitpad_engine.data.source import Role
from digitpad_engine.data.table import check_size
from digitpad_engine.errors import DigitpadError, explained

type Entry = Path | zipfile.Path

PACKED = r"\.gz|\.bz2|\.xz|\.zst|\.zip"
TABLE_NAME = re.compile(rf"([^.].*(?:\.(?:csv|tsv|txt|np[yz]|parquet)|idx3.ubyte))({PACKED})?")
ARRAY_NAME = re.compile(r".*(\.npy|idx\d.(ubyte|int))")
# The words by which the names of images and of their labels differ.
PART_WORDS = (
    r"(?<![a-z])(x|y|images?|imgs?|data|features|pixels|labels?|lbls?|targets?|classes"
    r"|arr_\d|idx\d|ubyte|int)(?![a-z])"
)
UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
ROLE_WORDS: dict[str, Role] = {"train": "train", "test": "test", "t10k": "test"}
PACKINGS = 3  # Kaggle's deepest is a zip of zips
DAMAGE: tuple[type[Exception], ...] = (
    EOFError,
    UnicodeError,
    NotImplementedError,
    lzma.LZMAError,
    zlib.error,
    zipfile.BadZipFile,
)
if sys.version_info >= (3, 14):  # GPU hosts, which run this from a clone, have an older Python
    from compression import zstd

    UNPACKERS[b"\x28\xb5\x2f\xfd"] = zstd.open
    UNPACKERS[b"\x50\x2a\x4d\x18"] = zstd.open  # pzstd begins with a frame to be skipped
    DAMAGE += (zstd.ZstdError,)


@contextmanager
def damage_explained(path: Path) -> Iterator[None]:
    try:
        with explained(f"read {path}"):
            yield
    except DAMAGE as error:
        raise DigitpadError(f"{path.name} is damaged or cut off. Download it again.") from error


def locate(path: Path, role: Role, opened: ExitStack) -> Entry:
    entry: Entry = path
    if path.is_dir():
        entry = _only(_in_folder(path, role) or _lone_tables(path, role), path, role)
    for _ in range(PACKINGS):
        check_size(entry.name, size_of(entry))
        if not _is_zip(entry):
            return entry
        members = _members(entry, opened)
        members = _tables(members) or members
        entry = members[0] if len(members) == 1 else _only(_for_role(members, role), path, role)
    raise DigitpadError(f"{path.name} holds zips within zips. Unpack it first.")


@contextmanager
def unpacked(entry: Entry) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Yield an entry's bytes, and the file that they come from."""
    with entry.open("rb") as file:
        head = file.read(6)
        file.seek(0)
        unpack = next((UNPACKERS[magic] for magic in UNPACKERS if head.startswith(magic)), None)
        with unpack(file) if unpack else file as stream:
            yield stream, file


def size_of(entry: Entry) -> int:
    if isinstance(entry, Path):
        return entry.stat().st_size
    return entry.root.getinfo(entry.at).file_size


def digit_folders(path: Path) -> dict[int, Path]:
    """Return a folder's sub-folders that are named after digits, unless it has a table too."""
    found = {digit: each for digit in range(DIGITS) if os.path.isdir(each := path / str(digit))}
    with damage_explained(path):
        return {} if found and _in_folder(path, "train") else found


def find_companion(path: Path, role: Role) -> Path | None:
    """Return the path that gives the training table for a test table, or the reverse."""
    with damage_explained(path), ExitStack() as opened:
        if path.is_dir():
            return path if _in_folder(path, role) else None
        if _is_zip(path) and _for_role(_members(path, opened), role):
            return path
        words = [word for word, meaning in ROLE_WORDS.items() if meaning == role]
        twins = [re.sub("|".join(ROLE_WORDS), word, path.name) for word in words]
        beside = map(path.with_name, [*twins, f"{role}.csv"])
        return next((each for each in beside if each != path and each.is_file()), None)


def files_behind(path: Path) -> list[Path]:
    """Return the files, and folders of pictures, that the tables at a path are read from."""
    folders: list[Path] = []
    entries: list[Entry] = [path]
    with suppress(DigitpadError), damage_explained(path):  # reading will say what is wrong
        if path.is_dir():
            folders = list(digit_folders(path).values())
            entries = _candidates(path, "train") + _candidates(path, "test")
        for table in list(entries):
            entries += filter(_is_sample_submission, _beside(table))
            labels = labels_beside(table) if ARRAY_NAME.match(table.name.lower()) else None
            if labels:
                entries.append(labels)
    return folders + [entry for entry in entries if isinstance(entry, Path)]


def labels_beside(images: Entry) -> Entry | None:
    """Return the labels that belong to an array of images. Either may have been unpacked."""

    def stem(entry: Entry) -> str:
        name = re.sub(r"(?<![A-Za-z])[XY]|^[xy](?=train|test)", "_", entry.name).lower()
        return re.sub(r"[\W_]", "", re.sub(f"{PACKED}|{PART_WORDS}", "", name))

    arrays = [each for each in _beside(images) if ARRAY_NAME.match(each.name.lower())]
    twins = (each for each in arrays if stem(each) == stem(images) and not _holds_images(each))
    return next(twins, None)


@contextmanager
def sample_submission(path: Path, role: Role) -> Iterator[IO[bytes] | None]:
    """Open Kaggle's example of a submission, if it lies beside a test table."""
    with damage_explained(path), ExitStack() as opened:
        beside = _beside(locate(path, role, opened))
        sample = next(filter(_is_sample_submission, beside), None)
        yield opened.enter_context(sample.open("rb")) if sample else None


def _is_sample_submission(entry: Entry) -> bool:
    return entry.name.lower() == "sample_submission.csv"


def _candidates(folder: Path, role: Role) -> list[Entry]:
    """Return the table that a folder gives for a role, if it gives just one."""
    found = _in_folder(folder, role) or _lone_tables(folder, role)
    return found if len(found) == 1 else []


def _lone_tables(folder: Path, role: Role) -> list[Entry]:
    """A folder's one table is meant for training, whatever its name."""
    if role != "train":
        return []
    return _tables([path for path in folder.iterdir() if path.is_file()])


def _beside(entry: Entry) -> list[Entry]:
    return sorted((each for each in cast(Entry, entry.parent).iterdir() if each.is_file()), key=str)


def _holds_images(entry: Entry) -> bool:
    if ".npy" not in entry.name.lower():
        return not re.search(r"idx[12]", entry.name.lower())
    with unpacked(entry) as (stream, _):
        return npy.holds_images(entry.name, stream)


def _in_folder(folder: Path, role: Role) -> list[Entry]:
    files: list[Entry] = [each for each in folder.iterdir() if not each.is_dir()]
    return _for_role(files, role) or [
        *folder.glob("digit-recognizer*.zip"),
        *folder.glob("[Kk]annada-MNIST*.zip"),
    ]


def _is_zip(entry: Entry) -> bool:
    with entry.open("rb") as file:
        return file.read(4) in (b"PK\3\4", b"PK\5\6")


def _members(entry: Entry, opened: ExitStack) -> list[Entry]:
    archive = opened.enter_context(zipfile.ZipFile(opened.enter_context(entry.open("rb"))))
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise DigitpadError(f"{entry.name} is a spreadsheet (.xlsx) or a document. Save it as CSV.")
    if any(name.endswith("/data.pkl") for name in archive.namelist()):
        raise DigitpadError(f"{entry.name} is a PyTorch pickle. Save its tensors as .npz.")
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise DigitpadError(f"{entry.name} needs a password. Unpack it first.")
    members = [zipfile.Path(archive, name) for name in archive.namelist()]
    return [member for member in members if member.is_file() and not member.name.startswith(".")]


def _tables(entries: list[Entry]) -> list[Entry]:
    """Pick the tables out, and leave a packed one out if it lies there unpacked as well."""
    names = {entry.name.lower() for entry in entries}
    matches = ((entry, TABLE_NAME.fullmatch(entry.name.lower())) for entry in entries)
    tables = (entry for entry, match in matches if match and not (match[2] and match[1] in names))
    return list(filter(_holds_images, tables))


def _for_role(entries: list[Entry], role: Role) -> list[Entry]:
    exact = [entry for entry in entries if entry.name.lower() == f"{role}.csv"]
    return exact or _tables([entry for entry in entries if _role_of(entry.name.lower()) == role])


def _role_of(name: str) -> Role | None:
    words = f"({'|'.join(ROLE_WORDS)})"
    # The start of a word counts first, as "latest_train" is for training.
    found = re.search(f"(?<![a-z]){words}", name) or re.search(words, name)
    return ROLE_WORDS[found[1]] if found else None


def _only(found: list[Entry], container: Path, role: Role) -> Entry:
    if not found:
        raise DigitpadError(f"{container} holds no {role}.csv. Choose the table itself.")
    if len(found) > 1:
        names = ", ".join(sorted(entry.name for entry in found))
        raise DigitpadError(f"{container} holds several tables ({names}). Choose one of them.")
    return found[0]
