"""Turns the outcomes of a training's folds into a run's record and contents."""

from dataclasses import astuple, dataclass, replace
from time import perf_counter

import numpy as np

from digitpad_engine.analysis.expectation import Evidence
from digitpad_engine.analysis.predictions import Predictions
from digitpad_engine.arrays import Rows, Weights
from digitpad_engine.data.table import Copies, DigitTable
from digitpad_engine.nets.training import Moment, Outcome
from digitpad_engine.plans.parts import Part, joined
from digitpad_engine.plans.plan import Plan
from digitpad_engine.progress import CurvePoint
from digitpad_engine.runs.record import Record, now
from digitpad_engine.runs.run import Contents, Run
from digitpad_engine.runs.seen import part_from


@dataclass(frozen=True, eq=False)
class _Fold:
    trained: Rows
    held_out: Rows
    outcome: Outcome


class Recorder:
    def __init__(
        self, name: str, table: DigitTable, plan: Plan, parent: Run | None, device: str, cuda: bool
    ) -> None:
        self._table, self._plan, self._parent, self._start = table, plan, parent, perf_counter()
        self._folds: list[_Fold] = []
        self._snapshots: dict[float, Weights] = {}
        self.beginning = Record(
            name=name,
            created=now(),
            origin="refitted" if parent else "trained",
            parents=(parent.id,) if parent else (),
            model=plan.settings.model,
            networks=(plan.architecture,),
            plan=plan,
            source=table.source,
            data=table.summary,
            seen=(),
            device=device,
            device_kind="cuda" if cuda else "cpu",
            training_rows=0,
            train_seconds=0,
            stopped=False,
            validation_accuracy=None,
            validation_rows=0,
            knows_styles=plan.settings.styles,
        )

    def keep_snapshot(self, moment: Moment) -> None:
        # A batch norm's variances may be beyond half precision, and are few.
        self._snapshots[moment.epoch] = {
            name: np.clip(array, -6e4, 6e4).astype(np.float16) if array.ndim > 1 else array
            for name, array in moment.weights.items()
        }

    def note(self, fold: int, trained: Rows, held_out: Rows, outcome: Outcome) -> None:
        self._folds[fold:] = [_Fold(trained, held_out, outcome)]

    def described(self, copies: Copies, final: bool) -> tuple[Record, Contents]:
        table, parent, folds = self._table, self._parent, self._folds
        stopped = folds[-1].outcome.stopped or len(folds) < self._plan.settings.folds
        if folds[-1].outcome.stopped:  # half a fold would only drag the finished ones down
            folds = folds[:-1] or folds
        outcomes = [fold.outcome for fold in folds]
        held_out = np.concatenate([fold.held_out for fold in folds])
        answers = np.concatenate([each.validation_probabilities for each in outcomes])
        answers, held_out = answers[np.argsort(held_out)], np.sort(held_out)
        labels = table.labels_for("scoring")[held_out]
        validation = Predictions(
            table.summary.name, table.images[held_out], labels, held_out, answers
        )
        accuracy, rows = validation.accuracy, len(held_out)
        independent = len(np.unique(copies.groups[held_out]))
        evidence = Evidence.of(validation, independent) if rows else None
        # A refit earns its parent's score only by a whole training on much the same rows.
        if parent and not stopped and not parent.record.is_from_few_rows:
            evidence, rows = parent.record.evidence, parent.record.validation_rows
            accuracy = parent.record.validation_accuracy
        trained = np.unique(np.concatenate([fold.trained for fold in folds]))
        seen = part_from(table, trained, copies.sketches)
        snapshots = self._snapshots if final else {}
        paused = sum(fold.outcome.paused_seconds for fold in self._folds)
        record = replace(
            self.beginning,
            created=now(),
            networks=self.beginning.networks * len(folds),
            seen=(seen.table,),
            training_rows=len(trained),
            train_seconds=perf_counter() - self._start - paused,
            stopped=stopped,
            validation_accuracy=accuracy,
            validation_rows=rows,
            evidence=evidence,
            snapshots=tuple(snapshots),
        )
        weights = joined([Part(self._plan.architecture, each.weights) for each in outcomes])
        history = _mean([each.history for each in outcomes])
        return record, Contents(
            weights, history, validation, seen.hashes, seen.sketches, list(snapshots.values())
        )


def _mean(histories: list[list[CurvePoint]]) -> list[CurvePoint]:
    if len(histories) == 1:
        return histories[0]
    length = min(map(len, histories))
    means = np.mean([list(map(astuple, each[-length:])) for each in histories], axis=0)
    return [CurvePoint(*figures) for figures in means.tolist()]
