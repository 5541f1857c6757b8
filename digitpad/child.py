"""A worker process: runs the jobs that arrive on stdin, and writes their events to stdout."""

import os
import pickle
import shutil
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from queue import SimpleQueue
from typing import IO, Literal

from engine.errors import DigitpadError
from engine.progress import Control

HEADER = 8  # bytes, holding the length of the pickle that follows
Command = Literal["pause", "resume", "stop"]


@dataclass(frozen=True)
class Order:
    job: Callable[..., Iterator[object]]
    arguments: tuple[object, ...]
    controlled: bool


@dataclass(frozen=True)
class Ended:
    """The last message of every job."""

    error: DigitpadError | None = None


def packed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(HEADER) + data


def _listen(source: IO[bytes], orders: SimpleQueue[tuple[Order, Control]], scratch: str) -> None:
    control = Control()
    try:
        while size := int.from_bytes(source.read(HEADER)):
            message: Order | Command = pickle.loads(source.read(size))
            if not isinstance(message, Order):
                getattr(control, message)()
                continue
            if message.controlled:
                control = Control()
            orders.put((message, control))
    finally:
        # The pipe closes when the window ends, however it ends.
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)


def _events(order: Order, control: Control) -> Iterator[object]:
    try:
        yield from order.job(*order.arguments, **({"control": control} if order.controlled else {}))
    except DigitpadError as error:
        yield Ended(error)
    except Exception as error:
        traceback.print_exc()
        yield Ended(DigitpadError(f"Something unexpected went wrong: {error!r}"))
    else:
        yield Ended()


def main(niceness: str, scratch: str, *modules: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(int(niceness))
    # The pipes move out of the way of libraries that print, or that touch stdin as they load.
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    orders: SimpleQueue[tuple[Order, Control]] = SimpleQueue()
    # Unpickling an order imports too, and two threads importing at once can meet half a module.
    for module in modules:
        import_module(module)
    listener = threading.Thread(target=_listen, args=(source, orders, scratch), daemon=True)
    listener.start()
    with suppress(BrokenPipeError):  # the listener is about to find that the window has gone
        while True:
            for event in _events(*orders.get()):
                sink.write(packed(event))
                sink.flush()
    listener.join()
