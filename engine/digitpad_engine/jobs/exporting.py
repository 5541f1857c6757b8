"""The job that writes an ONNX file."""

from collections.abc import Iterator
from pathlib import Path

from digitpad_engine.api.exporting import ExportModel
from digitpad_engine.data.outputs import check_output
from digitpad_engine.files import written_whole
from digitpad_engine.jobs import models
from digitpad_engine.jobs.dispatch import Context, handler
from digitpad_engine.nets.exporting import as_onnx


@handler.register
def export_model(request: ExportModel, context: Context) -> Iterator[Path]:
    output = request.output.absolute()
    check_output(output, request.run.inputs(), request.overwrite)
    model = as_onnx(models.load(request.run, "cpu"))
    with written_whole(output) as file:
        file.write(model)
    yield output
