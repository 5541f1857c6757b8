"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class DigitpadError(Exception):
    """Bad input or a refusal. The message names the cause and, where there is one, the remedy."""


@contextmanager
def explained(action: str) -> Iterator[None]:
    """Turn a file system failure into "Cannot <action>: <reason>"."""
    try:
        yield
    except OSError as error:
        raise DigitpadError(f"Cannot {action}: {error.strerror or error}.") from error
