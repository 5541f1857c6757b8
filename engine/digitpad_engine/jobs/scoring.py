"""Jobs that apply runs to a table. All take account of the images that a run trained on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from digitpad_engine.analysis.answers import percent
from digitpad_engine.analysis.comparison import Comparison
from digitpad_engine.analysis.examples import Example
from digitpad_engine.analysis.expectation import Expectation, Withheld, expected
from digitpad_engine.analysis.predictions import Predictions
from digitpad_engine.analysis.scores import scores_of
from digitpad_engine.api.scoring import (
    Compare,
    Evaluate,
    Evaluation,
    SeenTestImagesError,
    Submit,
    Submitted,
)
from digitpad_engine.arrays import DIGITS, Images, Probabilities, Rows
from digitpad_engine.data.locating import files_behind
from digitpad_engine.data.outputs import check_output
from digitpad_engine.data.reading import MNIST
from digitpad_engine.data.source import Mnist
from digitpad_engine.data.table import DigitTable
from digitpad_engine.errors import DigitpadError
from digitpad_engine.files import free_name
from digitpad_engine.jobs import models
from digitpad_engine.jobs.dispatch import Context, handler
from digitpad_engine.jobs.sources import opened
from digitpad_engine.nets import devices, prediction
from digitpad_engine.plans.settings import DeviceChoice
from digitpad_engine.progress import Progress, Working, within
from digitpad_engine.runs.notes import Submission
from digitpad_engine.runs.record import now
from digitpad_engine.runs.run import Run
from digitpad_engine.runs.seen import (
    SeenRows,
    parts_of,
    seen_rows,
    unseen_by,
)

MAX_SEEN_SHARE = 0.01
BY_CHANCE = 1  # altered copies, of which honest tables show about one in 20,000 rows
LEAST_CERTAIN = 24
READING = 0.4  # the share of a job that reading its table is taken to be
GUARDING = 0.1  # likewise for looking for seen rows
SLICE = 4_096  # rows predicted between two reports


@handler.register
def evaluate(request: Evaluate, context: Context) -> Iterator[Progress | Evaluation]:
    run = request.run
    if request.source is None:
        yield Evaluation.of_validation(run)
        return
    table = yield from within(0, READING, opened(context.store, request.source))
    table.summary.require_labels("scoring")
    checking = seen_rows(context.store, parts_of(run), table)
    seen = yield from within(READING, READING + GUARDING, checking)
    scoring = _answers([run], table, np.flatnonzero(seen.unseen), request.device)
    (answers,) = yield from within(READING + GUARDING, 1, scoring)
    notes = _notes(run, table) + table.summary.caveats
    if seen.are_rest_suspect:
        notes = (f"{seen.disguised:,} are altered copies, so the rest may be such copies too.",)
    yield Evaluation(answers, scores_of(answers), table.summary, int(seen.rows.sum()), notes)


@handler.register
def compare(request: Compare, context: Context) -> Iterator[Progress | Comparison]:
    first, second, store, device = request.first, request.second, context.store, request.device
    if request.source is None and len((own := first.validation()).rows):
        table = first.validation_table()
        rows = yield from within(0, GUARDING, unseen_by(store, [second], table))
        if len(rows):
            (theirs,) = yield from within(GUARDING, 1, _answers([second], table, rows, device))
            own = own.of_rows(rows)
            theirs = replace(own, probabilities=theirs.probabilities)
            yield Comparison.of(own, theirs, table.summary.caveats)
            return
    table = yield from within(0, READING, opened(store, request.source or Mnist("test")))
    rows = yield from within(READING, READING + GUARDING, unseen_by(store, [first, second], table))
    sides = yield from within(READING + GUARDING, 1, _answers([first, second], table, rows, device))
    yield Comparison.of(sides[0], sides[1], table.summary.caveats)


@handler.register
def submit(request: Submit, context: Context) -> Iterator[Progress | Submitted]:
    from digitpad_engine.data import submission  # pandas would slow the start of all scoring

    run, store, output = (
        request.run,
        context.store,
        request.output or free_name(Path("submission.csv")),
    )
    table = yield from within(0, READING, opened(store, request.test))
    form, notes = submission.form_for(table), _notes(run, table)
    inputs = [*files_behind(request.test.path), *run.inputs()]
    check_output(output, inputs, request.overwrite or submission.is_submission(output, form))
    if also := request.probabilities:
        if also.resolve() == output.resolve():
            raise DigitpadError("The probabilities need a file of their own.")
        check_output(also, inputs, request.overwrite)
    seen = yield from within(READING, READING + GUARDING, seen_rows(store, parts_of(run), table))
    rows, count = table.summary.rows, int(seen.rows.sum())
    inflated = is_inflated(table, seen)
    if inflated and not request.allow_seen:
        raise _refusal(run, table, seen)
    probabilities = yield from within(
        READING + GUARDING, 1, _predict(run, table.images, request.device)
    )
    digits = probabilities.argmax(axis=1).astype(np.uint8)
    if also:
        submission.write_probabilities(also, form, probabilities)
    submission.write_submission(output, form, digits)
    expectation: Expectation | Withheld = Withheld("The run has no validation rows of its own.")
    if inflated:
        expectation = Withheld(
            f"Its score will be inflated: it trained on {count:,} of these images."
        )
    elif run.record.evidence:
        expectation = expected(run.record.evidence, probabilities)
        notes += run.record.data.caveats
    unsure = np.argsort(probabilities.max(axis=1))[:LEAST_CERTAIN]
    examples = [Example.of(table, row, probabilities[row]) for row in unsure]
    counts = np.bincount(digits, minlength=DIGITS).tolist()
    accuracy = expectation.accuracy if isinstance(expectation, Expectation) else None
    try:
        store.notes.log(
            Submission(str(output.absolute()), run.id, run.record.name, now(), accuracy)
        )
    except DigitpadError as error:
        notes = (*notes, f"It is not in the log of submissions. {error}")
    yield Submitted(run, output.absolute(), rows, count, expectation, notes, counts, examples)


def _answers(
    runs: Sequence[Run], table: DigitTable, rows: Rows, device: DeviceChoice
) -> Working[list[Predictions]]:
    images, labels, answers = table.images[rows], table.labels_for("scoring")[rows], []
    marks = np.linspace(0, 1, len(runs) + 1).tolist()
    for run, (start, end) in zip(runs, pairwise(marks), strict=True):
        opinion = yield from within(start, end, _predict(run, images, device))
        answers.append(Predictions(table.summary.name, images, labels, rows, opinion))
    return answers


def is_inflated(table: DigitTable, seen: SeenRows) -> bool:
    """Blank images, and a likeness by chance, must not bar a small honest table."""
    inked = np.count_nonzero(table.images[seen.rows].any(axis=(1, 2)))
    count = inked - seen.disguised if seen.disguised <= BY_CHANCE else inked
    return bool(count > MAX_SEEN_SHARE * table.summary.rows) or seen.are_rest_suspect


def _refusal(run: Run, table: DigitTable, seen: SeenRows) -> SeenTestImagesError:
    count, rows = int(seen.rows.sum()), table.summary.rows
    from_mnist = any(each.fingerprint == MNIST.fingerprint for each in seen.holders)
    holders = " and ".join(each.name for each in seen.holders)
    remedy = f"They were in {holders}: train on a table without them."
    if from_mnist:
        remedy = (
            f"They were in {holders}, where all of Kaggle's come from: train on Kaggle's train.csv."
        )
    disguised = f", {seen.disguised:,} of them as altered copies" * bool(seen.disguised)
    return SeenTestImagesError(
        f"{run.record.name} trained on {count:,} of the {rows:,} images in {table.summary.name} "
        f"({percent(count / rows, 1)}){disguised}, so its score would be false. {remedy}",
        from_mnist,
    )


def _notes(run: Run, table: DigitTable) -> tuple[str, ...]:
    """Say what was done to a table, and where its run's own table was treated otherwise."""
    own, trained, notes = table.summary, run.record.data, []
    for done, here, there in (
        ("turned upright", own.turned, trained.turned),
        ("inverted", own.inverted, trained.inverted),
    ):
        if here:
            others = "as were" if there else "unlike"
            notes.append(f"The images of {own.name} were {done}, {others} those of {trained.name}.")
        elif there:
            notes.append(f"The images of {trained.name} were {done}, but not those of {own.name}.")
    return tuple(notes)


def _predict(run: Run, images: Images, device: DeviceChoice) -> Working[Probabilities]:
    opinion = np.empty((len(images), DIGITS), np.float32)
    with devices.memory_explained("Close other programs, or choose the CPU."):
        network = models.load(run, device)
        for start in range(0, len(images), SLICE):
            opinion[start : start + SLICE] = prediction.predict(
                network, images[start : start + SLICE]
            )
            yield Progress(min(1, (start + SLICE) / len(images)))
    return opinion
