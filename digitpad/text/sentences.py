"""Results in words, the same in the window and on the command line."""

from collections.abc import Sequence

from digitpad.text.wording import counted, span
from engine.analysis.comparison import Comparison
from engine.analysis.scores import interval_of
from engine.api.scoring import Evaluation, Submitted


def scope(evaluation: Evaluation) -> str:
    """Say which rows a score is of, and which were left out."""
    rows, source = len(evaluation.predictions.labels), evaluation.predictions.source
    seen = counted(evaluation.seen_rows, "row")
    if not rows:
        return f"No score: the run trained on all {seen} of {source}."
    left_out = f" Left out: {seen} that the run trained on." if evaluation.seen_rows else ""
    return f"Scored on {counted(rows, 'row')} of {source}.{left_out}"


def verdict(comparison: Comparison, names: Sequence[str]) -> str:
    answers = comparison.sides[0]
    if not len(answers.labels):
        return f"There is nothing to compare: between them they trained on all of {answers.source}."
    rows = f"On {counted(len(answers.labels), 'row')} of {answers.source} that neither trained on"
    p_value = "p < 0.001" if comparison.p_value < 0.001 else f"p = {comparison.p_value:.3f}"
    if comparison.better is None:
        return f"{rows}, the difference could well be chance (McNemar's test, {p_value})."
    best = names[comparison.better]
    return f"{rows}, {best} is better by more than chance (McNemar's test, {p_value})."


def expectation(submitted: Submitted) -> str:
    record = submitted.run.record
    if submitted.inflated:
        return f"Its score will be inflated: it trained on {submitted.seen_rows:,} of these images."
    if record.validation_accuracy is None:
        return "The run has no validation rows, so there is no score to expect."
    interval = span(interval_of(record.validation_accuracy, record.validation_rows))
    return f"Expect a score of about {record.score}; the 95% interval is {interval}."
