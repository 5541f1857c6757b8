"""Phrases that the window and the command line share."""

from engine.progress import Progress

TABLE_FILTER = "Digit tables (*.csv *.tsv *.txt *.zip *.gz *ubyte);;All files (*)"


def duration(seconds: float) -> str:
    if seconds < 9.95:
        return f"{seconds:.1f} s"
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6_000 else f"{seconds / 3_600:.1f} h"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def pace(progress: Progress) -> str:
    return (
        f"Epoch {progress.epoch} of {progress.epochs} · "
        f"{round(progress.images_per_second, -1):,.0f} images/s · "
        f"{duration(progress.seconds_left)} left"
    )
