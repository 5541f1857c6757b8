"""What has been on the page, for undo and redo."""

from PySide6.QtCore import QObject, Signal

from engine.api.reading import Page
from engine.ink.drawing import Drawing

MAX_STEPS = 200
MAX_PICTURES = 10  # each holds megabytes


class History(QObject):
    replaced = Signal()  # by something other than the pen
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._pages: list[Page] = [Drawing()]
        self._place = 0

    @property
    def page(self) -> Page:
        return self._pages[self._place]

    @property
    def can_undo(self) -> bool:
        return self._place > 0

    @property
    def can_redo(self) -> bool:
        return self._place < len(self._pages) - 1

    def add(self, page: Page) -> None:
        """Begin a step that can be undone."""
        pages = [*self._pages[: self._place + 1], page][-MAX_STEPS - 1 :]
        while sum(not isinstance(each, Drawing) for each in pages) > MAX_PICTURES:
            del pages[0]
        self._pages, self._place = pages, len(pages) - 1
        self.changed.emit()

    def amend(self, page: Page) -> None:
        self._pages[self._place :] = [page]
        self.changed.emit()

    def withdraw(self) -> None:
        """Forget the last step, as if it had never been."""
        self._place -= 1
        self.amend(self.page)

    def load(self, page: Page) -> None:
        self.replaced.emit()
        self.add(page)

    def clear(self) -> None:
        if not (isinstance(self.page, Drawing) and self.page.untouched):
            self.load(Drawing())

    def undo(self) -> None:
        self._move(-self.can_undo)

    def redo(self) -> None:
        self._move(+self.can_redo)

    def _move(self, steps: int) -> None:
        self.replaced.emit()
        self._place += steps
        self.changed.emit()
