"""The dialog that writes a Kaggle submission."""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QRect, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QDialog, QLayout, QLineEdit, QWidget

from digitpad.export.summary import ExportSummary
from digitpad.state.session import Session
from digitpad.text import sentences
from digitpad.text.wording import counted, listed
from digitpad.widgets.dialogs import ask_for_table
from digitpad.widgets.job_bar import JobBar
from digitpad.widgets.lazy import Lazy
from digitpad.widgets.notice import Notice
from digitpad.widgets.parts import MARGIN, STRETCH, Label, button, column, form, holder, row
from digitpad.widgets.run_picker import RunPicker
from digitpad.widgets.saving import ask_where_to_save
from digitpad_engine.api.scoring import SeenTestImagesError, Submit, Submitted
from digitpad_engine.data.locating import files_behind, find_companion
from digitpad_engine.data.outputs import OutputExistsError, check_output
from digitpad_engine.data.source import TableFile
from digitpad_engine.errors import DigitpadError
from digitpad_engine.files import free_name
from digitpad_engine.runs.run import Run


class ExportDialog(QDialog):
    training_wanted = Signal(object)  # with the train.csv beside the test file, or None
    log_wanted = Signal()

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self._suggested = ""
        self._replaceable: set[Path] = set()  # those that the user has agreed to replace
        self._found: Path | None = None
        self._slot = session.slot(session.workers.files, "Exporting")
        self.picker, self.notice = RunPicker("Run"), Notice()
        self.test, self.output = QLineEdit(), QLineEdit()
        self.summary = Lazy(lambda: ExportSummary(session))
        self.summary.hide()
        self.test.setPlaceholderText("Kaggle's test.csv")
        # If Cancel comes too late, the user must still hear that the file was written.
        self.bar = JobBar(self._slot, lambda: self._slot.tell("stop"))
        self.export = button("Export", self._export, "primary")
        self.export.setDefault(True)

        fields: dict[str, QWidget | QLayout] = {"Run": self.picker}
        for title, field, browse in (
            ("Test file", self.test, self._browse_test),
            ("Save as", self.output, self._browse_output),
        ):
            field.setAccessibleName(title)
            field.textChanged.connect(self._enable)
            fields[title] = row((field, 1), button("Browse…", browse))
        self.probabilities = QCheckBox("Also write the ten probabilities, in a file beside it")
        fields[""] = self.probabilities
        self._form = holder(form(fields))
        heading = Label("Export a Kaggle submission", "title")
        buttons = row((self.bar, 100), STRETCH, button("Close", self.reject), self.export)
        self.setLayout(
            column(
                heading,
                self._form,
                self.notice,
                (self.summary, 100),
                STRETCH,
                buttons,
                gap=MARGIN,
                margin=20,
            )
        )
        self.setWindowTitle("Export Kaggle Submission")
        self.setMinimumWidth(780)

        self.test.textChanged.connect(self._suggest_output)
        self.test.textChanged.connect(self.notice.hide)  # its "Export anyway" was for another file
        self.picker.currentIndexChanged.connect(self._enable)
        for result in (self.notice, self.summary):  # they were about another run
            self.picker.currentIndexChanged.connect(result.hide)
        self._slot.reported.connect(self._report)
        self._slot.failed.connect(self._refuse)
        self._slot.busy_changed.connect(self._enable)
        session.runs.changed.connect(self._follow_runs)

    @property
    def busy(self) -> bool:
        return self._slot.busy

    def present(self, selected: Run | None) -> None:
        """Open for the selected run or else the newest, but never for a built-in one."""
        session = self._session
        if not self.busy:
            own = [run for run in (selected, *session.runs.all) if run and not run.builtin]
            self.picker.setCurrentIndex(-1)
            self.picker.offer(session.runs.all, *(run.id for run in own))
            test = session.table.test.path if session.table.test else None
            if test and test != self._found:
                self.test.setText(str(test))
            self._found = test
            self.summary.hide()
            self._suggest_output()
            self.notice.hide()
            if not own:
                self.notice.inform(
                    "Train a model of your own first: the built-in ones have already seen most of "
                    "Kaggle's test images.",
                    ("Train on train.csv", self._train_instead),
                )
        self._enable()
        self.adjustSize()
        self.open()

    def _follow_runs(self) -> None:
        self.picker.offer(self._session.runs.all)
        self._enable()

    def _enable(self) -> None:
        filled = self.picker.run and self.test.text().strip() and self.output.text().strip()
        self._form.setEnabled(not self.busy)  # the result must stand under what was exported
        self.export.setEnabled(bool(filled) and not self.busy)

    def _suggest_output(self) -> None:
        if self.test.text() and self.output.text() == self._suggested:
            test = _path(self.test)
            folder = test if os.path.isdir(test) else test.parent
            self._suggested = str(free_name(folder / "submission.csv"))
            self.output.setText(self._suggested)

    def _browse_test(self) -> None:
        if path := ask_for_table(self, "Test file", self.test.text()):
            self.test.setText(str(path))

    def _browse_output(self) -> None:
        path = ask_where_to_save(self, "Save as", self.output.text(), "CSV")
        if path:
            self.output.setText(str(path))
            self._replaceable = {_path(self.output)}  # the file dialog has asked already

    def _export(self, allow_seen: bool = False) -> None:
        if not self.export.isEnabled():
            return
        run, test, session = self.picker.run, _path(self.test), self._session
        assert run
        outputs = [_path(self.output)]
        if self.probabilities.isChecked():
            outputs.append(outputs[0].with_name(f"{outputs[0].stem}-probabilities.csv"))
        with self.notice.reporting():
            inputs = [*session.inputs(), *files_behind(test)]
            taken = [path for path in outputs if self._needs_consent(path, inputs)]
            if taken:
                self._ask_to_replace(taken, allow_seen)
                return
            request = Submit(
                run,
                TableFile(test, "test"),
                outputs[0],
                allow_seen,
                session.device.choice,
                probabilities=outputs[1] if len(outputs) > 1 else None,
                overwrite=True,
            )
            self._slot.start(request)
            self.notice.hide()
            self.summary.hide()

    def _needs_consent(self, path: Path, inputs: list[Path]) -> bool:
        try:
            check_output(path, inputs, overwrite=path in self._replaceable)
        except OutputExistsError:
            return True
        return False

    def _ask_to_replace(self, paths: list[Path], allow_seen: bool) -> None:
        def replace() -> None:
            self._replaceable.update(paths)
            self._export(allow_seen)

        names = listed([path.name for path in paths])
        if len(paths) == 1:
            self.notice.inform(f"{names} exists already.", ("Replace it", replace))
        else:
            self.notice.inform(f"{names} exist already.", ("Replace them", replace))

    def _report(self, submitted: Submitted) -> None:
        self._replaceable = set()
        self._session.table.choose_test(_path(self.test))
        folder = QUrl.fromLocalFile(submitted.file.parent)
        self.notice.inform(
            f"Wrote {counted(submitted.rows, 'row')} to {submitted.file.name} "
            f"with {submitted.run.record.name}. " + sentences.expectation(submitted),
            ("Open the folder", lambda: QDesktopServices.openUrl(folder)),
            ("Note its score", self.log_wanted.emit),
        )
        self.summary.fill(lambda view: view.show_submitted(submitted))
        self.summary.show()
        place = QRect(0, 0, self.width(), max(self.height(), 620))
        place.moveCenter(self.geometry().center())  # or it would grow off a small screen
        self.setGeometry(place)
        self.open()

    def _refuse(self, error: DigitpadError) -> None:
        if isinstance(error, SeenTestImagesError):
            anyway = ("Export anyway", lambda: self._export(allow_seen=True))
            instead = [("Train on train.csv", self._train_instead)] * error.from_mnist
            self.notice.warn(error, *instead, anyway)
        else:
            self.notice.warn(error)
        self.open()  # the user may have closed it while it worked

    def _train_instead(self) -> None:
        self.reject()
        table = None
        with suppress(DigitpadError):
            table = find_companion(_path(self.test), "train") if self.test.text() else None
        self.training_wanted.emit(table)


def _path(field: QLineEdit) -> Path:
    # Windows' "Copy as path" adds quotes.
    return Path(os.path.expanduser(field.text().strip().strip('"'))).absolute()
