"""The dialog that writes a run as an ONNX file."""

from pathlib import Path

from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from digitpad.state.session import Session
from digitpad.text.usage import onnx_lines
from digitpad.widgets.job_bar import JobBar
from digitpad.widgets.notice import Notice
from digitpad.widgets.parts import MARGIN, STRETCH, Label, button, column, form, row
from digitpad.widgets.run_picker import RunPicker
from digitpad.widgets.saving import ask_where_to_save
from digitpad_engine.api.exporting import ExportModel


class ModelDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.slot = session.slot(session.workers.files, "Exporting")
        self.picker, self.notice, self.lines = RunPicker("Run"), Notice(), QPlainTextEdit()
        self.lines.setReadOnly(True)
        self.lines.setTabChangesFocus(True)
        self.lines.setAccessibleName("Python that uses the file")
        self.lines.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.lines.setPlainText(onnx_lines("digits.onnx"))
        self.export = button("Export…", self._export, "primary")
        copy = button(
            "Copy the lines", lambda: QGuiApplication.clipboard().setText(self.lines.toPlainText())
        )
        about = "One ONNX file, with the scaling and the calibration inside. These lines use it:"
        parts = (
            Label("Export a model", "title"),
            form({"Run": self.picker}),
            Label(about, "muted"),
        )
        buttons = row(copy, STRETCH, button("Close", self.reject), self.export)
        below = (self.notice, JobBar(self.slot), buttons)
        self.setLayout(column(*parts, (self.lines, 1), *below, gap=MARGIN, margin=20))
        self.setWindowTitle("Export Model")
        self.resize(720, 480)
        self._runs = session.runs
        self.slot.reported.connect(self._report)
        self.slot.failed.connect(self.notice.warn)
        self.slot.finished.connect(self.open)  # the user may have closed it while it worked
        self.slot.busy_changed.connect(lambda: self.export.setEnabled(not self.slot.busy))

    def present(self) -> None:
        self.picker.setCurrentIndex(-1)
        self.picker.offer(self._runs.all, self._runs.key or "", "builtin-cnn")
        self.notice.hide()
        self.open()

    def _export(self) -> None:
        if run := self.picker.run:
            path = ask_where_to_save(self, "Export", f"{run.id}.onnx", "ONNX")
            if path:
                self.slot.start(ExportModel(run, path, overwrite=True))

    def _report(self, file: Path) -> None:
        self.lines.setPlainText(onnx_lines(str(file)))
        self.notice.inform(f"Wrote {file.name}.")
