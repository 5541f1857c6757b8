"""What every request has in common."""

from dataclasses import dataclass
from typing import ClassVar


class Request[Event]:
    """Its handler yields `Event`s, with `Progress` between them."""

    # Most jobs are cancelled by taking no more of their events. Training has a model to save.
    stops_itself: ClassVar[bool] = False


@dataclass(frozen=True)
class Prepare(Request[None]):
    """Load what these requests need, ahead of the click."""

    requests: tuple[type[Request[object]], ...]
