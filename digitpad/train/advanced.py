"""The settings behind a recipe, for those who want to change them."""

from functools import partial

from PySide6.QtCore import QLocale, QSignalBlocker
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QGridLayout,
    QLineEdit,
    QSizePolicy,
    QWidget,
)

from digitpad.state.choices import TrainingChoices
from digitpad.widgets.parts import GAP, Label, column
from engine.plans.settings import LIMITS

# Each setting's title, decimals, step and explanation.
FIELDS = {
    "epochs": ("Epochs", 0, 1, "Passes over the training rows."),
    "batch_size": ("Batch size", 0, 32, "Images in each step of learning."),
    "learning_rate": ("Learning rate", 6, 0.001, "How far a step moves the weights, at most."),
    "dropout": ("Dropout", 2, 0.05, "The share of the features hidden at random in training."),
    "augmentation": ("Augmentation", 2, 0.1, "How strongly images are turned, shifted and bent."),
    "validation": ("Validation share", 4, 0.05, "The share of the rows held out for scoring."),
    "seed": ("Seed", 0, 1, "Fixes the first weights and the order of the rows."),
    "split_seed": ("Split seed", 0, 1, "Fixes which rows are held out."),
}
STYLES_TIP = "Also learn from generated digits in styles that MNIST lacks. It takes longer."


class _Number(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return (
            f"{value:.{self.decimals()}f}".rstrip("0").rstrip(".") if value % 1 else f"{value:.0f}"
        )


class Advanced(QWidget):
    def __init__(self, choices: TrainingChoices) -> None:
        super().__init__()
        self._choices = choices
        self.numbers: dict[str, QDoubleSpinBox] = {}
        self.widths = QLineEdit()
        self.widths.textChanged.connect(self._type_widths)
        editors: list[tuple[str, str, QWidget]] = []
        for name, (title, decimals, step, tip) in FIELDS.items():
            number = self.numbers[name] = _Number()
            number.setLocale(QLocale.c())  # the same spelling as on the command line
            number.setDecimals(decimals)
            number.setRange(*LIMITS[name])
            number.setSingleStep(step)
            number.valueChanged.connect(partial(choices.set_number, name))
            editors.append((title, tip, number))
        self.styles = QCheckBox("Handwriting styles")
        self.styles.setToolTip(STYLES_TIP)
        self.styles.toggled.connect(choices.set_styles)
        editors.insert(3, ("Layer widths", "Filters or units in each layer.", self.widths))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(GAP)
        grid.setVerticalSpacing(4)
        for place, (title, tip, editor) in enumerate(editors):
            editor.setAccessibleName(title)
            editor.setToolTip(tip)
            editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            grid.addLayout(column(Label(title, "muted"), editor, gap=1), *divmod(place, 2))
        grid.addWidget(self.styles, grid.rowCount(), 0, 1, 2)
        choices.changed.connect(self._show)
        self._show()

    def _usual_widths(self) -> str:
        return ", ".join(map(str, self._choices.usual().widths))

    def _type_widths(self, text: str) -> None:
        self._choices.set_widths("" if text == self._usual_widths() else text or " ")

    def _show(self) -> None:
        choices, usual = self._choices, self._choices.usual()
        for name, number in self.numbers.items():
            # Setting the same value again would undo what is half typed.
            if (value := choices.numbers.get(name, getattr(usual, name))) != number.value():
                with QSignalBlocker(number):
                    number.setValue(value)
        widths = choices.widths or self._usual_widths()
        with QSignalBlocker(self.widths), QSignalBlocker(self.styles):
            if widths.strip() != self.widths.text().strip():
                self.widths.setText(widths)
            self.styles.setChecked(choices.styles)
