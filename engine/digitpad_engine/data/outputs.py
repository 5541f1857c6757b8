"""The one guard for every file that is written for the user."""

import os
from collections.abc import Iterable
from pathlib import Path

from digitpad_engine.errors import DigitpadError, explained


class OutputExistsError(DigitpadError):
    """The file may be replaced, but only if the user says so."""


def check_output(path: Path, inputs: Iterable[Path], overwrite: bool) -> None:
    """Raise unless writing `path` loses nothing that the user has not given up.

    An input is never replaced. A folder among them stands for all that is in it.
    """
    with explained(f"write {path}"):
        target = Path(os.path.realpath(path))
        target.parent.stat()
        if not target.exists():
            return
        if not target.is_file():
            raise DigitpadError(f"{path} is not a file. Give the name of one.")
        # Files are compared, and not names, as links and a disk's disregard of case hide a match.
        places = [place.stat() for place in (target, *target.parents)]
        for given in filter(os.path.exists, inputs):
            if any(os.path.samestat(given.stat(), place) for place in places):
                raise DigitpadError(
                    f"{path.name} is one of the inputs, which are never changed, so it was left "
                    "alone. Choose another name."
                )
        if not overwrite and target.stat().st_size:
            raise OutputExistsError(f"{path.name} exists already, so it was left alone.")
