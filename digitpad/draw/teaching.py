"""The line under the canvas: keeping a drawing with its label, and teaching a run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMenu, QStackedWidget

from digitpad.state.session import Session
from digitpad.text import sentences
from digitpad.text.wording import counted
from digitpad.widgets.dialogs import ask_for_table
from digitpad.widgets.job_bar import JobBar
from digitpad.widgets.notice import Notice
from digitpad.widgets.parts import (
    STRETCH,
    ElidedLabel,
    button,
    command,
    holder,
    menu_button,
    menu_text,
    row,
)
from digitpad_engine.arrays import DIGITS
from digitpad_engine.data.source import TableFile
from digitpad_engine.ink.samples import Sample
from digitpad_engine.runs.run import Run

STYLES_TIP = "Teach this run the ways in which people write with a mouse or a pen."


class TeachingBar(QStackedWidget):
    def __init__(self, session: Session, notice: Notice, say: Callable[[str], None]) -> None:
        super().__init__()
        self._session, self._samples, self._canvas = session, session.samples, session.canvas
        self._notice, self._say = notice, say
        self.asked: int | None = None  # the digit that the guided mode is waiting for
        self.that_was = menu_button("That was a…", self._list_digits)
        self.that_was.setToolTip("Keep the drawing as a sample. A digit key does the same.")
        self.styles = button("Learn styles", self._teach_styles)
        self.styles.setToolTip(STYLES_TIP)
        self.teach = menu_button("Teach", self._list_teaching)
        self.request = ElidedLabel(kind="title")
        keeping = button("Keep", self.keep_asked, "primary")
        for page in (
            holder(row(self.that_was, STRETCH, self.styles, self.teach, gap=6)),
            holder(row((self.request, 1), keeping, button("Finish", partial(self._ask, None)))),
            JobBar(self._samples.teaching),
        ):
            self.addWidget(page)
        for signal in (
            self._canvas.answered,
            self._canvas.runs_changed,
            self._samples.teaching.busy_changed,
        ):
            signal.connect(self._show)
        self._samples.failed.connect(notice.warn)
        self._samples.taught.connect(self._report)
        self._show()

    def keep(self, label: int) -> None:
        state, samples = self._canvas, self._samples
        if not (digits := state.reading.writing.digits):
            return
        drawing, sample = state.history.drawing, Sample(digits[state.place].image, label)
        if drawing.base is None:
            width, height = np.ptp(np.vstack(drawing.pieces()), axis=0)
            # One digit may have been read as two, which is all the more reason to keep it whole.
            if len(digits) == 1 or width < height or self.asked is not None:
                sample = Sample(drawing, label)
        with self._notice.reporting():
            samples.keep([sample])
            if sample.ink is drawing or len(digits) == 1:
                state.history.clear()
            held = counted(samples.collection.count(), "sample")
            self._say(f"Kept as a {label}. {samples.collection.name} has {held}.")
            if self.asked is not None:
                self._ask((label + 1) % DIGITS)

    def keep_asked(self) -> None:
        if self.asked is not None:
            self.keep(self.asked)

    def _ask(self, digit: int | None) -> None:
        self.asked = digit
        self.request.setText(f"Write {'an' if digit == 8 else 'a'} {digit}")
        self._show()

    def _begin_asking(self) -> None:
        self._canvas.history.clear()
        self._say(f"Enter keeps each digit in {self._samples.collection.name}.")
        self._ask(0)

    def _untaught(self) -> list[int]:
        runs = enumerate(self._canvas.chosen)
        return [side for side, run in runs if not (run.record.knows_styles or run.is_live)]

    def _teach_styles(self) -> None:
        self._samples.teach(self._untaught()[0], None)

    def _show(self) -> None:
        self.setCurrentIndex(2 if self._samples.teaching.busy else self.asked is not None)
        self.that_was.setEnabled(bool(self._canvas.reading.opinions))
        if self.styles.isHidden() == bool(self._untaught()):
            self.styles.setHidden(not self.styles.isHidden())

    def _report(self, run: Run) -> None:
        assert run.record.lesson
        self._notice.inform(
            f"{run.record.name} is on the canvas. {sentences.lesson(run.record.lesson)}"
        )

    def _list_digits(self, menu: QMenu) -> None:
        for digit in range(DIGITS):
            menu.addAction(command(menu, f"&{digit}", partial(self.keep, digit)))

    def _list_teaching(self, menu: QMenu) -> None:
        samples, collection, count = self._samples, self._samples.collection, 0
        with self._notice.reporting():
            count = collection.count()

        def add(text: str, respond: Callable[[], object], enabled: bool = True) -> None:
            menu.addAction(action := command(menu, menu_text(text), respond))
            action.setEnabled(enabled)

        for side, run in enumerate(self._canvas.chosen):
            text = f"Teach {run.record.name} from {counted(count, 'sample')}"
            add(
                text, partial(samples.teach, side, collection.source), count > 0 and not run.is_live
            )
        add("Teach from a File…", self._teach_file)
        add("Teach from Folders Named 0 to 9…", self._teach_folders)
        menu.addSeparator()
        add("Ask for Each Digit in Turn", self._begin_asking)
        add("Undo the Last Sample", self._undo, samples.can_undo(collection))
        add(
            "Browse the Samples",
            lambda: self._session.table_wanted.emit(collection.source),
            count > 0,
        )
        menu.addSeparator()
        for each in samples.collections():
            add(each.name, partial(samples.choose, each.name))
            menu.actions()[-1].setCheckable(True)
            menu.actions()[-1].setChecked(each == collection)
        add("New Collection…", self._name_collection)

    def _teach_file(self) -> None:
        if path := ask_for_table(self, "Teach from labelled digits"):
            self._samples.teach(self._canvas.side, TableFile(path))

    def _teach_folders(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose the folder that holds them"):
            self._samples.teach(self._canvas.side, TableFile(Path(folder)))

    def _undo(self) -> None:
        with self._notice.reporting():
            self._samples.undo(self._samples.collection)
            self._say("That was undone.")

    def _name_collection(self) -> None:
        name, accepted = QInputDialog.getText(self, "New collection", "Whose handwriting is it?")
        if accepted:
            with self._notice.reporting():
                self._samples.choose(name)
                self._say(f"Samples now go into {self._samples.collection.name}.")
