"""The one error that users are meant to see."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class DigitpadError(Exception):
    """Bad input or a refusal. The message names the cause and, where there is one, the remedy."""


def is_held(error: OSError) -> bool:
    """Whether Windows may have refused because another program has the file open."""
    return sys.platform == "win32" and isinstance(error, PermissionError)


@contextmanager
def explained(action: str) -> Iterator[None]:
    """Turn a file system failure into "Cannot <action>: <reason>"."""
    try:
        yield
    except OSError as error:
        remedy = ""
        if is_held(error):
            remedy = " If it is open in another program, such as Excel, close it there."
        elif error.errno == errno.ENOSPC:
            remedy = " Free some space on that disk."
        raise DigitpadError(f"Cannot {action}: {error.strerror or error}.{remedy}") from error
