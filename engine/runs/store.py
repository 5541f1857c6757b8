"""The user's runs on disk, with a copy of each table that they were trained on."""

import gzip
import os
import zlib
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from safetensors import SafetensorError
from safetensors.numpy import load, save

from engine.data.reading import MNIST, read_table
from engine.data.table import DigitTable
from engine.errors import DigitpadError, explained
from engine.files import written_whole
from engine.plans.settings import Settings
from engine.runs.drafts import Draft, recover
from engine.runs.run import BUILTIN_RUNS, Contents, Run

DAMAGE = (gzip.BadGzipFile, EOFError, zlib.error, SafetensorError)


@dataclass(frozen=True)
class Listing:
    runs: list[Run]
    problems: list[str]  # a message for each run that does not open


@dataclass(frozen=True)
class Store:
    home: Path

    @classmethod
    def default(cls) -> "Store":
        if home := os.environ.get("DIGITPAD_HOME"):
            return cls(Path(home).expanduser().absolute())
        from platformdirs import user_data_path

        return cls(user_data_path("digitpad", appauthor=False))

    def listing(self) -> Listing:
        """List the user's runs, the newest first, and then the built-in ones."""
        recover(self.home / "drafts", self.home / "runs")
        own, builtin = _list(self.home / "runs"), _list(BUILTIN_RUNS)
        builtin.runs.sort(key=lambda run: run.id)
        return Listing(own.runs + builtin.runs, own.problems + builtin.problems)

    def find(self, reference: str) -> Run:
        """Open a run by its id or its folder."""
        for folder in (BUILTIN_RUNS / reference, self.home / "runs" / reference, Path(reference)):
            if os.path.isfile(folder / "run.json"):  # unlike Path.is_file, it never raises
                return Run.open(Path(os.path.normpath(folder.absolute())))
        raise DigitpadError(f"There is no run {reference!r}. `digitpad runs` lists the ids.")

    def unused_name(self, stem: str) -> str:
        taken = {run.record.name for run in self.listing().runs}
        names = (stem if n == 1 else f"{stem} {n}" for n in count(1))
        return next(name for name in names if name not in taken)

    def draft(self, settings: Settings) -> Draft:
        return Draft(self.home / "drafts", self.home / "runs", settings)

    def add_copy(self, run: Run) -> Run:
        """Bring in a run from a folder elsewhere."""
        contents = Contents(run.weights(), run.history(), run.validation(), run.training_hashes())
        with self.draft(run.record.settings) as draft:
            return draft.finish(run.record, contents)

    def delete(self, run: Run) -> Run:
        """Move a run to the store's trash, and return it as it lies there."""
        return self._move(run, "trash", "delete")

    def restore(self, run: Run) -> Run:
        return self._move(run, "runs", "restore")

    def deleted(self) -> list[Run]:
        return _list(self.home / "trash").runs

    def keep_table(self, table: DigitTable) -> None:
        """Copy a training table if there is room. A run is whole without it."""
        path = self._table_path(table.summary.fingerprint)
        if table.summary == MNIST or path.exists():
            return
        arrays = save({"images": table.images, "labels": table.labels_for("training")})
        with suppress(OSError, DigitpadError):
            self._folder("tables")
            with written_whole(path) as file:
                file.write(gzip.compress(arrays, compresslevel=1))

    def table_of(self, run: Run) -> DigitTable:
        """Return the table that a run was trained on, wherever its file has gone since."""
        data = run.record.data
        if data == MNIST:
            return read_table(None, "train")
        path = self._table_path(data.fingerprint)
        try:
            arrays = load(gzip.decompress(path.read_bytes()))
        except (OSError, *DAMAGE) as error:
            if isinstance(error, DAMAGE):  # it would stand in the way of a new copy
                with suppress(OSError):
                    path.unlink()
            raise DigitpadError(f"There is no copy of {data.name}. Train on it again.") from error
        return DigitTable.of(data.name, arrays["images"], arrays["labels"])

    def _table_path(self, fingerprint: str) -> Path:
        return self.home / "tables" / f"{fingerprint}.safetensors.gz"

    def _move(self, run: Run, folder: str, verb: str) -> Run:
        with explained(f"{verb} {run.record.name}"):
            return Run(run.folder.rename(self._folder(folder) / run.id), run.record)

    def _folder(self, name: str) -> Path:
        (folder := self.home / name).mkdir(parents=True, exist_ok=True)
        return folder


def _list(parent: Path) -> Listing:
    listing = Listing([], [])
    for folder in filter(Path.is_dir, parent.glob("[!._]*")):
        try:
            (run := Run.open(folder)).check_files()
            listing.runs.append(run)
        except DigitpadError as error:
            listing.problems.append(str(error))
    listing.runs.sort(key=lambda run: run.record.created, reverse=True)
    return listing
