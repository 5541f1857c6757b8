"""Messages between the window and its workers.

A large array from a worker goes through a scratch file. The window maps a huge one instead of
reading it, and can hand it to any worker by name, so a table is never copied through a pipe.
"""

import io
import os
import pickle
import tempfile
import weakref
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, override

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from digitpad_engine.errors import DigitpadError, explained

HEADER = 8  # bytes, holding the length of the pickle that follows
LAST = b"!"  # comes before the pickle of an `Ended`, so that a job ends even if that is unreadable
LARGE = 2**18  # bytes
HUGE = 2**23  # a mapping keeps its file open, so anything smaller is read and let go

type Command = Literal["pause", "resume", "stop"]

_files: dict[int, str] = {}  # in the window: the file behind each mapped array, by the array's id
_released: set[str] = set()  # files to remove


@dataclass(frozen=True)
class Order:
    number: int
    call: bytes  # a packed request and its store, opened only when its turn comes


@dataclass(frozen=True)
class Ended:
    """The last message of every job."""

    error: DigitpadError | None = None
    trace: str = ""  # of an unexpected error


class _Pickler(pickle.Pickler):
    scratch: str | None

    @override
    def reducer_override(self, value: object) -> Any:
        if id(value) in _files:
            return _borrow, (_files[id(value)],)
        if self.scratch and isinstance(value, np.ndarray) and value.nbytes >= LARGE:
            return _adopt, (_written(value, self.scratch), value.nbytes >= HUGE)
        return NotImplemented


def packed(message: object, scratch: str | None = None) -> bytes:
    pickler = _Pickler(buffer := io.BytesIO())
    pickler.scratch = scratch
    buffer.write(LAST * isinstance(message, Ended))
    pickler.dump(message)
    return buffer.tell().to_bytes(HEADER) + buffer.getvalue()


def remove_released() -> None:
    """Windows keeps a file for as long as any process maps it, so this is tried again and again."""
    for name in list(_released):
        with suppress(PermissionError):
            Path(name).unlink(missing_ok=True)
            _released.discard(name)


def _written(array: NDArray[Any], scratch: str) -> str:
    with explained(f"write a working copy in the temporary folder, {os.path.dirname(scratch)}"):
        handle, name = tempfile.mkstemp(".npy", dir=scratch)
        try:
            with open(handle, "wb") as file:  # numpy.save would not say why a write fell short
                array = np.ascontiguousarray(array)
                npy.write_array_header_1_0(file, npy.header_data_from_array_1_0(array))
                file.write(array.reshape(-1).view(np.uint8).data)
        except OSError:
            os.unlink(name)
            raise
    return name


def _borrow(name: str, mapped: bool = True) -> NDArray[Any]:
    with explained("read the working copy of the data; open it again"):
        return np.asarray(np.load(name, mmap_mode="r" if mapped else None))


def _adopt(name: str, mapped: bool) -> NDArray[Any]:
    array = _borrow(name, mapped)
    if mapped:
        _files[id(array)] = name
        weakref.finalize(array, _release, id(array))
    else:
        _released.add(name)
    return array


def _release(key: int) -> None:
    _released.add(_files.pop(key))
