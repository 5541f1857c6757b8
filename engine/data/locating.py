"""Finds the file that a path means: itself, or one inside a zip or a folder."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import cast

from engine.data.source import Role
from engine.data.table import check_size
from engine.errors import DigitpadError, explained

Entry = Path | zipfile.Path

TABLE_NAME = re.compile(r"([^.].*(?:\.(?:csv|tsv|txt)|idx3.ubyte))(\.gz|\.zip)?")
ROLE_WORDS: dict[str, Role] = {"train": "train", "test": "test", "t10k": "test"}
PACKINGS = 3  # Kaggle's deepest is a zip of zips
DAMAGE = (
    EOFError,
    UnicodeError,
    NotImplementedError,
    lzma.LZMAError,
    zlib.error,
    zipfile.BadZipFile,
)


@contextmanager
def damage_explained(path: Path) -> Iterator[None]:
    try:
        with explained(f"read {path}"):
            yield
    except DAMAGE as error:
        raise DigitpadError(f"{path.name} is damaged or cut off. Download it again.") from error


def locate(path: Path, role: Role, opened: ExitStack) -> Entry:
    entry = _only(_in_folder(path, role), path, role) if path.is_dir() else path
    for _ in range(PACKINGS):
        check_size(entry.name, size_of(entry))
        if not _is_zip(entry):
            return entry
        members = _members(entry, opened)
        members = _tables(members) or members
        entry = members[0] if len(members) == 1 else _only(_for_role(members, role), path, role)
    raise DigitpadError(f"{path.name} holds zips within zips. Unpack it first.")


def size_of(entry: Entry) -> int:
    if isinstance(entry, Path):
        return entry.stat().st_size
    return entry.root.getinfo(entry.at).file_size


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


def labels_beside(images: Entry) -> Entry | None:
    """Return the IDX labels that belong to IDX images. Either may have been unpacked."""
    name = images.name.replace("images", "labels").replace("idx3", "idx1")
    names = (name, name.removesuffix(".gz"), f"{name}.gz") if name != images.name else ()
    twins = (cast(Entry, images.parent) / each for each in names)
    return next((twin for twin in twins if twin.exists() and twin.is_file()), None)


def _in_folder(folder: Path, role: Role) -> list[Entry]:
    files: list[Entry] = [each for each in folder.iterdir() if not each.is_dir()]
    return _for_role(files, role) or list(folder.glob("digit-recognizer*.zip"))


def _is_zip(entry: Entry) -> bool:
    with entry.open("rb") as file:
        return file.read(4) in (b"PK\3\4", b"PK\5\6")


def _members(entry: Entry, opened: ExitStack) -> list[Entry]:
    archive = opened.enter_context(zipfile.ZipFile(opened.enter_context(entry.open("rb"))))
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise DigitpadError(f"{entry.name} is a spreadsheet or a document. Save it as CSV.")
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise DigitpadError(f"{entry.name} needs a password. Unpack it first.")
    members = [zipfile.Path(archive, name) for name in archive.namelist()]
    return [member for member in members if member.is_file() and not member.name.startswith(".")]


def _tables(entries: list[Entry]) -> list[Entry]:
    """Pick the tables out, and leave a packed one out if it lies there unpacked as well."""
    names = {entry.name.lower() for entry in entries}
    matches = ((entry, TABLE_NAME.fullmatch(entry.name.lower())) for entry in entries)
    return [entry for entry, match in matches if match and not (match[2] and match[1] in names)]


def _for_role(entries: list[Entry], role: Role) -> list[Entry]:
    tables = _tables(entries)
    exact = [entry for entry in tables if entry.name.lower() == f"{role}.csv"]
    return exact or [entry for entry in tables if _role_of(entry.name.lower()) == role]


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
