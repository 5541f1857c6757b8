"""Taking a model away."""

from dataclasses import dataclass
from pathlib import Path

from digitpad_engine.api.request import Request
from digitpad_engine.runs.run import Run


@dataclass(frozen=True)
class ExportModel(Request[Path]):
    run: Run
    output: Path
    overwrite: bool = False
