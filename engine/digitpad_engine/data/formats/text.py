"""Bytes as text."""

import io
from typing import IO

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "latin_1"]


def as_text(stream: IO[bytes]) -> IO[str]:
    # Columns of numbers look like noise to the detector, so it is told to accept any amount.
    match = from_bytes(stream.read(4096), cp_isolation=_ENCODINGS, threshold=100).best()
    stream.seek(0)
    return io.TextIOWrapper(stream, match.encoding if match else "utf_8", "replace")
