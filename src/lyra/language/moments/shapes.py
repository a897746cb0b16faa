"""A moment."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["emotional", "strategic", "casual", "existential", "meta"]


@dataclass(frozen=True)
class Moment:
    kind: Kind = "casual"
    sentiment: float = 0.0  # -1 to 1
    tilt: float = 0.0  # 0 to 1: about to act on heated feeling. From 0.5 on it counts
    urgency: float = 0.0  # 0 to 1, likewise
    distress: bool = False  # there may be danger to life, so human help is called for
