"""The View menu's light and dark, text size and full screen. All are remembered."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMainWindow

from digitpad.state.preferences import Preferences
from digitpad.widgets import theme
from digitpad.widgets.parts import command

SCHEMES = {"system": None, "light": theme.LIGHT, "dark": theme.DARK}
SIZES = ("90", "100", "115", "130", "150")  # per cent


def restore(preferences: Preferences) -> None:
    chosen = SCHEMES[preferences.one_of("view/scheme", SCHEMES, "system")]
    hints, scheme = QGuiApplication.styleHints(), Qt.ColorScheme
    # This brings the title bar and the system's dialogs along, where the system lets it.
    hints.setColorScheme(
        {theme.LIGHT: scheme.Light, theme.DARK: scheme.Dark, None: scheme.Unknown}[chosen]
    )
    system = theme.DARK if hints.colorScheme() == scheme.Dark else theme.LIGHT
    theme.apply(chosen or system, int(preferences.one_of("view/text", SIZES, "100")) / 100)


class Looks(QObject):
    def __init__(self, window: QMainWindow, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._preferences = window, preferences
        self.schemes = QActionGroup(self)
        for name in SCHEMES:
            action = command(self, f"&{name.title()}", partial(self._set, "view/scheme", name))
            self.schemes.addAction(action).setCheckable(True)
            action.setChecked(name == preferences.one_of("view/scheme", SCHEMES, "system"))
        self.larger = command(self, "Lar&ger Text", partial(self._resize, 1))
        self.larger.setShortcuts([QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")])
        self.smaller = command(self, "S&maller Text", partial(self._resize, -1), "Ctrl+-")
        usual = command(self, "&Usual Text", partial(self._set, "view/text", "100"), "Ctrl+0")
        self.full = command(self, "&Full Screen", self._toggle_full_screen, "F11")
        self.groups: list[list[QAction]] = [
            self.schemes.actions(),
            [self.larger, self.smaller, usual],
            [self.full],
        ]
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restore)

    def _restore(self) -> None:
        restore(self._preferences)

    def _set(self, name: str, value: str) -> None:
        self._preferences.set(name, value)
        self._restore()

    def _resize(self, step: int) -> None:
        place = SIZES.index(self._preferences.one_of("view/text", SIZES, "100")) + step
        self._set("view/text", SIZES[min(max(0, place), len(SIZES) - 1)])

    def _toggle_full_screen(self) -> None:
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)
