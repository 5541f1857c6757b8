"""What a run's curves say about its settings."""

from dataclasses import dataclass
from itertools import pairwise
from math import sqrt
from typing import Literal

from digitpad_engine.data.table import TableSummary
from digitpad_engine.plans.plan import Plan
from digitpad_engine.plans.recipes import Choices
from digitpad_engine.plans.settings import Settings
from digitpad_engine.progress import CurvePoint

type Finding = Literal["nothing learnt", "rate too high", "overfitting", "still improving", "fine"]


@dataclass(frozen=True)
class Diagnosis:
    finding: Finding
    point: CurvePoint  # the last
    setting: str = ""  # to change
    value: object = None  # to try


def diagnose(
    plan: Plan, data: TableSummary, history: list[CurvePoint], rows: int, cuda: bool = False
) -> Diagnosis:
    """`rows` is the number of validation rows."""
    last, settings = history[-1], plan.settings
    usual = (
        Choices(settings.model, settings.recipe, {"rows": settings.rows}).plan(data, cuda).settings
    )
    counts = [count for count in data.label_counts or () if count]
    # Always answering the commonest digit is the score to beat.
    guess = 1 / len(counts) if plan.method.balance else max(counts) / data.rows
    accuracy = last.training_accuracy
    if rows >= 30 and not plan.method.balance:
        accuracy = max(point.validation_accuracy or 0 for point in history)
        accuracy = accuracy if plan.method.keep_best_epoch else last.validation_accuracy or 0
    if len(counts) > 1 and accuracy < guess + 0.12 * (1 - guess):
        return Diagnosis("nothing learnt", last, *_likely_cause(plan, usual, last.epoch))
    losses = [at.validation_loss if rows else at.training_loss for at in history]
    known = [loss for loss in losses if loss is not None]
    late = known[len(known) // 2 :]
    # Either the loss jumps about, or a rate far above the recipe's has left it high.
    jumpy = any(after > 1.5 * before + 0.1 for before, after in pairwise(late))
    hasty = settings.learning_rate >= 8 * usual.learning_rate and last.training_accuracy < 0.95
    if hasty or (jumpy and last.training_accuracy < 0.97):
        return Diagnosis(
            "rate too high",
            last,
            "learning_rate",
            min(usual.learning_rate, settings.learning_rate / 3),
        )
    if last.validation_accuracy is not None:
        errors = 1 - last.validation_accuracy
        gap, chance = last.training_accuracy - last.validation_accuracy, sqrt(errors / rows)
        if gap > max(0.01, 2 * chance, errors / 2):
            return Diagnosis(
                "overfitting",
                last,
                "augmentation",
                round(min(3, max(1, settings.augmentation + 0.5)), 2),
            )
    # A decaying rate always ends on a falling loss, so the run must also have been short.
    short = plan.method.schedule == "constant" or last.epoch < max(2, usual.epochs / 2)
    if short and known[-1] < 0.95 * known[(len(known) - 1) // 2]:
        return Diagnosis("still improving", last, "epochs", max(3, 2 * settings.epochs))
    return Diagnosis("fine", last)


def _likely_cause(plan: Plan, usual: Settings, epochs_done: float) -> tuple[str, object]:
    """Return the setting that is furthest from the recipe's, with the recipe's value."""
    settings = plan.settings
    factors = {
        "learning_rate": max(ratio := settings.learning_rate / usual.learning_rate, 1 / ratio),
        "widths": min(usual.widths)
        / min(settings.widths)
        * max(1, len(settings.widths) - len(usual.widths)),
        "dropout": (1 - usual.dropout) / (1 - settings.dropout),
        "augmentation": (1 + settings.augmentation) / (1 + usual.augmentation),
        "batch_size": sqrt(settings.batch_size / usual.batch_size),
        "epochs": sqrt(usual.epochs / max(epochs_done, 1e-3)),
    }
    setting = max(factors, key=factors.__getitem__)
    return (setting, getattr(usual, setting)) if factors[setting] > 1.5 else ("", None)
