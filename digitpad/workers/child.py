"""A worker process: runs the jobs that arrive on stdin, and writes their events to stdout."""

import os
import pickle
import shutil
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import IO
from weakref import WeakValueDictionary

import psutil

from digitpad.workers.transport import HEADER, Command, Ended, Order, packed
from digitpad_engine.errors import DigitpadError
from digitpad_engine.jobs.dispatch import perform
from digitpad_engine.progress import Control


def _listen(source: IO[bytes], orders: SimpleQueue[tuple[Order, Control]], scratch: str) -> None:
    controls: WeakValueDictionary[int, Control] = WeakValueDictionary()
    try:
        while size := int.from_bytes(source.read(HEADER)):
            message: Order | tuple[int, Command] = pickle.loads(source.read(size))
            if isinstance(message, Order):
                orders.put((message, controls.setdefault(message.number, Control())))
            elif control := controls.get(message[0]):
                getattr(control, message[1])()
    finally:
        # The pipe closes when the window ends, however it ends.
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)


def _replies(order: Order, control: Control, scratch: str) -> Iterator[bytes]:
    try:
        request, store = pickle.loads(order.call[HEADER:])
        for event in perform(request, store, control):
            yield packed(event, scratch)
    except DigitpadError as error:
        yield packed(Ended(error))
    except MemoryError:
        yield packed(Ended(DigitpadError("The computer ran out of memory. Close other programs.")))
    except Exception as error:
        unexpected = DigitpadError(f"Something unexpected went wrong: {error!r}")
        yield packed(Ended(unexpected, traceback.format_exc()))
    else:
        yield packed(Ended())


def lower_priority(niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
    elif niceness:  # the next class down runs only when nothing else does
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)


def main(niceness: str, scratch: str, *modules: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    lower_priority(int(niceness))
    # The pipes move out of the way of libraries that print, or that touch stdin as they load.
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    orders: SimpleQueue[tuple[Order, Control]] = SimpleQueue()
    listener = threading.Thread(target=_listen, args=(source, orders, scratch), daemon=True)
    listener.start()
    for module in modules:
        with suppress(ImportError, OSError):  # the first job that needs it says what is wrong
            import_module(module)
    with suppress(BrokenPipeError):  # the listener is about to find that the window has gone
        while True:
            for reply in _replies(*orders.get(), scratch):
                sink.write(reply)
                sink.flush()
    listener.join()
