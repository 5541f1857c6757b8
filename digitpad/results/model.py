"""A run's layers, and the command that trains it again."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from digitpad.text import tables
from digitpad.widgets.parts import Label, button, column, row
from digitpad.widgets.table import TablePanel
from engine.plans.summary import weight_count
from engine.runs.reproduction import command_line
from engine.runs.run import Record


class ModelView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.layers = TablePanel("Layers", widths=(125, 105, 80))
        self.command = QLineEdit(readOnly=True)
        self.command.setAccessibleName("The command that reproduces this run")
        copy = button("Copy", lambda: QGuiApplication.clipboard().setText(self.command.text()))
        self.purpose = Label(kind="heading")
        again = row(self.purpose, (self.command, 1), copy)
        self.setLayout(column((self.layers, 1), again))

    def show_record(self, record: Record) -> None:
        members, weights = record.architecture.members, weight_count(record.architecture)
        kind = f"{members} networks like this one, averaged" if members > 1 else "One network"
        self.layers.heading.setText(f"{kind}: {weights:,} weights")
        self.layers.show_table(tables.layers(record))
        self.purpose.setText("Train it to the end" if record.stopped else "Train it again")
        self.command.setText(command_line(record.arguments))
        self.command.setCursorPosition(0)
