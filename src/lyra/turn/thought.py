"""What routing decides, and what the mind works out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from lyra.memory.recall import Memory

Path = Literal["fast", "considered", "deep"]
Register = Literal["warm", "coach", "dry", "tender", "hype"]
Intent = Literal["console", "push_back", "teach", "riff", "act"]


@dataclass(frozen=True)
class Route:
    path: Path = "fast"
    register: Register = "warm"
    intent: Intent = "riff"
    verbosity: float = 0.0
    learned: bool = False  # ratings had a say in the register


@dataclass(frozen=True)
class Trial:
    """The arm of an A/B test that a turn drew."""

    experiment: str
    arm: str
    mouths: tuple[str, ...]  # in place of the role's chain
    of_split: bool

    @property
    def single(self) -> bool:
        return self.of_split and self.arm == "single"


@dataclass(frozen=True)
class Thought:
    """Words of the mind's. Whatever is made from them is as private as they are."""

    text: str
    local_only: bool = False
    sources: Sequence[Memory] = ()
    confidence: float = 1.0
