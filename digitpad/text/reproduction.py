"""The command line that makes a run again."""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from dataclasses import asdict
from typing import Literal

from digitpad_engine.data.source import TableFile
from digitpad_engine.runs.run import Run

type Shell = Literal["sh", "PowerShell", "Command Prompt"]


def shells() -> list[Shell]:
    """Return this system's shells, with the one that started Digitpad first."""
    if sys.platform != "win32":
        return ["sh"]
    windows: list[Shell] = ["PowerShell", "Command Prompt"]
    return windows[::-1] if "PROMPT" in os.environ else windows  # only cmd.exe sets it


def command_line(run: Run, shell: Shell | None = None) -> str:
    words = [_program(), *_arguments(run)]
    match shell or shells()[0]:
        case "sh":
            return shlex.join(words)
        case "Command Prompt":
            return " ".join(map(_for_command_prompt, words))
        case "PowerShell":
            line = " ".join(map(_for_powershell, words))
            return f"& {line}" if line.startswith("'") else line


def _program() -> str:
    """Users of start.py do not have the private environment on their path."""
    own = shutil.which("digitpad", path=sysconfig.get_path("scripts"))
    return own if own and own != shutil.which("digitpad") else "digitpad"


def _arguments(run: Run) -> list[str]:
    record = run.record
    if not record.plan:
        source = record.lesson.source if record.lesson else None
        styles = ["--styles"] * bool(record.lesson and record.lesson.styles)
        verb = "teach" if record.lesson else "combine"
        return [verb, *record.parents, *([str(source.path)] if source else []), *styles]
    words = ["train", *([str(record.source.path)] if isinstance(record.source, TableFile) else [])]
    for name, value in (asdict(record.plan.settings) | {"device": record.device_kind}).items():
        option = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            words += [option] * value
        elif (name, value) not in (("folds", 1), ("rows", 0)):
            words += [option, ",".join(map(str, value)) if name == "widths" else str(value)]
    return [*words, "--plan", str(run.folder)]


def _is_plain(word: str) -> bool:
    return bool(re.fullmatch(r"[\w.:/\\-]+", word))


def _for_command_prompt(word: str) -> str:
    # A percent sign names a variable even between quotes, so it is escaped outside them.
    return word if _is_plain(word) else '"' + word.replace('"', '""').replace("%", '"^%"') + '"'


def _for_powershell(word: str) -> str:
    quotes = "['\u2018-\u201b]"  # curly ones count too
    return word if _is_plain(word) else "'" + re.sub(quotes, r"\g<0>\g<0>", word) + "'"
