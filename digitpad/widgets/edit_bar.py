"""The line under a gallery whose rows can be relabelled and dropped by key."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from digitpad.state.session import Session
from digitpad.text import sentences
from digitpad.widgets.gallery import Gallery
from digitpad.widgets.job_bar import JobBar
from digitpad.widgets.notice import Notice
from digitpad.widgets.parts import ElidedLabel, button, column, command, menu_button, row
from digitpad.widgets.saving import ask_where_to_save
from digitpad_engine.analysis.examples import Example
from digitpad_engine.api.tables import SavedTable
from digitpad_engine.data.source import Source
from digitpad_engine.data.table import TableSummary
from digitpad_engine.runs.collections import Collection
from digitpad_engine.runs.run import Run

HINT = "A digit key relabels the selected image, and Del drops it."


class EditBar(QWidget):
    """A collection is changed at once. Any other table is left alone, and its edits are noted."""

    def __init__(self, session: Session, gallery: Gallery) -> None:
        super().__init__()
        self._session, self._edits, self._gallery = session, session.edits, gallery
        self._fingerprint = ""
        self._source: Source | None = None
        self._run: Run | None = None
        self._collection: Collection | None = None
        self.label, self.notice = ElidedLabel(kind="muted"), Notice()
        self.undo, self.use = button("Undo", self._undo), menu_button("Use the table", self._list)
        line = row((self.label, 1), self.undo, self.use, gap=6)
        self.setLayout(column(self.notice, JobBar(self._edits.saving), line))
        shortcut = QShortcut(QKeySequence(QKeySequence.StandardKey.Undo), gallery, self._undo)
        shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        gallery.keyed.connect(self._edit)
        self._edits.changed.connect(self._show)
        self._edits.saving.reported.connect(self._report)
        self._edits.saving.failed.connect(self._refuse)

    def follow(self, data: TableSummary, source: Source | None, run: Run | None = None) -> None:
        """With a run, the rows are of the table that it trained on, as that was then."""
        self._fingerprint = data.fingerprint if data.labelled else ""
        self._source, self._run = source, run
        self._collection = None if run else self._session.samples.collection_of(source)
        self.setVisible(data.labelled)
        self.notice.hide()
        self._show()

    def _edit(self, example: Example, label: int) -> None:
        if not self._fingerprint or example.row is None:
            return
        row, gallery = example.row - 1, self._gallery
        with self.notice.reporting():
            if self._collection:
                self._fingerprint = ""  # until it has been read again, the rows may have moved
                self._session.samples.edit(self._collection, row, label)
                return
            is_undoing = label in (example.label, self._edits.labels(self._fingerprint).get(row))
            self._edits.edit(self._fingerprint, row, None if is_undoing else label)
            gallery.select(min(gallery.place + 1, gallery.count - 1))

    def _undo(self) -> None:
        with self.notice.reporting():
            if self._collection:
                self._session.samples.undo(self._collection)
            else:
                self._edits.undo(self._fingerprint)

    def _show(self) -> None:
        if not self._fingerprint:
            return
        with self.notice.reporting():
            edits, collection = self._edits.of(self._fingerprint), self._collection
            self._gallery.edited = dict(edits.changes)
            self._gallery.viewport().update()
            counts = sentences.edits_counted(edits.relabelled, edits.dropped)
            self.label.setText(f"{counts}. Scores keep to the file's labels." if counts else HINT)
            in_collection = bool(collection and self._session.samples.can_undo(collection))
            self.undo.setVisible(in_collection or self._edits.can_undo(self._fingerprint))

    def _list(self, menu: QMenu) -> None:
        source, edits = self._source, self._edits
        training = command(menu, "&Train on It", lambda: self._session.training_wanted.emit(source))
        training.setEnabled(source is not None)
        discarding = command(menu, "&Discard the Edits", self._discard)
        discarding.setEnabled(bool(self._gallery.edited))
        saving = command(menu, "&Save as a New CSV…", self._save)
        saving.setEnabled(not edits.saving.busy)
        menu.addActions([training, saving, discarding])

    def _discard(self) -> None:
        with self.notice.reporting():
            self._edits.discard(self._fingerprint)

    def _save(self) -> None:
        stem = self._source.path.stem if self._source else "train"
        suggested = f"{stem}{'-edited' * bool(self._gallery.edited)}.csv"
        path = ask_where_to_save(self, "Save the table", suggested, "CSV")
        source = self._run or self._source
        if path and source:
            self._edits.save(self._fingerprint, source, path)

    def _report(self, saved: SavedTable) -> None:
        if self.isVisible():
            self.notice.inform(f"Saved {saved.summary.rows:,} rows in {saved.file.name}.")

    def _refuse(self, error: Exception) -> None:
        self.notice.warn(error)
