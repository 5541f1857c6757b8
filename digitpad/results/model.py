"""A run's layers, and the command that trains it again."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from digitpad.text import tables
from digitpad.text.reproduction import command_line, shells
from digitpad.widgets.parts import Label, button, choice, column, row
from digitpad.widgets.table import TablePanel
from digitpad_engine.plans.summary import weight_count
from digitpad_engine.runs.run import Run


class ModelView(QWidget):
    _run: Run

    def __init__(self) -> None:
        super().__init__()
        self.layers = TablePanel("Layers", widths=(125, 105, 80))
        self.command = QLineEdit(readOnly=True)
        self.command.setAccessibleName("The command that reproduces this run")
        copy = button("Copy", lambda: QGuiApplication.clipboard().setText(self.command.text()))
        self.purpose = Label(kind="heading")
        self.shell = choice("Shell", {name: name for name in shells()})
        self.shell.setMinimumWidth(150)
        self.shell.currentIndexChanged.connect(self._show_command)
        if self.shell.count() == 1:
            self.shell.hide()
        again = row(self.purpose, (self.command, 1), self.shell, copy)
        self.setLayout(column((self.layers, 1), again))

    def show_run(self, run: Run) -> None:
        self._run, record = run, run.record
        members = sum(network.members for network in record.networks)
        weights = sum(map(weight_count, record.networks))
        kind = f"{members} networks like this one, averaged" if members > 1 else "One network"
        if len(set(record.networks)) > 1:
            kind = f"The first of {members} networks, averaged"
        self.layers.heading.setText(f"{kind}: {weights:,} weights")
        self.layers.show_table(tables.layers(record))
        self.purpose.setText(
            "Train it to the end"
            if record.stopped
            else "Train it again"
            if record.plan
            else "Make it again"
        )
        self._show_command()

    def _show_command(self) -> None:
        self.command.setText(command_line(self._run, self.shell.currentData()))
        self.command.setCursorPosition(0)
