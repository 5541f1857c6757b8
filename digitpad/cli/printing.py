"""Shows the jobs' events in a terminal, as tables or as JSON Lines."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import cast

from rich import box, progress, table
from rich.console import Console

from digitpad.text import sentences, tables, wording
from digitpad.text.reproduction import command_line
from digitpad.text.spreadsheet import Rows
from digitpad.text.tables import Table
from digitpad.text.wording import cell_text, counted, duration, pace
from digitpad_engine.analysis.answers import percent
from digitpad_engine.api.files import FileReading
from digitpad_engine.api.pages import Unreadable
from digitpad_engine.api.scoring import Evaluation, Submitted
from digitpad_engine.api.tables import OpenedTable
from digitpad_engine.api.training import Started, TrainingEvent
from digitpad_engine.progress import CurvePoint, Progress, TrainingProgress
from digitpad_engine.runs.run import Run
from digitpad_engine.runs.store import Listing

RECORD_KEYS = (
    *("name", "created", "origin", "parents", "refit_of", "device", "training_rows"),
    *("train_seconds", "stopped", "validation_accuracy", "validation_rows"),
)
LESSON_KEYS = ("name", "styles", "rows", "held_out", "right_before", "right_after")


def harmless(text: str) -> str:
    """Names come from users and files, and must not steer the terminal."""
    return re.sub(r"[\0-\t\v-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)


class Printer:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self.out, self.err = (
            Console(stderr=stderr, markup=False, emoji=False, highlight=False)
            for stderr in (False, True)
        )

    def table(self, events: Iterable[Progress | OpenedTable]) -> None:
        opened = self.outcome("Reading", events)
        summary, survey = opened.table.summary, opened.survey
        data = asdict(summary) | {
            "labelled": summary.labelled,
            "blank": len(survey.blank),
            "duplicates": survey.repeats,
            "near_copies": survey.near_copies,
            "conflicting_duplicates": len(survey.conflicts),
            "median_ink": {group.digit: group.median_ink for group in survey.groups},
        }
        kind = "labelled" if summary.labelled else "with no labels"
        lines = [f"{summary.name}: {counted(summary.rows, 'row')}, {kind}"]
        lines += [f"{title}: {count:,}" for title, count in tables.oddities(survey).items()]
        self.say(data, *lines, *sentences.remarks(summary), f"Fingerprint: {summary.fingerprint}")
        self.grid(tables.groups(survey))

    def training(self, events: Iterable[Progress | TrainingEvent]) -> None:
        task = (bar := self._bar()).add_task("", total=1)
        try:
            for event in events:
                match event:
                    case Started(fold=0):
                        text = f"Training {event.name} on {event.data.name}, using {event.device}"
                        remarks = sentences.remarks(event.data)
                        facts = {
                            "name": event.name,
                            "data": event.data.name,
                            "notes": remarks,
                            "device": event.device,
                        }
                        settings = asdict(event.plan.settings)
                        self.say(
                            {"event": "started", **facts, "settings": settings}, text, *remarks
                        )
                        bar.start()
                    case TrainingProgress():
                        bar.update(task, completed=event.fraction, description=pace(event))
                    case CurvePoint():
                        self.say({"event": "point", **asdict(event)})
                    case Run():
                        bar.stop()
                        self.saved(event)
        finally:
            bar.stop()

    def saved(self, run: Run) -> None:
        record, found = run.record, run.diagnosis()
        verb = "Stopped after" if record.stopped else "Trained in" if record.plan else "Made in"
        score = (
            "" if record.validation_accuracy is None else f" Validation accuracy: {record.score}."
        )
        advice = [sentences.diagnosis(found)] if found else []
        learnt = [sentences.lesson(record.lesson)] if record.lesson else []
        data = {"finding": found and found.finding, "diagnosis": " ".join(advice)}
        self.say(
            {"event": "saved", **_described(run), **data},
            *advice,
            *learnt,
            *record.caveats,
            f"{verb} {duration(record.train_seconds)}.{score} Run: {run.id}",
        )

    def runs(self, listing: Listing) -> None:
        rows = []
        for run in listing.runs:
            self.say(_described(run))
            record = run.record
            name = record.name + (" (stopped)" if record.stopped else "")
            rows.append([run.id, name, record.data.name, record.score])
        self.grid(Table(["Run", "Name", "Data", "Validation"], rows))
        self.problems(listing.problems)

    def problems(self, messages: Iterable[str]) -> None:
        for problem in messages:
            self.err.print(harmless(problem), soft_wrap=True)

    def evaluation(self, events: Iterable[Progress | Evaluation]) -> None:
        evaluation = self.outcome("Scoring", events)
        predictions, scores = evaluation.predictions, evaluation.scores
        data = {
            "rows": len(predictions.labels),
            "seen_rows": evaluation.seen_rows,
            "notes": evaluation.notes,
            "accuracy": None,
        }
        if scores is None:
            self.say(data, sentences.scope(evaluation))
            return
        suspects = [predictions.example(place).row for place in predictions.likely_wrong_labels()]
        confusion = predictions.confusion.tolist()
        self.say(
            {**data, **asdict(scores), "confusion": confusion, "likely_wrong_labels": suspects},
            sentences.scope(evaluation),
            f"Accuracy {percent(scores.accuracy)} (95% interval {wording.span(scores.interval)})",
            f"Loss {scores.loss:.4f}, Cohen's kappa {wording.kappa(scores)}",
            f"Rows whose labels are likeliest to be wrong: {', '.join(map(str, suspects[:10]))}",
        )
        self.grid(tables.digit_scores(scores))
        self.grid(tables.confusion([[count or "." for count in row] for row in confusion]))
        self.grid(tables.confused_pairs(scores))

    def submitted(self, events: Iterable[Progress | Submitted]) -> None:
        submitted = self.outcome("Exporting", events)
        unsure = [example.row for example in submitted.least_certain]
        expected = submitted.expectation
        data = {
            "expected_accuracy": getattr(expected, "accuracy", None),
            "expected_interval": getattr(expected, "interval", None),
            "withheld": getattr(expected, "reason", None),
            "notes": submitted.notes,
            "file": str(submitted.file),
            "rows": submitted.rows,
            "seen_rows": submitted.seen_rows,
        }
        self.say(
            {**data, "digit_counts": submitted.digit_counts, "least_certain": unsure},
            f"Wrote {counted(submitted.rows, 'row')} to {submitted.file}",
            sentences.expectation(submitted),
            f"Least certain rows: {', '.join(map(str, unsure[:10]))}",
        )
        self.grid(Table(["Read as", *"0123456789"], [["Rows", *submitted.digit_counts]]))

    def readings(
        self, events: Iterable[Progress | FileReading | Unreadable]
    ) -> tuple[list[tuple[str, Rows]], bool]:
        """Return each page's name and rows, and whether any file failed."""
        pages: list[tuple[str, Rows]] = []
        failed = False
        for event in events:
            if isinstance(event, FileReading):
                self._reading(event)
                pages.append((event.page.name, event.writing.rows))
            elif isinstance(event, Unreadable):
                failed = True
                self.say({"file": str(event.page.source), "error": event.error})
                self.err.print(harmless(event.error), soft_wrap=True)
        return pages, failed

    def _reading(self, reading: FileReading) -> None:
        page, writing = reading.page, reading.writing
        data = {
            "file": str(page.source),
            "page": page.index + 1,
            "label": reading.label,
            "text": writing.text,
            "rows": writing.rows,
            "doubtful": writing.doubtful,
            "tables": [
                {
                    "box": found.box,
                    "cells": [
                        [
                            {"text": cell.text, "box": cell.box, "doubtful": cell.doubtful}
                            for cell in row
                        ]
                        for row in found.cells
                    ],
                }
                for found in writing.tables
            ],
            "numbers": [
                {
                    "text": each.text,
                    "box": each.box,
                    "confidence": each.confidence,
                    "doubtful": each.doubtful,
                }
                for each in writing.numbers
            ],
            "digits": [
                {
                    "digit": each.value,
                    "probabilities": each.probabilities.tolist(),
                    "box": each.box,
                    "doubtful": each.doubtful,
                }
                for each in writing.digits
            ],
        }
        rows = [
            [f"{cell.text}?" if cell.doubtful else cell.text for cell in row]
            for row in writing.cells
        ]
        width = max((len(cell) for row in rows for cell in row), default=0)
        lines = ["  ".join(cell.rjust(width) for cell in row) for row in rows] or ["no numbers"]
        self.say(data, (":\n" if len(lines) > 1 else ": ").join((page.name, "\n".join(lines))))

    def outcome[Result](self, doing: str, events: Iterable[Progress | Result]) -> Result:
        with self._bar() as bar:
            task = bar.add_task(doing, total=1)
            for event in events:
                if isinstance(event, Progress):
                    bar.update(task, completed=event.fraction)
        return cast(Result, event)

    def _bar(self) -> progress.Progress:
        columns = (progress.BarColumn(24), progress.TextColumn("{task.description}"))
        shown = not self.as_json and self.err.is_terminal
        return progress.Progress(*columns, console=self.err, transient=True, disable=not shown)

    def say(self, data: Mapping[str, object], *lines: str) -> None:
        if self.as_json:
            print(json.dumps(data), flush=True)
        elif lines:
            self.out.print(harmless("\n".join(lines)), soft_wrap=True)

    def grid(self, content: Table) -> None:
        if self.as_json or not content.rows:
            return
        grid = table.Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for heading in content.headings:
            grid.add_column(heading, overflow="fold", no_wrap=heading == "Run")
        for row in content.rows:
            grid.add_row(*(harmless(cell_text(cell)) for cell in row))
        self.out.print(grid)


def _described(run: Run) -> dict[str, object]:
    record = run.record
    return {
        "run": run.id,
        "folder": str(run.folder),
        "builtin": run.builtin,
        **{name: getattr(record, name) for name in RECORD_KEYS},
        "settings": asdict(record.plan.settings) if record.plan else None,
        "lesson": record.lesson and {name: getattr(record.lesson, name) for name in LESSON_KEYS},
        "data": asdict(record.data),
        "notes": record.caveats,
        "command": command_line(run),
    }
