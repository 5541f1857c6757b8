"""The job behind the canvas, the pad and files of strokes."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from digitpad_engine.api.reading import Inside, ReadDrawing, Reading
from digitpad_engine.ink.mnist_form import refitted
from digitpad_engine.ink.writing import Writing
from digitpad_engine.jobs.dispatch import Context, handler
from digitpad_engine.jobs.models import judge, judging_network, network_of
from digitpad_engine.nets.changing import changed
from digitpad_engine.nets.insight import activations
from digitpad_engine.nets.prediction import predict
from digitpad_engine.plans.blocks import blocks_of
from digitpad_engine.reading.pen import read_image, read_strokes


@handler.register
def read_drawing(request: ReadDrawing, context: Context) -> Iterator[Reading]:
    # They are loaded even for no ink, as the first stroke must not wait.
    networks, judging = list(map(network_of, request.runs)), judging_network()
    writing, inside = _writing(request), None
    if not (digits := writing.digits):
        yield Reading(writing, [])
        return
    images = changed(plain := np.stack([digit.image for digit in digits]), request.changes)
    is_judged = images is plain and len(digits) == 1
    opinions = [
        digits[0].probabilities[None] if each is judging and is_judged else predict(each, images)
        for each in networks
    ]
    if request.inside:
        side, place = request.inside[0], min(request.inside[1], len(digits) - 1)
        blocks = _blocks_of(request.runs[side].record.networks[0])
        outputs = activations(networks[side], images[place], blocks)
        inside = Inside(blocks, images[place], outputs, opinions[side][place])
    yield Reading(writing, opinions, list(images), inside)


_blocks_of = lru_cache(maxsize=4)(blocks_of)


def _writing(request: ReadDrawing) -> Writing:
    drawing = request.drawing
    if drawing.base is None and request.centred:
        return read_strokes(drawing.pieces(), judge, request.tap)
    if not (cells := drawing.cells()).any():
        return Writing([])
    # A table's image is in MNIST's form already, until it is edited.
    is_ready = not request.centred or cells.tobytes() == np.asarray(drawing.base).tobytes()
    return read_image(cells if is_ready else refitted(cells), judge)
