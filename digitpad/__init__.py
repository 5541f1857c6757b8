"""Handwritten digits: a window, a command line, and `load` and `read` for Python programs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from digitpad.api import DigitpadError, Model, Page, load, read

__all__ = ["DigitpadError", "Model", "Page", "load", "read"]


def __getattr__(name: str) -> object:
    # The window lives in this package too, and must not wait for torch.
    if name not in __all__:
        raise AttributeError(f"module 'digitpad' has no attribute {name!r}")
    return getattr(import_module("digitpad.api"), name)
