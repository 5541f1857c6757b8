"""Phrases that the window and the command line share."""

from engine.progress import Progress


def duration(seconds: float) -> str:
    if seconds < 9.95:
        return f"{seconds:.1f} s"
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6_000 else f"{seconds / 3_600:.1f} h"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def cell_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def pace(progress: Progress) -> str:
    return (
        f"Epoch {progress.epoch} of {progress.epochs} · "
        f"{round(progress.images_per_second, -1):,.0f} images/s · "
        f"{duration(progress.seconds_left)} left"
    )
