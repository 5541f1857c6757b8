"""Containers that show one view at a time."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QTabWidget, QWidget

from digitpad.widgets.notice import Remedy
from digitpad.widgets.parts import CENTRE, MARGIN, STRETCH, Label, button, column, holder, row


def tab_widget(views: dict[str, QWidget]) -> QTabWidget:
    tabs = QTabWidget()
    tabs.tabBar().setAccessibleName("Views")
    for title, view in views.items():
        page = holder(column(view))
        page.setContentsMargins(0, 10, 0, 0)
        tabs.addTab(page, title)
    return tabs


class Switch(QStackedWidget):
    """Views under a line of small buttons, for where tabs are nested too deep."""

    def __init__(self, views: dict[str, QWidget]) -> None:
        super().__init__()
        self.group = QButtonGroup(self)
        for place, (title, view) in enumerate(views.items()):
            self.addWidget(view)
            option = button(title, partial(self.setCurrentWidget, view), "switch")
            option.setCheckable(True)
            option.setChecked(place == 0)
            self.group.addButton(option, place)
        self.buttons = row(*self.group.buttons(), gap=2)


class Placeholder(QStackedWidget):
    """A view, or while it has nothing to show, one sentence and one button."""

    def __init__(self, view: QWidget) -> None:
        super().__init__()
        self._view = view
        self._remedy: Remedy | None = None
        self.sentence = Label(kind="muted", wrap=True)
        self.sentence.setAlignment(CENTRE)
        self.sentence.setMinimumWidth(1)
        self.button = button("", lambda: self._remedy and self._remedy[1]())
        middle = row(STRETCH, self.button, STRETCH)
        self.addWidget(holder(column(STRETCH, self.sentence, middle, STRETCH, gap=MARGIN)))
        self.addWidget(view)

    def say(self, sentence: str, remedy: Remedy | None = None) -> None:
        self._remedy = remedy
        self.sentence.setText(sentence)
        self.button.setText(remedy[0] if remedy else "")
        self.button.setVisible(remedy is not None)
        self.setCurrentIndex(0)

    def reveal(self) -> None:
        self.setCurrentWidget(self._view)
