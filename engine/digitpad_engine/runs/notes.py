"""The store's small JSON files: the log of submissions, and edits to tables."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec

from digitpad_engine.arrays import Share
from digitpad_engine.data.edits import Edits, Originals
from digitpad_engine.data.table import DigitTable
from digitpad_engine.errors import DigitpadError, explained
from digitpad_engine.files import lock_for, written_whole
from digitpad_engine.runs.record import as_json


@dataclass(frozen=True)
class Submission:
    file: str
    run: str
    run_name: str
    created: str  # ISO 8601, in UTC
    expected_accuracy: Share | None
    leaderboard: Share | None = None

    def __post_init__(self) -> None:
        datetime.fromisoformat(self.created).astimezone()  # so that damage shows on reading


@dataclass(frozen=True)
class SubmissionLog:
    entries: dict[str, Submission]  # by their keys, the newest first
    problems: list[str]  # a message for each entry that does not open


@dataclass(frozen=True)
class Notes:
    home: Path

    def submissions(self) -> SubmissionLog:
        log = SubmissionLog({}, [])
        for path in sorted(self.home.glob("submissions/[!.]*.json"), reverse=True):
            try:
                entry = self._read("submissions", path.stem, Submission)
            except DigitpadError as error:
                log.problems.append(str(error))
            else:
                if entry:
                    log.entries[path.stem] = entry
        return log

    def log(self, entry: Submission) -> None:
        key = f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(2)}"
        self._write("submissions", key, entry)

    def set_leaderboard(self, key: str, score: str) -> None:
        """Take a score as Kaggle shows it, 0.9921, or as a percentage. No text removes it."""
        try:
            value = float(score.replace(",", ".").strip(" %")) if score.strip() else None
            if value is not None and not 0 <= value <= 100:
                raise ValueError
        except ValueError:
            raise DigitpadError(f"{score!r} is not a score, such as 0.9921 or 99.21%.") from None
        if value is not None and (value > 1 or "%" in score):
            value = round(value / 100, 10)
        entry = self._read("submissions", key, Submission)
        if not entry:
            raise DigitpadError("That submission is no longer in the log.")
        self._write("submissions", key, replace(entry, leaderboard=value))

    def edits(self, fingerprint: str) -> Edits:
        return self._read("edits", fingerprint, Edits) or Edits(fingerprint, ())

    @contextmanager
    def editing(self, fingerprint: str) -> Iterator[dict[int, int]]:
        """Yield a table's edited labels by row, to be changed. Other windows wait meanwhile."""
        with explained(f"write in {self.home}"):
            (self.home / "edits").mkdir(parents=True, exist_ok=True)
            with lock_for(self.home / "edits" / fingerprint):
                labels = dict(self.edits(fingerprint).changes)
                yield labels
                self._write("edits", fingerprint, Edits(fingerprint, tuple(sorted(labels.items()))))

    def keep_originals(self, originals: Originals) -> None:
        self._write("originals", originals.labels.fingerprint, originals)

    def originals(self, fingerprint: str) -> Originals:
        return self._read("originals", fingerprint, Originals) or Originals(
            Edits(fingerprint, ()), 0
        )

    def with_edit_counts(self, table: DigitTable) -> DigitTable:
        """Recognise a table that was saved with edits, under any name and in any form."""
        known = self.originals(table.summary.fingerprint)
        summary = replace(table.summary, relabelled=known.labels.relabelled, dropped=known.dropped)
        return replace(table, summary=summary)

    def _read[Note](self, folder: str, key: str, kind: type[Note]) -> Note | None:
        path = self.home / folder / f"{key}.json"
        try:
            with explained(f"read {path}"):
                if not path.is_file():
                    return None
                msgspec.json.decode(stored := path.read_bytes(), type=_Versioned)
            return msgspec.json.decode(stored, type=kind)
        except ValueError as error:
            raise DigitpadError(f"{path} is damaged, or from a newer version: {error}.") from error

    def _write(self, folder: str, key: str, note: object) -> None:
        with explained(f"write in {self.home}"):
            (self.home / folder).mkdir(parents=True, exist_ok=True)
        with written_whole(self.home / folder / f"{key}.json") as file:
            file.write(as_json({"format": 1, **msgspec.to_builtins(note)}))


class _Versioned(msgspec.Struct):
    format: Literal[1]
