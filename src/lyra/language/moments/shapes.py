"""A moment."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["emotional", "strategic", "casual", "existential", "meta"]
COUNTS = 0.5  # tilt and urgency, from here on
LOW = -0.25  # sentiment, below this


@dataclass(frozen=True)
class Moment:
    kind: Kind = "casual"
    sentiment: float = 0.0  # -1 to 1
    tilt: float = 0.0  # 0 to 1: about to act on heated feeling
    urgency: float = 0.0  # 0 to 1
    distress: bool = False  # there may be danger to life, so human help is called for

    @property
    def tilted(self) -> bool:
        return self.tilt >= COUNTS

    @property
    def hurried(self) -> bool:
        return self.urgency >= COUNTS

    @property
    def low(self) -> bool:
        return self.sentiment < LOW
