"""Finds the handler of a request, and loads it only when it is first asked for."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import singledispatch
from importlib import import_module
from typing import Any, cast

from digitpad_engine.api.request import Prepare, Request
from digitpad_engine.errors import DigitpadError
from digitpad_engine.progress import Control, Progress
from digitpad_engine.runs.store import Store

VISUAL_CPP = (
    "Install Microsoft's Visual C++ runtime from https://aka.ms/vs/17/release/vc_redist.x64.exe"
)


@dataclass(frozen=True)
class Context:
    store: Store
    control: Control


def perform[Event](
    request: Request[Event], store: Store, control: Control | None = None
) -> Iterator[Event | Progress]:
    _load(type(request))
    context = Context(store, control or Control())
    events = handler(request, context)
    with suppress(StopIteration):
        while request.stops_itself or not context.control.stopped:
            yield next(events)


def outcome[Event](request: Request[Event], store: Store) -> Event:
    """Do a job to its end, and return its last event."""
    *_, last = perform(request, store)
    return cast(Event, last)


@singledispatch
def handler(request: Request[object], context: Context) -> Iterator[Any]:
    raise TypeError(f"{type(request).__name__} has no handler")


@handler.register
def prepare(request: Prepare, context: Context) -> Iterator[None]:
    for kind in request.requests:
        _load(kind)
        yield None


def _load(kind: type[Request[object]]) -> None:
    if kind in handler.registry:
        return
    try:
        import_module(kind.__module__.replace(".api.", ".jobs."))
    except (ImportError, OSError) as error:
        remedy = "Install Digitpad's libraries again"
        if sys.platform == "win32" and "dll" in str(error).lower():
            remedy = VISUAL_CPP
        raise DigitpadError(f"A library could not be loaded: {error}. {remedy}.") from error
