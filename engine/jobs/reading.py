"""The job behind the canvas, the pad and files of strokes."""

from collections.abc import Iterator

import numpy as np

from engine.api.reading import ReadDrawing, Reading
from engine.ink.mnist_form import refitted
from engine.ink.pen import read_image, read_strokes
from engine.ink.writing import Writing
from engine.jobs.dispatch import Context, handler
from engine.jobs.models import judge, judging_network, network_of
from engine.nets.line_reading import read_strips
from engine.nets.prediction import predict


@handler.register
def read_drawing(request: ReadDrawing, context: Context) -> Iterator[Reading]:
    # They are loaded even for no ink, as the first stroke must not wait.
    networks, judging = list(map(network_of, request.runs)), judging_network()
    reading = Reading(_writing(request), [])
    if digits := reading.writing.digits:
        images = np.stack([digit.image for digit in digits])
        reading.opinions.extend(
            digits[0].probabilities[None]
            if each is judging and len(digits) == 1
            else predict(each, images)
            for each in networks
        )
    yield reading


def _writing(request: ReadDrawing) -> Writing:
    drawing = request.drawing
    if drawing.base is None:
        return read_strokes(drawing.pieces(), read_strips, judge, request.tap)
    if not (cells := drawing.cells()).any():
        return Writing([])
    # A table's image is in MNIST's form already, until it is edited.
    return read_image(cells if np.array_equal(cells, drawing.base) else refitted(cells), judge)
