"""The command line that trains a run again."""

import re
import shlex
import sys
from dataclasses import asdict
from pathlib import Path

from engine.plans.settings import Settings


def arguments_for(data: Path | None, settings: Settings, device: str) -> tuple[str, ...]:
    arguments = [str(data)] if data else []
    for name, value in (asdict(settings) | {"device": device}).items():
        option = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            arguments += [option] * value
        else:
            arguments += [option, ",".join(map(str, value)) if name == "widths" else str(value)]
    return tuple(arguments)


def command_line(arguments: tuple[str, ...]) -> str:
    """Quote the arguments for a POSIX shell, or on Windows for PowerShell."""
    words = ("digitpad", "train", *arguments)
    if sys.platform != "win32":
        return shlex.join(words)
    quoted = (
        word if shlex.quote(word) == word and "," not in word else _literal(word) for word in words
    )
    return " ".join(quoted)


def _literal(word: str) -> str:
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"  # curly quotes count too
