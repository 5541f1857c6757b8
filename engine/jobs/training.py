"""Jobs that make a run."""

from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from time import perf_counter

import numpy as np

from engine.analysis.predictions import Predictions
from engine.arrays import Images, Labels, Rows
from engine.data.reading import read_table
from engine.data.split import split_rows
from engine.data.table import DigitTable
from engine.errors import DigitpadError
from engine.plans.recipes import architecture_of, generated_rows, settings_for
from engine.plans.settings import DeviceChoice, Model, RecipeName, Settings
from engine.progress import Control, CurvePoint, Progress, best_epoch
from engine.runs.reproduction import arguments_for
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
    source: Path | DigitTable | None,
    request: Request,
    then_refit: bool = False,
    *,
    control: Control,
) -> Iterator[Event]:
    """Train on a table, or on the built-in MNIST for None, and end with the saved run."""
    if not request.settings(rows=1).validation and then_refit:  # and fail before a long read
        raise DigitpadError("Refitting needs a validation share above 0, to find the best epoch.")
    table = source if isinstance(source, DigitTable) else read_table(source, "train")
    _check_table(table)

    from engine.nets import devices

    settings = request.settings(table.summary.rows, devices.choose(request.device).type == "cuda")
    run = yield from _make_run(store, table, settings, request.device, None, control)
    if then_refit and not control.stopped:
        yield from refit(store, run, request.device, control=control)


def refit(store: Store, parent: Run, device: DeviceChoice, *, control: Control) -> Iterator[Event]:
    """Train again on every row, for as many epochs as validation found best."""
    epochs = best_epoch(parent.history())
    if epochs is None:
        raise DigitpadError(f"{parent.record.name} has no validated epoch to refit from.")
    settings = replace(parent.record.settings, epochs=epochs, validation=0.0)
    settings.check()  # the run may be someone else's
    yield from _make_run(store, store.table_of(parent), settings, device, parent, control)


def _check_table(table: DigitTable) -> None:
    table.summary.require_labels("training")
    if table.summary.rows < MIN_ROWS:
        raise DigitpadError(
            f"{table.summary.name} is too small: training needs {MIN_ROWS} rows or more."
        )


def _lesson(
    images: Images, labels: Labels, rows: Rows, settings: Settings
) -> tuple[Images, Labels, Rows]:
    """Return the images, labels and rows to learn from, any generated ones coming last."""
    if not settings.styles:
        return images, labels, rows
    from engine.ink.styles import generate

    more_images, more_labels = generate(*generated_rows(settings, len(rows)), settings.seed)
    more_rows = len(images) + np.arange(len(more_images))
    return np.r_[images, more_images], np.r_[labels, more_labels], np.r_[rows, more_rows]


def _make_run(
    store: Store,
    table: DigitTable,
    settings: Settings,
    choice: DeviceChoice,
    parent: Run | None,
    control: Control,
) -> Generator[Event, None, Run]:
    from engine.nets import devices, training

    labels, device = table.labels_for("training"), devices.choose(choice)
    stem = (
        f"{parent.record.name}, refitted"
        if parent
        else f"{settings.model.upper()} {settings.recipe}"
    )
    started = Started(
        store.unused_name(stem), settings, table.summary.name, devices.name_of(device)
    )

    arguments = arguments_for(table.path, settings, device.type)
    if parent:
        # Trained again, a stopped parent would go on, and find another best epoch.
        directly = ("--epochs", str(settings.epochs), "--validation", "0")
        arguments = parent.record.arguments + (directly if parent.record.stopped else ("--refit",))

    def described(outcome: training.Outcome) -> tuple[Record, Contents]:
        seconds = perf_counter() - start - outcome.paused_seconds
        validation = Predictions(
            table.summary.name,
            table.images[held_out],
            labels[held_out],
            held_out,
            outcome.validation_probabilities,
        )
        # A refit that was stopped halfway has not earned its parent's score.
        inherited = parent.record.validation_accuracy if parent and not outcome.stopped else None
        record = Record(
            name=started.name,
            created=datetime.now(UTC).isoformat(timespec="milliseconds"),
            settings=settings,
            architecture=architecture_of(settings),
            data=table.summary,
            device=started.device,
            training_rows=len(trained),
            train_seconds=seconds,
            stopped=outcome.stopped,
            validation_accuracy=inherited if parent else validation.accuracy,
            validation_rows=parent.record.validation_rows if parent else len(held_out),
            refit_of=parent.id if parent else None,
            arguments=arguments,
        )
        hashes = np.sort(table.hashes[trained])
        return record, Contents(outcome.weights, outcome.history, validation, hashes)

    with store.draft(settings) as draft:
        yield started
        start = perf_counter()
        trained, held_out = split_rows(labels, table.hashes, settings.validation, settings.seed)
        lesson = _lesson(table.images, labels, trained, settings)
        for event in training.train(settings, *lesson, held_out, device, control):
            if not isinstance(event, training.Outcome):
                yield event
            elif event.final:
                run = draft.finish(*described(event))
            else:
                draft.keep(*described(event))
                store.keep_table(table)
    yield run
    store.keep_table(table)
    return run
