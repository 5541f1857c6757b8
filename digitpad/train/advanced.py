"""The settings behind a recipe, for those who want to change them."""

from functools import partial

from PySide6.QtCore import QLocale, QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QGridLayout,
    QLineEdit,
    QSizePolicy,
    QWidget,
)

from digitpad.state.preferences import Preferences
from digitpad.widgets.parts import GAP, Label, column
from engine.plans.settings import LIMITS, Settings, parse_widths

# Each setting's title, decimals, step and explanation.
FIELDS = {
    "epochs": ("Epochs", 0, 1, "Passes over the training rows."),
    "batch_size": ("Batch size", 0, 32, "Images in each step of learning."),
    "learning_rate": ("Learning rate", 6, 0.001, "How far a step moves the weights, at most."),
    "dropout": ("Dropout", 2, 0.05, "The share of the features hidden at random in training."),
    "augmentation": ("Augmentation", 2, 0.1, "How strongly images are turned, shifted and bent."),
    "validation": ("Validation share", 4, 0.05, "The share of the rows held out for scoring."),
    "seed": ("Seed", 0, 1, "Fixes the split, the first weights and the order of the rows."),
}
STYLES_TIP = "Also learn from generated digits in styles that MNIST lacks. It takes longer."


class _Number(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return (
            f"{value:.{self.decimals()}f}".rstrip("0").rstrip(".") if value % 1 else f"{value:.0f}"
        )


class Advanced(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._changed: dict[str, float] = {}
        self.numbers: dict[str, QDoubleSpinBox] = {}
        self._usual_widths = ""
        self.widths = QLineEdit()
        self.widths.editingFinished.connect(self.edited)
        editors: list[tuple[str, str, QWidget]] = []
        for name, (title, decimals, step, tip) in FIELDS.items():
            number = self.numbers[name] = _Number()
            number.setLocale(QLocale.c())  # the same spelling as on the command line
            number.setDecimals(decimals)
            number.setRange(*LIMITS[name])
            number.setSingleStep(step)
            number.valueChanged.connect(partial(self._change, name))
            editors.append((title, tip, number))
        self.styles = QCheckBox("Handwriting styles")
        self.styles.setToolTip(STYLES_TIP)
        self.styles.toggled.connect(self.edited)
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

    def chosen(self) -> dict[str, object]:
        """Return what the user has changed. Everything else follows the recipe and the table."""
        widths = {"widths": parse_widths(self.widths.text())} if self._widths_changed else {}
        return {**self._changed, **widths, "styles": self.styles.isChecked()}

    @property
    def changed(self) -> bool:
        return bool(self._changed) or self._widths_changed or self.styles.isChecked()

    def reset(self) -> None:
        self._changed = {}
        self.widths.setText(self._usual_widths)
        self.styles.setChecked(False)
        self.edited.emit()

    def save(self, preferences: Preferences) -> None:
        for name in self.numbers:
            preferences.set(f"advanced/{name}", str(self._changed.get(name, "")))
        preferences.set("advanced/widths", self.widths.text() * self._widths_changed)
        preferences.set("advanced/styles", "yes" * self.styles.isChecked())

    def restore(self, preferences: Preferences) -> None:
        for name, number in self.numbers.items():
            value, is_number = QLocale.c().toDouble(preferences.get(f"advanced/{name}"))
            if is_number:
                number.setValue(value)
                self._change(name, number.value())
        self.widths.setText(preferences.get("advanced/widths"))
        self.styles.setChecked(bool(preferences.get("advanced/styles")))

    def follow_recipe(self) -> None:
        """Forget the changes, except those that make runs comparable."""
        kept = self._changed.keys() & {"seed", "validation"}
        self._changed = {name: self._changed[name] for name in kept}
        self.widths.setText(self._usual_widths)

    def show_defaults(self, settings: Settings) -> None:
        for name in self.numbers.keys() - self._changed.keys():
            with QSignalBlocker(self.numbers[name]):
                self.numbers[name].setValue(getattr(settings, name))
        usual = ", ".join(map(str, settings.widths))
        if not self._widths_changed:
            self.widths.setText(usual)
        self._usual_widths = usual

    @property
    def _widths_changed(self) -> bool:
        return self.widths.text() != self._usual_widths

    def _change(self, name: str, value: float) -> None:
        self._changed[name] = value if self.numbers[name].decimals() else int(value)
        self.edited.emit()
