"""Results in words, the same in the window and on the command line."""

from collections.abc import Sequence

from digitpad.text.wording import cell_text, counted, listed, share, span
from digitpad_engine.analysis.answers import percent
from digitpad_engine.analysis.comparison import Comparison
from digitpad_engine.analysis.diagnosis import Diagnosis
from digitpad_engine.analysis.expectation import Withheld
from digitpad_engine.api.scoring import Evaluation, Submitted
from digitpad_engine.data.table import TableSummary
from digitpad_engine.runs.record import Lesson


def scope(evaluation: Evaluation) -> str:
    """Say which rows a score is of, and which were left out."""
    rows, source = len(evaluation.predictions.labels), evaluation.predictions.source
    seen = counted(evaluation.seen_rows, "row")
    scored = f"Scored on {counted(rows, 'row')} of {source}."
    if not rows and 0 < evaluation.seen_rows < evaluation.data.rows:
        said = f"No score: the run trained on {seen} of {source}."
    elif not rows:
        return f"No score: the run trained on all {seen} of {source}."
    elif evaluation.seen_rows:
        said = f"{scored} Left out: {seen} that the run trained on."
    else:
        said = scored
    return " ".join((said, *evaluation.notes))


def edits_counted(relabelled: int, dropped: int) -> str:
    counts = {"relabelled": relabelled, "dropped": dropped}
    return listed([f"{counted(count, 'row')} {done}" for done, count in counts.items() if count])


def lesson(taught: Lesson) -> str:
    learnt = [f"{counted(taught.rows, 'sample')} of {taught.name}"] * bool(taught.rows)
    said = f"It learnt {listed(learnt + ['common handwriting styles'] * taught.styles)}."
    if taught.held_out:
        return (
            f"{said} Of {taught.held_out:,} others, it reads {taught.right_after:,} right, where "
            f"its parent read {taught.right_before:,}."
        )
    return said + " With five of a digit, one is held out to show the gain." * bool(taught.rows)


def verdict(comparison: Comparison, names: Sequence[str]) -> str:
    answers = comparison.sides[0]
    if not len(answers.labels):
        return f"There is nothing to compare: no row of {answers.source} is surely new to both."
    rows = f"On {counted(len(answers.labels), 'row')} of {answers.source} that neither trained on"
    p_value = "p < 0.001" if comparison.p_value < 0.001 else f"p = {comparison.p_value:.3f}"
    finding = "the difference could well be chance"
    if comparison.better is not None:
        finding = f"{names[comparison.better]} is better by more than chance"
    return " ".join((f"{rows}, {finding} (McNemar's test, {p_value}).", *comparison.notes))


def expectation(submitted: Submitted) -> str:
    expected, parent = submitted.expectation, submitted.run.record.refit_of
    if isinstance(expected, Withheld):
        sentence = f"There is no score to expect. {expected.reason}"
    else:
        score = percent(expected.accuracy) + (", going by its parent run" if parent else "")
        sentence = (
            f"Expect a score of about {score}; the 95% interval is {span(expected.interval)}."
        )
    return " ".join((sentence, *submitted.notes))


def remarks(data: TableSummary, near_copies: int = 0) -> list[str]:
    """Say what was done to a table, and what training on it will be up against."""
    missing = listed(list(map(str, data.missing_digits)), "or")
    said = {
        "The images lay on their side, and were turned upright.": data.turned,
        "The images were dark on light, and were inverted.": data.inverted,
        f"There is no {missing}, so a model will never read one.": missing,
        "Some digits are far rarer than others, so training draws them more often.": data.lopsided,
        f"A split keeps its {near_copies:,} altered copies with their originals.": near_copies,
        f"No label was found. Ignored: {listed(data.ignored)}.": data.ignored and not data.labelled,
    }
    return [*(sentence for sentence, holds in said.items() if holds), *data.caveats]


def diagnosis(found: Diagnosis) -> str:
    point, setting = found.point, found.setting.replace("_", " ").replace("widths", "layer widths")
    value = (
        ", ".join(map(str, found.value))
        if isinstance(found.value, tuple)
        else cell_text(found.value)
    )
    advice = f"set the {setting} to {value}" if setting else "check that the labels fit the images"
    training, validation = share(point.training_accuracy), share(point.validation_accuracy)
    match found.finding:
        case "nothing learnt":
            return f"The run learnt nothing, and does no better than guessing: {advice}."
        case "rate too high":
            return f"The learning rate is too high for the loss to settle: {advice}."
        case "overfitting":
            return (
                f"It overfits, with {training} on training rows and {validation} on new ones: "
                f"{advice}, or use more rows."
            )
        case "still improving":
            return f"The loss was still falling at the end: {advice}."
        case "fine" if point.validation_accuracy is None:
            return "The loss has settled. With no validation rows, overfitting would not show."
        case "fine":
            return "The loss has settled, and new rows are read about as well as training rows."
