"""What several commands take, and how it is found."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from digitpad_engine.api.request import Request
from digitpad_engine.data.source import Mnist, Role, Source, TableFile
from digitpad_engine.jobs.dispatch import perform
from digitpad_engine.plans.settings import DeviceChoice
from digitpad_engine.progress import Progress
from digitpad_engine.runs.run import Run
from digitpad_engine.runs.store import Store

Json = Annotated[bool, Option("--json", help="Print JSON Lines.")]
Device = Annotated[DeviceChoice, Option(help="auto takes CUDA where it works.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace a file of that name.")]
RUN_HELP = "A run's id or folder, builtin-cnn or builtin-mlp."
RunReference = Annotated[str, Argument(metavar="RUN", help=RUN_HELP)]


def events_of[Event](request: Request[Event]) -> Iterator[Event | Progress]:
    return perform(request, Store.default())


def find_run(reference: str) -> Run:
    return Store.default().find(reference)


def find_source(data: Path | None, of_mnist: Role = "train") -> Source:
    """A file comes before a collection of the same name."""
    if data is None:
        return Mnist(of_mnist)
    if not os.path.lexists(data):
        for collection in Store.default().collections():
            if collection.is_called(str(data)):
                return collection.source
    return TableFile(data.absolute())
