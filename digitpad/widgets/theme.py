"""Colours and the style sheet, in light and dark."""

from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from string import Template

from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor, QFont, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from digitpad_engine.files import ASSETS
from digitpad_engine.plans.settings import Model

ICONS = ASSETS / "icons"
PAPER = "#11151d"  # digits are light on dark in both themes, as in MNIST
USUAL_WIDTH = "usualWidth"
SIZES = {"title": 19, "figure": 25, "field": 20}  # pixels, at the usual size of text


@dataclass(frozen=True)
class Theme:
    window: str
    card: str
    fill: str  # tracks, hovers and selections
    line: str
    text: str
    muted: str
    cnn: str  # blue and orange stay apart in every kind of colour blindness
    mlp: str
    bad: str
    bad_fill: str
    good: str

    def of(self, model: Model) -> QColor:
        return QColor(self.cnn if model == "cnn" else self.mlp)


LIGHT = Theme(
    window="#f2f4f7",
    card="#ffffff",
    fill="#eceff4",
    line="#d9dee6",
    text="#171c26",
    muted="#626c7d",
    cnn="#2563eb",
    mlp="#d9730d",
    bad="#c8323f",
    bad_fill="#fdeced",
    good="#17907a",
)
DARK = Theme(
    window="#15181e",
    card="#1f232b",
    fill="#2c313c",
    line="#383e4b",
    text="#e9ecf2",
    muted="#9aa3b4",
    cnn="#5b9bff",
    mlp="#f5a144",
    bad="#ff7b84",
    bad_fill="#3d2429",
    good="#35b79e",
)


def current() -> Theme:
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def faded(colour: str | QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(ICONS / f"{name}.svg"))


def fix_width(widget: QWidget, width: int) -> None:
    """Give a widget a width that grows with the text, less its margins."""
    widget.setProperty(USUAL_WIDTH, width)
    scale = QGuiApplication.font().pointSizeF() / _usual_font().pointSizeF()
    widget.setFixedWidth(round(width * scale**0.8))


@cache
def _usual_font() -> QFont:
    return QGuiApplication.font()


@lru_cache(maxsize=1)  # restyling every widget is slow, and needless if nothing has changed
def apply(theme: Theme, scale: float = 1.0) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    (font := QFont(_usual_font())).setPointSizeF(font.pointSizeF() * scale)
    application.setFont(font)
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.card), QColor(theme.window))
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.card, (role.Base, role.ToolTipBase, role.HighlightedText)),
        (theme.cnn, (role.Highlight, role.Link, role.Accent)),
        (theme.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(theme.muted, 0.7))
    application.setPalette(palette)
    sheet = Template((ASSETS / "style.qss").read_text(encoding="utf-8"))
    sizes = {name: f"{round(size * scale)}px" for name, size in SIZES.items()}
    application.setStyleSheet(sheet.substitute(asdict(theme) | sizes, icons=ICONS.as_posix()))
    for widget in application.allWidgets():
        # Under a style sheet, a widget takes the new font but keeps the size that the old one gave.
        application.sendEvent(widget, QEvent(QEvent.Type.FontChange))
        if width := widget.property(USUAL_WIDTH):
            fix_width(widget, width)
