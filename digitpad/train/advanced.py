"""The settings behind a recipe, for those who want to change them."""

from functools import partial
from typing import override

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
from digitpad.widgets.parts import GAP, STRETCH, Card, Label, button, column, row
from digitpad_engine.plans.settings import LIMITS, MAX_SEEDS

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
    "folds": (
        "Folds",
        0,
        1,
        "With more than 1, each row is held out once, and the folds averaged.",
    ),
    "rows": ("Use only this many rows", 0, 100, "Few rows show overfitting."),
    "seeds": ("Seeds", 0, 1, "Trains this many runs, one after another, counting the seed up."),
}
STYLES_TIP = "Also learn from generated digits in styles that MNIST lacks. It takes longer."


class _Number(QDoubleSpinBox):
    @override
    def textFromValue(self, value: float) -> str:
        return (
            f"{value:.{self.decimals()}f}".rstrip("0").rstrip(".") if value % 1 else f"{value:.0f}"
        )


class Advanced(Card):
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
            number.setRange(*LIMITS.get(name, (1, MAX_SEEDS)))
            number.setSingleStep(step)
            number.valueChanged.connect(
                choices.set_seeds if name == "seeds" else partial(choices.set_number, name)
            )
            editors.append((title, tip, number))
        self.numbers["rows"].setSpecialValueText("All")
        self.numbers["folds"].setSpecialValueText("None")
        self.styles = QCheckBox("Handwriting styles")
        self.styles.setToolTip(STYLES_TIP)
        self.styles.toggled.connect(choices.set_styles)
        editors.insert(3, ("Layer widths", "Filters or units in each layer.", self.widths))
        self.fill(grid := QGridLayout())
        grid.setHorizontalSpacing(GAP)
        grid.setVerticalSpacing(GAP)
        for place, (title, tip, editor) in enumerate(editors):
            editor.setAccessibleName(title)
            editor.setToolTip(tip)
            editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            grid.addLayout(column(Label(title, "muted"), editor, gap=1), *divmod(place, 3))
            grid.setColumnStretch(place % 3, 1)
            grid.setColumnMinimumWidth(place % 3, 150)
        self.reset = button("Reset to the recipe", choices.reset)
        grid.addLayout(row(self.styles, STRETCH, self.reset), grid.rowCount(), 0, 1, 3)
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
            value = choices.numbers.get(name, getattr(usual, name, choices.seeds))
            if value != number.value():
                with QSignalBlocker(number):
                    number.setValue(value)
        self.numbers["validation"].setEnabled(self.numbers["folds"].value() == 1)
        self.reset.setEnabled(choices.customised)
        widths = choices.widths or self._usual_widths()
        with QSignalBlocker(self.widths), QSignalBlocker(self.styles):
            if widths.strip() != self.widths.text().strip():
                self.widths.setText(widths)
            self.styles.setChecked(choices.styles)
