"""How she is, as one turn sees it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Bearing:
    anchor: str  # with her values and preferences. It seldom changes, so it opens the prompt
    small_anchor: str
    mood: str = ""  # a sentence to her, on how her mood and drives should colour this reply
    verbosity: float = 0.0  # from -1, terse, to 1, expansive
