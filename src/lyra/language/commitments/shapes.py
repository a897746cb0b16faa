"""What reading a message for commitments gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from lyra.language.dates import When

# A task is an obligation or a promise; one with no date waits for its topic to return.
Kind = Literal["task", "appointment", "deadline", "birthday"]


@dataclass(frozen=True)
class Commitment:
    text: str  # short and without the date; empty if a request does not say what
    quote: str  # exactly as the message has it
    kind: Kind = "task"
    explicit: bool = False  # a reminder was asked for
    when: When | None = None
    topic: str | None = None  # the X of "next time we talk about X"


@dataclass(frozen=True)
class Noticing:
    dates: Sequence[When] = ()
    wants_reminder: bool = False  # it asks for a new one, perhaps without saying what or when
    commitments: Sequence[Commitment] = ()
