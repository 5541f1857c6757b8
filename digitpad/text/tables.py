"""Results as tables, the same in the window and on the command line."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import PurePath

from digitpad.text.wording import share
from digitpad_engine.analysis.answers import percent
from digitpad_engine.analysis.scores import Scores
from digitpad_engine.analysis.survey import Survey
from digitpad_engine.api.robustness import Robustness
from digitpad_engine.ink.changes import CHANGES
from digitpad_engine.plans.settings import Settings
from digitpad_engine.plans.summary import steps_of
from digitpad_engine.runs.notes import Submission
from digitpad_engine.runs.record import Record


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]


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


def layers(record: Record) -> Table:
    rows = [
        [step.title, " × ".join(map(str, step.gives)), step.weights, step.purpose]
        for step in steps_of(record.networks[0])
    ]
    return Table(["Layer", "Output", "Weights", "What it does"], rows)


def _settings(record: Record) -> dict[str, object]:
    if record.plan is None:
        return dict.fromkeys(Settings.__annotations__, "–")
    settings = record.plan.settings
    return asdict(settings) | {"widths": ", ".join(map(str, settings.widths))}


def differences(records: Sequence[Record]) -> Table:
    facts = [
        {"data": f"{record.data.name}, {record.data.fingerprint[:6]}"}
        | _settings(record)
        | {"device": record.device}
        | {"stopped": record.stopped, "validation_accuracy": record.score}
        for record in records
    ]
    rows = [
        [name.replace("_", " ").capitalize(), *(each[name] for each in facts)]
        for name in facts[0]
        if len({each[name] for each in facts}) > 1
    ]
    return Table(["Setting", *(record.name for record in records)], rows)


def submissions(entries: Sequence[Submission]) -> Table:
    rows = [
        [
            PurePath(each.file).name,
            each.run_name,
            f"{datetime.fromisoformat(each.created).astimezone():%Y-%m-%d %H:%M}",
            share(each.expected_accuracy),
            "" if each.leaderboard is None else percent(each.leaderboard, 3),
        ]
        for each in entries
    ]
    return Table(["File", "Run", "Written", "Expected", "Leaderboard"], rows)


def robustness(found: Robustness, names: Sequence[str]) -> Table:
    rows = [
        [CHANGES[first.change].title, CHANGES[first.change].text(first.amount)]
        + [share(each.accuracy) for each in (first, *others)]
        for first, *others in zip(*found.points, strict=True)
    ]
    return Table(["Change", "Amount", *names], rows)


def oddities(survey: Survey) -> dict[str, int]:
    return {
        "Blank images": len(survey.blank),
        "Repeats of an earlier image": survey.repeats,
        "Altered copies of an earlier image": survey.near_copies,
        "Copies whose labels differ": len(survey.conflicts),
    }


def groups(survey: Survey) -> Table:
    rows = [
        ["All" if group.digit is None else group.digit, len(group.rows), f"{group.median_ink:.1f}"]
        for group in survey.groups
    ]
    return Table(["Digit", "Rows", "Median ink"], rows)
