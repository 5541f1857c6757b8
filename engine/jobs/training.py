"""Jobs that make a run."""

from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from time import perf_counter

import numpy as np

from engine.analysis.predictions import Predictions
from engine.data.sources import read_table
from engine.data.split import split_rows
from engine.data.stash import StashedTable
from engine.data.table import DigitTable
from engine.errors import DigitpadError
from engine.nets.recipes import architecture_of, settings_for
from engine.nets.settings import DeviceChoice, Model, RecipeName, Settings
from engine.progress import Control, CurvePoint, Progress, best_epoch
from engine.runs.run import Contents, Record, Run
from engine.runs.store import Store

MIN_ROWS = 10


@dataclass(frozen=True)
class Request:
    model: Model = "cnn"
    recipe: RecipeName = "standard"
    chosen: Mapping[str, object] = field(default_factory=dict)  # settings to change
    device: DeviceChoice = "auto"

    def settings(self, rows: int, cuda: bool = False) -> Settings:
        return settings_for(self.model, self.recipe, rows, cuda, **self.chosen)


@dataclass(frozen=True)
class Devices:
    cpu: str
    cuda: str | None
    cuda_obstacle: str | None


@dataclass(frozen=True)
class Started:
    name: str
    settings: Settings
    data: str
    device: str


Event = Started | Progress | CurvePoint | Run


def find_devices() -> Iterator[Devices]:
    from engine.nets import devices

    obstacle = devices.cuda_obstacle()
    cuda = None if obstacle else devices.name_of(devices.choose("cuda"))
    yield Devices(devices.name_of(devices.CPU), cuda, obstacle)


def estimate(request: Request, rows: int) -> Iterator[float]:
    """Yield the seconds that training would take on this machine."""
    from engine.nets import devices, training

    device = devices.choose(request.device)
    yield training.estimate_seconds(request.settings(rows, device.type == "cuda"), rows, device)


def train(
    store: Store,
    source: Path | StashedTable | None,
    request: Request,
    then_refit: bool = False,
    *,
    control: Control,
) -> Iterator[Event]:
    """Train on a table, or on the built-in MNIST for None, and end with the saved run."""
    if not request.settings(rows=1).validation and then_refit:  # and fail before a long read
        raise DigitpadError("Refitting needs a validation share above 0, to find the best epoch.")
    table = source.load() if isinstance(source, StashedTable) else read_table(source, "train")
    _check_table(table)

    from engine.nets import devices

    settings = request.settings(table.summary.rows, devices.choose(request.device).type == "cuda")
    name = f"{settings.model.upper()} {settings.recipe}"
    run = yield from _make_run(store, table, settings, request.device, name, None, control)
    if source is not None:
        store.keep_table(table)
    if then_refit and not control.stopped:
        yield from refit(store, run, request.device, control=control)


def refit(store: Store, parent: Run, device: DeviceChoice, *, control: Control) -> Iterator[Event]:
    """Train again on every row, for as many epochs as validation found best."""
    epochs = best_epoch(parent.history())
    if epochs is None:
        raise DigitpadError(f"{parent.record.name} has no validated epoch to refit from.")
    settings = replace(parent.record.settings, epochs=epochs, validation=0.0)
    name = f"{parent.record.name}, refitted"
    yield from _make_run(store, store.table_of(parent), settings, device, name, parent, control)


def _check_table(table: DigitTable) -> None:
    table.summary.require_labels("training")
    if table.summary.rows < MIN_ROWS:
        raise DigitpadError(
            f"{table.summary.name} is too small: training needs {MIN_ROWS} rows or more."
        )


def _make_run(
    store: Store,
    table: DigitTable,
    settings: Settings,
    choice: DeviceChoice,
    name: str,
    parent: Run | None,
    control: Control,
) -> Generator[Event, None, Run]:
    from engine.nets import devices, training

    store.check_writable()
    labels = table.labels_for("training")
    device = devices.choose(choice)
    yield Started(store.unused_name(name), settings, table.summary.name, devices.name_of(device))
    start = perf_counter()
    split = trained, held_out = split_rows(labels, table.hashes, settings.validation, settings.seed)
    outcome = yield from training.train(settings, table.images, labels, split, device, control)
    seconds = perf_counter() - start - outcome.paused_seconds
    validation = Predictions(
        table.images[held_out], labels[held_out], held_out, outcome.validation_probabilities
    )
    record = Record(
        name=store.unused_name(name),
        created=datetime.now(UTC).isoformat(timespec="milliseconds"),
        settings=settings,
        architecture=architecture_of(settings),
        data=table.summary,
        device=devices.name_of(device),
        training_rows=len(trained),
        train_seconds=seconds,
        stopped=outcome.stopped,
        validation_accuracy=validation.accuracy,
        refit_of=parent.id if parent else None,
    )
    if parent and not outcome.stopped:  # a half-trained model has not earned its parent's score
        record = replace(record, validation_accuracy=parent.record.validation_accuracy)
    hashes = np.sort(table.hashes[trained])
    run = store.add(record, Contents(outcome.weights, outcome.history, validation, hashes))
    yield run
    return run
