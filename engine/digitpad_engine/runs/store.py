"""The user's runs on disk, with a copy of each table that they were trained on."""

from __future__ import annotations

import gzip
import hashlib
import os
import shutil
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from pathlib import Path

from platformdirs import user_data_path
from safetensors import SafetensorError
from safetensors.numpy import load, save

from digitpad_engine.data.reading import MNIST, read_table
from digitpad_engine.data.source import Mnist
from digitpad_engine.data.table import DigitTable, TableSummary
from digitpad_engine.errors import DigitpadError, explained
from digitpad_engine.files import moved, written_whole
from digitpad_engine.runs import conversion
from digitpad_engine.runs.collections import Collection
from digitpad_engine.runs.drafts import Draft, recover
from digitpad_engine.runs.notes import Notes
from digitpad_engine.runs.record import Record
from digitpad_engine.runs.run import BUILTIN_RUNS, Contents, Run, reading, write_run

DAMAGE = (gzip.BadGzipFile, EOFError, zlib.error, SafetensorError)


@dataclass(frozen=True)
class Listing:
    runs: list[Run]
    problems: list[str]  # a message for each run that does not open


@dataclass(frozen=True)
class Store:
    home: Path

    @classmethod
    def default(cls) -> Store:
        if home := os.environ.get("DIGITPAD_HOME"):
            return cls(Path(home).expanduser().absolute())
        return cls(user_data_path("digitpad", appauthor=False))

    def listing(self) -> Listing:
        """List the user's runs, the newest first, and then the built-in ones."""
        recover(self.home / "drafts", self.home / "runs")
        own, builtin = self._list(self.home / "runs"), self._list(BUILTIN_RUNS)
        builtin.runs.sort(key=lambda run: run.id)
        return Listing(own.runs + builtin.runs, own.problems + builtin.problems)

    def find(self, reference: str) -> Run:
        """Open a run by its id or its folder."""
        for folder in (BUILTIN_RUNS / reference, self.home / "runs" / reference, Path(reference)):
            if os.path.isfile(folder / "run.json"):  # unlike Path.is_file, it never raises
                return self.open(Path(os.path.normpath(folder.absolute())))
        raise DigitpadError(f"There is no run {reference!r}. `digitpad runs` lists the ids.")

    def open(self, folder: Path) -> Run:
        """Open a run in today's format. A folder outside the store is never changed."""
        run = conversion.without_borrowed_score(Run.open(folder))
        if not conversion.needs_converting(run):
            return run
        if folder.parent.parent == self.home:
            return conversion.convert_in_place(run, self._converted)
        with explained(f"convert run {run.id}"):
            stored = (folder / name for name in ("run.json", "weights.safetensors"))
            digest = hashlib.sha256(b"".join(map(Path.read_bytes, stored))).hexdigest()[:32]
            copy = self._folder(f"converted/{digest}") / run.id
        return Run.open(copy) if copy.exists() else write_run(copy, *self._converted(run))

    @property
    def notes(self) -> Notes:
        return Notes(self.home)

    def collections(self) -> list[Collection]:
        return Collection.all_in(self.home)

    def unused_name(self, stem: str, data: TableSummary | None = None) -> str:
        """Tell a run from its namesakes by its table or, failing that, as a repeat."""
        taken = {run.record.name: run.record.data.name for run in self.listing().runs}
        if data and taken.get(stem, data.name) != data.name:
            stem = f"{stem}, on {data.name}"
        names = (f"{stem}, repeat {n}" if n else stem for n in count())
        return next(name for name in names if name not in taken)

    def draft(self, kind: str) -> Draft:
        return Draft(self.home / "drafts", self.home / "runs", kind)

    def add_copy(self, run: Run) -> Run:
        """Bring in a run from a folder elsewhere."""
        contents = run.contents()
        with self.draft(f"{run.record.model}-added") as draft:
            return draft.finish(run.record, contents)

    def delete(self, run: Run) -> Run:
        """Move a run to the store's trash, and return it as it lies there."""
        return self._move(run, "trash", "delete")

    def restore(self, run: Run) -> Run:
        return self._move(run, "runs", "restore")

    def deleted(self) -> list[Run]:
        return self._list(self.home / "trash").runs

    def empty_trash(self) -> None:
        """Remove the deleted runs for good, and the tables that no run needs."""
        with explained("empty the trash"):
            shutil.rmtree(self.home / "converted", ignore_errors=True)
            for folder in self.home.glob("trash/*"):
                shutil.rmtree(
                    folder
                ) if folder.is_dir() and not folder.is_symlink() else folder.unlink()
            # Searching the text also spares the table of a run that is damaged, or from later on.
            records = [*self.home.glob("runs/*/run.json"), *self.home.glob("drafts/*/*/run.json")]
            needs = b"".join(path.read_bytes() for path in records)
            for path in self.home.glob("tables/*.safetensors.gz"):
                if path.name.partition(".")[0].encode() not in needs:
                    path.unlink()

    def keep_table(self, table: DigitTable) -> None:
        """Copy a training table if there is room. A run is whole without it."""
        path = self._table_path(table.summary.fingerprint)
        if table.summary.fingerprint == MNIST.fingerprint or path.exists():
            return
        arrays = save({"images": table.images, "labels": table.labels_for("training")})
        with suppress(OSError, DigitpadError):
            self._folder("tables")
            with written_whole(path) as file:
                file.write(gzip.compress(arrays, compresslevel=1))

    def table_of(self, run: Run) -> DigitTable:
        """Return the table that a run was trained on, wherever its file has gone since."""
        data = run.record.data
        table = self.kept_table(data.name, data.fingerprint)
        return replace(table, summary=data, source=run.record.source)

    def kept_table(self, name: str, fingerprint: str) -> DigitTable:
        if fingerprint == MNIST.fingerprint:
            return read_table(Mnist())
        path = self._table_path(fingerprint)
        try:
            arrays = load(gzip.decompress(path.read_bytes()))
        except (OSError, *DAMAGE) as error:
            if isinstance(error, DAMAGE):  # it would stand in the way of a new copy
                with suppress(OSError):
                    path.unlink()
            raise DigitpadError(f"There is no copy of {name}. Train on it again.") from error
        return DigitTable.of(name, arrays["images"], arrays["labels"])

    def _converted(self, run: Run) -> tuple[Record, Contents]:
        table = None
        with suppress(DigitpadError):
            table = self.table_of(run)
        with reading(run.folder, "weights.safetensors"):
            record, contents, table = conversion.converted(run, table)
        if table:
            self.keep_table(table)
        return record, contents

    def _list(self, parent: Path) -> Listing:
        listing = Listing([], [])
        for folder in filter(Path.is_dir, parent.glob("[!._]*")):
            try:
                with explained(f"read run {folder.name}"), os.scandir(folder) as files:
                    stamp = tuple((file.stat().st_mtime_ns, file.stat().st_size) for file in files)
                listing.runs.append(_checked(self, folder, stamp))
            except DigitpadError as error:
                listing.problems.append(str(error))
        listing.runs.sort(key=lambda run: run.record.created, reverse=True)
        return listing

    def _table_path(self, fingerprint: str) -> Path:
        return self.home / "tables" / f"{fingerprint}.safetensors.gz"

    def _move(self, run: Run, folder: str, verb: str) -> Run:
        with explained(f"{verb} {run.record.name}"):
            return Run(moved(run.folder, self._folder(folder) / run.id), run.record)

    def _folder(self, name: str) -> Path:
        (folder := self.home / name).mkdir(parents=True, exist_ok=True)
        return folder


@lru_cache(maxsize=10_000)
def _checked(store: Store, folder: Path, _stamp: object) -> Run:
    """Open a run again only when its files have changed, as the window lists them often."""
    run = store.open(folder)
    run.check_files()
    return run
