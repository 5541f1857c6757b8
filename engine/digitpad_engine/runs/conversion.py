"""Converts a run of format 1, once, so that nothing else need know that format.

Such a run has no sketches and no evidence, and may have learnt digits that lay on their side.
"""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from digitpad_engine.analysis.expectation import Evidence
from digitpad_engine.arrays import Images, Weights
from digitpad_engine.data.sketches import sketches_of
from digitpad_engine.data.table import DigitTable, hash_images
from digitpad_engine.data.upright import is_transposed
from digitpad_engine.errors import DigitpadError, explained
from digitpad_engine.files import lock_for, moved
from digitpad_engine.plans.layers import Architecture
from digitpad_engine.plans.summary import steps_of
from digitpad_engine.runs.record import Record
from digitpad_engine.runs.run import Contents, Run, write_run

STAGED = ".converted"
MARK = "trained-on.safetensors"  # its sketches show that a run is converted, so it moves last


def needs_converting(run: Run) -> bool:
    return not run.builtin and not run.has_sketches()


def convert_in_place(run: Run, convert: Callable[[Run], tuple[Record, Contents]]) -> Run:
    """The new files are written whole first, so a conversion that is cut short can go on."""
    staged = run.folder / STAGED
    with explained(f"convert run {run.id}"), lock_for(run.folder / "converting"):
        if needs_converting(run):  # another program may have come first
            if not staged.exists():
                write_run(staged, *convert(run))
            for path in sorted(staged.iterdir(), key=lambda path: path.name == MARK):
                moved(path, run.folder / path.name)
        shutil.rmtree(staged, ignore_errors=True)
    return Run.open(run.folder)


def converted(run: Run, table: DigitTable | None) -> tuple[Record, Contents, DigitTable | None]:
    """Return the run as today's, and its table as it now knows it."""
    record = replace(run.record, evidence=_evidence(run))
    contents = run.contents()
    images = table.images_with(contents.training_hashes) if table else None
    examples = table.images if table else contents.validation.images
    if len(examples) and is_transposed(examples):
        contents = replace(
            contents,
            weights=_swapped_weights(record.networks[0], contents.weights),
            validation=replace(contents.validation, images=_swapped(contents.validation.images)),
        )
        data = replace(record.data, turned=True)
        if table and images is not None:
            table = DigitTable.of(data.name, _swapped(table.images), table.labels)
            data = replace(data, fingerprint=table.summary.fingerprint)
            images = _swapped(images)
            contents = replace(contents, training_hashes=hash_images(images))
        seen = replace(record.seen[0], fingerprint=data.fingerprint)
        record = replace(record, data=data, seen=(seen,))
    if images is not None:
        contents = replace(contents, training_sketches=sketches_of(images))
    return record, contents, table


def without_borrowed_score(run: Run) -> Run:
    """Before 0.4.0, a refit kept the score of a parent that had learnt only a few rows."""
    parent = _parent_of(run) if run.record.validation_accuracy is not None else None
    if not parent or not parent.record.is_from_few_rows:
        return run
    record = replace(run.record, validation_accuracy=None, validation_rows=0, evidence=None)
    return Run(run.folder, record)


def _parent_of(run: Run) -> Run | None:
    """Return a refitted run's parent, if it is still beside it or in the trash."""
    if run.record.refit_of:
        home = run.folder.parent.parent
        for folder in (run.folder.parent, home / "runs", home / "trash"):
            with suppress(DigitpadError):
                return Run.open(folder / Path(run.record.refit_of).name)
    return None


def _evidence(run: Run) -> Evidence | None:
    if run.record.validation_accuracy is None:
        return None
    with suppress(DigitpadError):
        validation = (_parent_of(run) or run).validation()
        if len(validation.labels):
            return Evidence.of(validation, len(validation.labels))
    return None


def _swapped(images: Images) -> Images:
    return np.ascontiguousarray(images.mT)


def _swapped_weights(architecture: Architecture, weights: Weights) -> Weights:
    """Return the weights that give the same answers once rows and columns are swapped."""
    swapped = dict(weights)
    picture = None  # the shape that has been flattened, until a dense layer takes it
    for place, step in enumerate(steps_of(architecture)):
        names = [name for name in weights if name.endswith(f".{place}.weight")]
        if step.layer.kind == "conv":
            swapped |= {name: np.ascontiguousarray(weights[name].mT) for name in names}
        elif step.layer.kind == "flatten":
            picture = step.takes
        elif step.layer.kind == "dense" and picture:
            for name in names:
                matrix = weights[name]
                swapped[name] = matrix.reshape(len(matrix), *picture).mT.reshape(matrix.shape)
            break
    return swapped
