"""Jobs that say why a run gave its answer."""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil, sqrt

import numpy as np
from numpy.typing import NDArray

from engine.analysis.examples import Example
from engine.api.explaining import Explain, Explanation, FindLookAlikes, LayerView, LookAlikes
from engine.jobs.dispatch import Context, handler
from engine.jobs.models import network_of
from engine.nets import insight
from engine.plans.summary import steps_of
from engine.runs.run import Run
from engine.runs.store import Store

LOOK_ALIKES = 12
SLICE = 3_000  # training rows looked at in one job, so that other jobs get their turn
MAX_SEARCHED = 100_000  # rows, which keeps an index within about 50 MB
MOSAIC_SHAPE = 8  # width over height


@handler.register
def explain(request: Explain, context: Context) -> Iterator[Explanation]:
    run, image, digit = request.run, request.image, request.digit
    network, steps = network_of(run), steps_of(run.record.networks[0])
    outputs = insight.activations(network, image)
    # A weighted layer is shown as the next one gets it: pooled and activated.
    starts = [place for place, step in enumerate(steps) if step.layer.kind in ("conv", "dense")]
    layers = []
    for start, end in zip(starts, [*starts[1:], len(steps)], strict=True):
        output = next(each for each in outputs[start:end][::-1] if each.ndim == outputs[start].ndim)
        layers.append(LayerView(steps[start].title, steps[start].purpose, _mosaic(output)))
    yield Explanation(image, digit, insight.evidence(network, image, digit), layers)


@handler.register
def look_alikes(request: FindLookAlikes, context: Context) -> Iterator[LookAlikes]:
    index, network, image = (
        _index(context.store, request.run),
        network_of(request.run),
        request.image,
    )
    if len(more := index.rows[len(index.slices) * SLICE :][:SLICE]):
        index.slices.append(insight.features(network, index.table.images[more]))
    wanted = insight.features(network, image[None])[0]
    likeness = np.concatenate([insight.likeness(known, wanted) for known in index.slices])
    nearest = index.rows[np.argsort(-likeness)[:LOOK_ALIKES]]
    yield LookAlikes(
        [Example.of(index.table, row) for row in nearest], len(likeness), len(index.rows)
    )


class _Index:
    def __init__(self, store: Store, run: Run) -> None:
        self.table = store.table_of(run)
        rows = np.flatnonzero(run.has_seen(self.table.hashes))
        self.rows = rows[:: ceil(len(rows) / MAX_SEARCHED) or 1]
        self.slices: list[NDArray[np.float16]] = []


_index = lru_cache(maxsize=2)(_Index)


def _mosaic(output: NDArray[np.float32]) -> NDArray[np.float32]:
    """Tile a layer's channels or units."""
    tiles = output.reshape(len(output), 1, 1) if output.ndim == 1 else output
    tiles = tiles.clip(0) / max(float(tiles.max()), 1e-12)
    if tiles.shape[1] == 1:
        tiles = tiles.repeat(5, axis=1).repeat(5, axis=2)
    lines = max(1, round(sqrt(len(tiles) / MOSAIC_SHAPE)))
    across, side = ceil(len(tiles) / lines), tiles.shape[1] + 1
    tiles = np.pad(
        tiles, ((0, lines * across - len(tiles)), (0, 1), (0, 1)), constant_values=np.nan
    )
    return tiles.reshape(lines, across, side, side).swapaxes(1, 2).reshape(lines * side, -1)
