"""Telling what kind of thing a message asks."""

import re

_ASKS = re.compile(
    r"\?|^\W*(?:what|when|where|which|who|whose|why|how|did|do|does|have|has|is|are|was|were"
    r"|tell me|remind me (?:of|what|when|where|who))\b|\b(?:whats|wheres|whos|whens)\b",
    re.IGNORECASE,
)
_ONES_OWN = re.compile(
    r"\b(?:my|our|mine|remember|recall|earlier|last time|about me"
    r"|(?:did|had|have|was|were|am) (?:i|we)"
    r"|(?:what|where|who|when|which)\b[^.?!]{0,30}\bdo (?:i|we)"
    r"|(?:i|we|you) (?:said|told|mentioned|decided|suggested|discussed)|did you (?:say|suggest))\b",
    re.IGNORECASE,
)
_WANTS_ADVICE = re.compile(
    r"\b(?:should|could|can|shall|would) (?:i|we)\b|\bhow (?:do|to)\b"
    r"|\b(?:help|fix|write|improve|recommend|ideas?|tips?|advice)\b",
    re.IGNORECASE,
)


def asks_about_own_life(text: str) -> bool:
    """A question that only memory could answer."""
    text = text[-500:]
    return bool(_ASKS.search(text) and _ONES_OWN.search(text) and not _WANTS_ADVICE.search(text))
