"""Phrases that the window and the command line share."""

from collections.abc import Sequence

from digitpad_engine.analysis.answers import percent
from digitpad_engine.analysis.scores import Scores
from digitpad_engine.progress import TrainingProgress


def share(value: float | None) -> str:
    return "–" if value is None else percent(value)


def span(interval: tuple[float, float]) -> str:
    return " to ".join(map(percent, interval))


def kappa(scores: Scores) -> str:
    return "–" if scores.kappa is None else f"{scores.kappa:.4f}"


def duration(seconds: float) -> str:
    if seconds < 9.95:
        return f"{seconds:.1f} s"
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6_000 else f"{seconds / 3_600:.1f} h"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def cell_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def pace(progress: TrainingProgress) -> str:
    return (
        f"Epoch {progress.epoch} of {progress.epochs} · "
        f"{round(progress.images_per_second, -1):,.0f} images/s · "
        f"{duration(progress.seconds_left)} left"
    )
