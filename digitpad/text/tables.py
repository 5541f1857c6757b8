"""Results as tables and sentences, the same in the window and on the command line."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from digitpad.text.wording import counted
from engine.analysis.answers import percent
from engine.analysis.comparison import Comparison
from engine.analysis.scores import Scores, interval_of
from engine.analysis.survey import Survey
from engine.jobs.scoring import Evaluation, Submitted
from engine.plans.summary import steps_of
from engine.runs.run import Record


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]


def share(value: float | None) -> str:
    return "–" if value is None else percent(value)


def span(interval: tuple[float, float]) -> str:
    return " to ".join(map(percent, interval))


def kappa(scores: Scores) -> str:
    return "–" if scores.kappa is None else f"{scores.kappa:.4f}"


def digit_scores(scores: Scores) -> Table:
    rows = [
        [
            each.digit,
            *map(share, (each.precision, each.recall, each.specificity, each.f1)),
            each.support,
        ]
        for each in scores.digits
    ]
    return Table(["Digit", "Precision", "Recall", "Specificity", "F1", "Support"], rows)


def confused_pairs(scores: Scores) -> Table:
    rows = [[pair.true, pair.predicted, pair.count] for pair in scores.most_confused]
    return Table(["Digit", "Read as", "Images"], rows)


def confusion(cells: Sequence[Sequence[object]]) -> Table:
    return Table(["True digit", *"0123456789"], [[true, *row] for true, row in enumerate(cells)])


def scope(evaluation: Evaluation) -> str:
    """Say which rows a score is of, and which were left out."""
    rows, source = len(evaluation.predictions.labels), evaluation.predictions.source
    seen = counted(evaluation.seen_rows, "row")
    if not rows:
        return f"No score: the run trained on all {seen} of {source}."
    left_out = f" Left out: {seen} that the run trained on." if evaluation.seen_rows else ""
    return f"Scored on {counted(rows, 'row')} of {source}.{left_out}"


def layers(record: Record) -> Table:
    rows = [
        [step.title, " × ".join(map(str, step.gives)), step.weights, step.purpose]
        for step in steps_of(record.architecture)
    ]
    return Table(["Layer", "Output", "Weights", "What it does"], rows)


def differences(records: Sequence[Record]) -> Table:
    facts = [
        {"data": f"{record.data.name}, {record.data.fingerprint[:6]}"}
        | asdict(record.settings)
        | {"widths": ", ".join(map(str, record.settings.widths)), "device": record.device}
        | {"stopped": record.stopped, "validation_accuracy": record.score}
        for record in records
    ]
    rows = [
        [name.replace("_", " ").capitalize(), *(each[name] for each in facts)]
        for name in facts[0]
        if len({each[name] for each in facts}) > 1
    ]
    return Table(["Setting", *(record.name for record in records)], rows)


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


def oddities(survey: Survey) -> dict[str, int]:
    return {
        "Blank images": len(survey.blank),
        "Repeats of an earlier image": survey.repeats,
        "Copies whose labels differ": len(survey.conflicts),
    }


def groups(survey: Survey) -> Table:
    rows = [
        ["All" if group.digit is None else group.digit, len(group.rows), f"{group.median_ink:.1f}"]
        for group in survey.groups
    ]
    return Table(["Digit", "Rows", "Median ink"], rows)


def expectation(submitted: Submitted) -> str:
    record = submitted.run.record
    if submitted.inflated:
        return f"Its score will be inflated: it trained on {submitted.seen_rows:,} of these images."
    if record.validation_accuracy is None:
        return "The run has no validation rows, so there is no score to expect."
    interval = span(interval_of(record.validation_accuracy, record.validation_rows))
    return f"Expect a score of about {record.score}; the 95% interval is {interval}."
