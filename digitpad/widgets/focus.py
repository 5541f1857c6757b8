"""Qt puts a widget that is added late at the end of the Tab key's round, wherever it stands."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def keep_tab_stops_together(container: QWidget) -> None:
    """Move everything inside `container` to the container's own place in the round."""
    stops, widget = [], container.nextInFocusChain()
    while widget is not None and widget is not container:
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
            stops.append(widget)
        widget = widget.nextInFocusChain()
    outside = [stop for stop in stops if not container.isAncestorOf(stop)]
    inside = [stop for stop in stops if container.isAncestorOf(stop)]
    for before, after in zip(outside[-1:] + inside, inside, strict=False):
        QWidget.setTabOrder(before, after)
