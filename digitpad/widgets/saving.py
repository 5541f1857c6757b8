"""Saves plots as PNG and tables as CSV."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QFileDialog, QToolButton, QWidget

from digitpad.state.session import Session
from digitpad.text.spreadsheet import as_csv
from digitpad.text.tables import Table
from digitpad.widgets import theme
from digitpad.widgets.dialogs import message_box
from digitpad.widgets.parts import command, tool_button
from digitpad_engine.data.outputs import check_output
from digitpad_engine.errors import DigitpadError
from digitpad_engine.files import written_whole

PNG_SCALE = 2


def png_button(title: str, widget: QWidget, with_text: bool = True) -> QToolButton:
    button = _button(widget, title, "PNG", lambda: png_of(widget))
    if not with_text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
    return button


def csv_button(title: str, owner: QWidget, table: Callable[[], Table]) -> QToolButton:
    return _button(owner, title, "CSV", lambda: as_csv([table().headings, *table().rows]))


def png_of(widget: QWidget) -> bytes:
    image = QImage(widget.size() * PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(PNG_SCALE)
    image.fill(QColor(theme.current().card))
    # A graphics view has a `render` of its own.
    QWidget.render(widget, image, renderFlags=QWidget.RenderFlag.DrawChildren)
    return encoded(image, "PNG")


def encoded(image: QImage, kind: str) -> bytes:
    image.save(buffer := QBuffer(), kind)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def ask_where_to_save(owner: QWidget, title: str, suggested: str, kind: str) -> Path | None:
    """Return a name that the user chose and, if it is taken, agreed to replace."""
    name, _ = QFileDialog.getSaveFileName(owner, title, suggested, f"{kind} (*.{kind.lower()})")
    if not name:
        return None
    try:
        check_output(Path(name), _session_of(owner).inputs(), overwrite=True)
    except DigitpadError as error:
        message_box(owner, "Not saved", str(error)).open()
        return None
    return Path(name)


def _session_of(widget: QWidget) -> Session:
    while parent := widget.parentWidget():
        widget = parent
    session = widget.findChild(Session)
    assert session
    return session


def save_as(owner: QWidget, suggested: str, kind: str, content: Callable[[], bytes]) -> Path | None:
    """Ask for a name, and return it if the file was written."""
    path = ask_where_to_save(owner, "Save", suggested, kind)
    if not path:
        return None
    try:
        with written_whole(path) as file:
            file.write(content())
    except DigitpadError as error:
        message_box(owner, "Not saved", str(error)).open()
        return None
    return path


def _button(owner: QWidget, title: str, kind: str, content: Callable[[], bytes]) -> QToolButton:
    suggested = f"{title.lower().replace(' ', '-')}.{kind.lower()}"
    save = partial(save_as, owner, suggested, kind, content)
    action = command(owner, f"Save {title.lower()} as {kind}…", save, icon="save")
    action.setIconText(kind)
    button = tool_button(action, kind="flat")
    button.setToolTip(action.text())
    button.setAccessibleName(action.text())
    button.setIconSize(QSize(14, 14))
    return button
