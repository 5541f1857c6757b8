"""Shows the jobs' events in a terminal, as tables or as JSON Lines."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from rich import box, progress
from rich.console import Console
from rich.table import Table

from digitpad.wording import counted, duration, pace
from engine.analysis.answers import Answer, percent
from engine.data.table import TableSummary
from engine.jobs.reading import FileReading
from engine.jobs.scoring import Evaluation, Submitted
from engine.jobs.training import Event, Started
from engine.progress import CurvePoint, Progress
from engine.runs.run import Run
from engine.runs.store import Listing


class Printer:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        # Names come from users, so nothing in them is taken for markup.
        self.out, self.err = (
            Console(stderr=stderr, markup=False, emoji=False, highlight=False)
            for stderr in (False, True)
        )

    def table(self, summary: TableSummary) -> None:
        kind = "labelled" if summary.labelled else "with no labels"
        text = f"{summary.name}: {counted(summary.rows, 'row')}, {kind}"
        data = asdict(summary) | {"labelled": summary.labelled}
        self._say(data, f"{text}\nFingerprint: {summary.fingerprint}")
        if summary.label_counts:
            counts = [[digit, f"{count:,}"] for digit, count in enumerate(summary.label_counts)]
            self._grid(["Digit", "Rows"], counts)

    def training(self, events: Iterable[Event]) -> None:
        columns = (progress.BarColumn(24), progress.TextColumn("{task.description}"))
        shown = not self.as_json and self.err.is_terminal
        bar = progress.Progress(*columns, console=self.err, transient=True, disable=not shown)
        task = bar.add_task("", total=1)
        try:
            for event in events:
                match event:
                    case Started():
                        text = f"Training {event.name} on {event.data}, using {event.device}"
                        self._say({"event": "started", **asdict(event)}, text)
                        bar.start()
                    case Progress():
                        bar.update(task, completed=event.fraction, description=pace(event))
                    case CurvePoint():
                        self._say({"event": "point", **asdict(event)})
                    case Run():
                        bar.stop()
                        self._say({"event": "saved", **_described(event)}, _saved(event))
        finally:
            bar.stop()

    def runs(self, listing: Listing) -> None:
        rows = []
        for run in listing.runs:
            self._say(_described(run))
            record = run.record
            name = record.name + (" (stopped)" if record.stopped else "")
            rows.append([run.id, name, record.data.name, record.score])
        self._grid(["Run", "Name", "Data", "Validation"], rows)
        for problem in listing.problems:
            self.err.print(problem, soft_wrap=True)

    def evaluation(self, evaluation: Evaluation) -> None:
        predictions, seen = evaluation.predictions, evaluation.seen_rows
        rows, accuracy = len(predictions.labels), predictions.accuracy
        if accuracy is None:
            text = f"No score: the run trained on all {counted(seen, 'row')} of {evaluation.data}."
        else:
            text = f"Accuracy {percent(accuracy)} on {counted(rows, 'row')} of {evaluation.data}."
            text += f" Left out: {counted(seen, 'row')} that the run trained on." if seen else ""
        confusion = predictions.confusion().tolist()
        data = {"rows": rows, "seen_rows": seen, "accuracy": accuracy, "confusion": confusion}
        self._say(data, text)
        if rows:
            counts = [
                [true, *(count or "." for count in row)] for true, row in enumerate(confusion)
            ]
            self._grid(["True \\ read as", *"0123456789"], counts)

    def submitted(self, submitted: Submitted) -> None:
        text = f"Wrote {counted(submitted.rows, 'row')} to {submitted.file}"
        self._say(asdict(submitted) | {"file": str(submitted.file)}, text)

    def readings(self, readings: Iterable[FileReading]) -> None:
        rows = []
        for each in readings:
            digits, text, confidence = [], "", ""
            if found := each.reading.digit:
                (probabilities,) = each.reading.opinions
                answer = Answer.of(probabilities)
                text, confidence = str(answer.digit), percent(answer.confidence, 1)
                digits.append(
                    {
                        "digit": answer.digit,
                        "probabilities": probabilities.tolist(),
                        "box": found.box,
                    }
                )
            self._say({"file": str(each.file), "label": each.label, "text": text, "digits": digits})
            rows.append(
                [each.file.name, text, confidence, "" if each.label is None else each.label]
            )
        self._grid(["File", "Read as", "Confidence", "Label"], rows)

    def _say(self, data: dict[str, object], text: str = "") -> None:
        if self.as_json:
            print(json.dumps(data), flush=True)
        elif text:
            self.out.print(text, soft_wrap=True)

    def _grid(self, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        if self.as_json:
            return
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for heading in headings:
            table.add_column(heading, overflow="fold", no_wrap=heading == "Run")
        for row in rows:
            table.add_row(*map(str, row))
        self.out.print(table)


def _described(run: Run) -> dict[str, object]:
    record = asdict(run.record)
    del record["architecture"]
    return {"run": run.id, "folder": str(run.folder), "builtin": run.builtin, **record}


def _saved(run: Run) -> str:
    record = run.record
    verb = "Stopped after" if record.stopped else "Trained in"
    score = "" if record.validation_accuracy is None else f" Validation accuracy: {record.score}."
    return f"{verb} {duration(record.train_seconds)}.{score} Run: {run.id}"
