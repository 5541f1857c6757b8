"""Real input events, for tests and benchmarks."""

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QPushButton

LEFT, RIGHT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.NoButton
PLAIN = Qt.KeyboardModifier.NoModifier


def position(canvas, cell):
    return canvas.paper().topLeft() + QPointF(*cell) * canvas.unit()


def mouse(canvas, what, cell, button=LEFT):
    kind, changed, held = {
        "press": (QEvent.Type.MouseButtonPress, button, button),
        "move": (QEvent.Type.MouseMove, NONE, button),
        "release": (QEvent.Type.MouseButtonRelease, button, NONE),
    }[what]
    place = position(canvas, cell)
    event = QMouseEvent(kind, place, canvas.mapToGlobal(place), changed, held, PLAIN)
    QApplication.sendEvent(canvas, event)


def draw(canvas, *strokes, button=LEFT):
    for first, *rest in strokes:
        mouse(canvas, "press", first, button)
        for cell in rest:
            mouse(canvas, "move", cell, button)
        mouse(canvas, "release", (first, *rest)[-1], button)


def click_item(qtbot, view, index, double=False):
    view.scrollTo(index)
    centre = view.visualRect(index).center()
    qtbot.mouseClick(view.viewport(), LEFT, pos=centre)
    if double:
        qtbot.mouseDClick(view.viewport(), LEFT, pos=centre)


def press(parent, text):
    (button,) = (
        each
        for each in parent.findChildren(QPushButton)
        if each.text() == text and each.isVisible()
    )
    button.click()


def choose_menu(window, menu, entry):
    """Trigger a menu's entry by the words that a user sees."""

    def named(parent, text):
        return next(each for each in parent.actions() if each.text().replace("&", "") == text)

    action = named(named(window.menuBar(), menu).menu(), entry)
    assert action.isEnabled()
    action.trigger()


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    place, copy = QPointF(50, 50), Qt.DropAction.CopyAction
    QApplication.sendEvent(window, QDragEnterEvent(place, copy, data, LEFT, PLAIN))
    QApplication.sendEvent(window, QDropEvent(place, copy, data, LEFT, PLAIN))


def pick(box, text):
    box.setCurrentIndex(place := box.findText(text, Qt.MatchFlag.MatchStartsWith))
    assert place >= 0
    box.activated.emit(place)


def open_tab(tabs, title):
    tabs.setCurrentIndex([tabs.tabText(place) for place in range(tabs.count())].index(title))


def choose_from(button, entry):
    button.menu().aboutToShow.emit()
    (action,) = (each for each in button.menu().actions() if each.text().replace("&", "") == entry)
    assert action.isEnabled()
    action.trigger()
