"""Where a table comes from."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from digitpad_engine.files import ASSETS

type Role = Literal["train", "test"]  # which table is meant, where a zip or a folder holds several


class TableFile(Struct, frozen=True, tag="file"):
    path: Path
    role: Role = "train"

    @property
    def name(self) -> str:
        return self.path.name


class Mnist(Struct, frozen=True, tag="mnist"):
    role: Role = "train"

    @property
    def name(self) -> str:
        return "MNIST" if self.role == "train" else "MNIST's test set"

    @property
    def path(self) -> Path:
        return ASSETS / "mnist"


type Source = TableFile | Mnist
