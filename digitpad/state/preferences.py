"""The choices that survive a restart. They live beside the runs."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

RECENT = 8


class Preferences:
    def __init__(self, home: Path) -> None:
        self._settings = QSettings(str(home / "preferences.ini"), QSettings.Format.IniFormat)

    def get(self, name: str) -> str:
        value = self._settings.value(name)
        return value if isinstance(value, str) else ""

    def one_of[Option: str](self, name: str, options: Iterable[Option], usual: Option) -> Option:
        return next((option for option in options if option == self.get(name)), usual)

    def set(self, name: str, value: str) -> None:
        self._settings.setValue(name, value)

    @property
    def geometry(self) -> QByteArray:
        return QByteArray.fromBase64(self.get("geometry").encode())

    @geometry.setter
    def geometry(self, value: QByteArray) -> None:
        self.set("geometry", bytes(value.toBase64().data()).decode())
        self._settings.sync()

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for place in range(RECENT) if (name := self.get(f"recent/{place}"))]

    def remember(self, path: Path) -> None:
        for place, each in enumerate(list(dict.fromkeys([path, *self.recent]))[:RECENT]):
            self.set(f"recent/{place}", str(each))
