"""Small builders that keep spacing, styling and plain text the same everywhere."""

from collections.abc import Callable, Mapping
from html import escape
from typing import override

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from digitpad.widgets import theme

MARGIN = 16
GAP = 8
STRETCH = None
CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

ROOT = QModelIndex()

type Index = QModelIndex | QPersistentModelIndex
type Item = QWidget | QLayout | None


class Label(QLabel):
    """Never takes its text, which may be a user's, for HTML."""

    def __init__(self, text: str = "", kind: str = "", wrap: bool = False) -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)
        self.setWordWrap(wrap)


class ElidedLabel(Label):
    """Shortens a long text instead of widening the window."""

    def __init__(self, text: str = "", kind: str = "") -> None:
        super().__init__(text, kind)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._text = text

    @override
    def text(self) -> str:
        return self._text

    @override
    def setText(self, text: str) -> None:
        # Its size never depends on its text, and QLabel's own would lay the whole window out again.
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    @override
    def clear(self) -> None:
        self.setText("")

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class Tile(QWidget):
    """A figure, under its name and over a note."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.figure, self.note = ElidedLabel(kind="title"), ElidedLabel(kind="muted")
        self.setLayout(column(ElidedLabel(name, "muted"), self.figure, self.note, gap=0))

    def show_figure(self, figure: str, note: str) -> None:
        self.figure.setText(figure)
        self.note.setText(note)


def menu_text(text: str) -> str:
    return text.replace("&", "&&").replace("\t", " ")


def plain_tip(text: str) -> str:
    return f"<qt>{escape(text)}</qt>"


def row(*items: Item | tuple[Item, int], gap: int = GAP, margin: int = 0) -> QBoxLayout:
    """Lay items out side by side. An item may come with its stretch factor."""
    return _filled(QHBoxLayout(), items, gap, margin)


def column(*items: Item | tuple[Item, int], gap: int = GAP, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, gap, margin)


def _filled(
    layout: QBoxLayout, items: tuple[Item | tuple[Item, int], ...], gap: int, margin: int
) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for entry in items:
        item, stretch = entry if isinstance(entry, tuple) else (entry, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def form(fields: dict[str, QWidget | QLayout]) -> QLayout:
    grid = QGridLayout()
    grid.setSpacing(GAP)
    grid.setColumnStretch(1, 1)
    for place, (title, field) in enumerate(fields.items()):
        grid.addWidget(Label(title, "muted"), place, 0)
        grid.addLayout(row(field), place, 1)
    return grid


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class Card(QFrame):
    def __init__(self, layout: QLayout | None = None) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        if layout is not None:
            self.fill(layout)

    def fill(self, layout: QLayout) -> None:
        layout.setContentsMargins(MARGIN, MARGIN - 2, MARGIN, MARGIN - 2)
        self.setLayout(layout)


def command(
    owner: QObject,
    text: str,
    respond: Callable[[], object],
    keys: str | QKeySequence.StandardKey = "",
    icon: str = "",
) -> QAction:
    action = QAction(text, owner)
    action.triggered.connect(lambda: respond())
    action.setShortcut(QKeySequence(keys))
    if shortcut := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
        action.setToolTip(f"{action.iconText()} ({shortcut})")
    if icon:
        action.setIcon(theme.icon(icon))
        action.setIconVisibleInMenu(False)
    return action


def tool_button(action: QAction, with_text: bool = True, kind: str = "") -> QToolButton:
    result = QToolButton()
    result.setDefaultAction(action)
    result.setAccessibleName(action.iconText())
    result.setProperty("kind", kind)
    result.setIconSize(QSize(18, 18))
    if with_text:
        result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return result


def button(text: str, respond: Callable[[], object], kind: str = "") -> QPushButton:
    result = QPushButton(text)
    result.setProperty("kind", kind)
    result.setAutoDefault(False)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: respond())
    return result


def menu_button(text: str, fill: Callable[[QMenu], object]) -> QPushButton:
    """Return a button whose menu is filled afresh each time that it opens."""
    result = button(text, lambda: None, "menu")
    result.setMenu(menu := QMenu(result))
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    return result


def button_for(action: QAction, text: str, kind: str = "") -> QPushButton:
    """Return a button that triggers an action, and is enabled whenever that is."""
    result = button(text, action.trigger, kind)
    result.setToolTip(action.toolTip())
    result.setEnabled(action.isEnabled())
    action.enabledChanged.connect(result.setEnabled)
    return result


def choice(name: str, options: Mapping[str, object]) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for text, value in options.items():
        box.addItem(text, value)
    return box


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(inside := holder(layout))
    inside.setAutoFillBackground(False)
    return area
