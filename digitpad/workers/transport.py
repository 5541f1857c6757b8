"""Messages between the window and its workers.

A large array from a worker goes through a scratch file, which the window maps instead of reading.
The window can hand such an array to any worker by name, so a table is never copied through a pipe.
"""

import io
import os
import pickle
import tempfile
import weakref
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import explained

HEADER = 8  # bytes, holding the length of the pickle that follows
LARGE = 2**18  # bytes

_files: dict[int, str] = {}  # in the window: the file behind each mapped array, by the array's id


class _Pickler(pickle.Pickler):
    scratch: str | None

    def reducer_override(self, value: object) -> Any:
        if id(value) in _files:
            return _borrow, (_files[id(value)],)
        if self.scratch and isinstance(value, np.ndarray) and value.nbytes >= LARGE:
            with explained(f"write a working copy in {self.scratch}"):
                handle, name = tempfile.mkstemp(".npy", dir=self.scratch)
                with open(handle, "wb") as file:
                    np.save(file, value, allow_pickle=False)
            return _adopt, (name,)
        return NotImplemented


def packed(message: object, scratch: str | None = None) -> bytes:
    pickler = _Pickler(buffer := io.BytesIO())
    pickler.scratch = scratch
    pickler.dump(message)
    return buffer.tell().to_bytes(HEADER) + buffer.getvalue()


def _borrow(name: str) -> NDArray[Any]:
    with explained("read the working copy of the data; open it again"):
        return np.asarray(np.load(name, mmap_mode="r"))


def _adopt(name: str) -> NDArray[Any]:
    array = _borrow(name)
    _files[id(array)] = name
    weakref.finalize(array, _release, id(array))
    return array


def _release(key: int) -> None:
    with suppress(OSError):  # the scratch folder goes at the end in any case
        os.unlink(_files.pop(key))
