"""A run's figures."""

from PySide6.QtWidgets import QWidget

from digitpad.text import tables, wording
from digitpad.widgets.parts import MARGIN, Tile, column, row, scrolling
from digitpad.widgets.table import TablePanel
from digitpad_engine.analysis.answers import percent
from digitpad_engine.analysis.scores import Scores
from digitpad_engine.progress import CurvePoint

LOSS_TIP = "Loss also weighs how sure the model was, so it can fall while accuracy stands still."
DIGITS_TIP = (
    "Precision: of the images read as 7, the share that are.\n"
    "Recall: of the real 7s, the share found. F1 balances the two."
)


class ScoresView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.accuracy, self.loss = Tile("Accuracy"), Tile("Loss")
        self.kappa, self.training = Tile("Cohen's kappa"), Tile("Training accuracy")
        self.digits, self.pairs = TablePanel("Each digit"), TablePanel("Most confused")
        self.digits.view.setMinimumHeight(11 * (self.fontMetrics().height() + 5) + 4)
        tiles = row((self.accuracy, 4), (self.loss, 3), (self.kappa, 3), (self.training, 3))
        tables = row((self.digits, 2), (self.pairs, 1), gap=2 * MARGIN)
        self.loss.setToolTip(LOSS_TIP)
        self.digits.setToolTip(DIGITS_TIP)
        self.setLayout(column(scrolling(column(tiles, (tables, 1), gap=MARGIN))))

    def show_scores(self, scores: Scores, point: CurvePoint | None) -> None:
        interval = f"95% interval {wording.span(scores.interval)}"
        self.accuracy.show_figure(percent(scores.accuracy), interval)
        self.loss.show_figure(f"{scores.loss:.4f}", "cross-entropy")
        self.kappa.show_figure(wording.kappa(scores), "0 is guessing, 1 is perfect")
        loss = f"training loss {point.training_loss:.4f}" if point else ""
        self.training.show_figure(wording.share(point.training_accuracy if point else None), loss)
        self.digits.show_table(tables.digit_scores(scores))
        self.pairs.show_table(tables.confused_pairs(scores))
