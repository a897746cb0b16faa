"""How far a draft can be trusted, judged by code. It is a rough guide, not a probability."""

import re
from collections.abc import Sequence

from lyra.language.cues import cue
from lyra.language.kinds.questions import asks_about_own_life
from lyra.language.text.terms import fold
from lyra.memory.recall import Memory

_PARTICULARS = re.compile(r"(?<=[a-z,] )(?!I\b)[A-Z]\w+|\d+(?:[.,]\d+)*")
_HEDGES = cue(r"not sure|unsure|unclear|i don'?t know|can'?t tell|uncertain|possibly|a guess")


def confidence(draft: str, asked: str, sources: Sequence[Memory], results: str) -> float:
    """By the share of its names and numbers that the message, memory or a tool supplied."""
    known = fold("\n".join([asked, results, *(m.item.text for m in sources if not m.outdated)]))
    particulars = {fold(word) for word in _PARTICULARS.findall(draft)}
    supported = (
        sum(word in known for word in particulars) / len(particulars) if particulars else 0.5
    )
    # What a model knows of the world counts for something; of the user's life it knows nothing.
    floor = 0.15 if asks_about_own_life(asked) else 0.5
    score = floor + (0.95 - floor) * supported - 0.15 * bool(_HEDGES.search(draft))
    return round(max(score, 0.05), 2)
