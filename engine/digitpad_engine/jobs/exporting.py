"""The job that writes an ONNX file."""

from collections.abc import Iterator
from pathlib import Path

from digitpad_engine.api.exporting import ExportModel
from digitpad_engine.errors import DigitpadError, explained
from digitpad_engine.files import written_whole
from digitpad_engine.jobs import models
from digitpad_engine.jobs.dispatch import Context, handler
from digitpad_engine.nets.exporting import as_onnx


@handler.register
def export_model(request: ExportModel, context: Context) -> Iterator[Path]:
    output = request.output.absolute()
    with explained(f"write {output}"):
        output.parent.stat()
        is_taken = output.exists() and output.stat().st_size
    if is_taken and output.suffix.lower() != ".onnx":
        raise DigitpadError(f"{output.name} is no .onnx file, so it was left alone.")
    model = as_onnx(models.load(request.run, "cpu"))
    with written_whole(output) as file:
        file.write(model)
    yield output
