"""A command without the words that people put around it."""

import re

from lyra.language.cues import plain

LONGEST = 160
_LEAD = re.compile(
    r"(?:(?:hey|hi|oh|ok|okay|so|and|also|just|wait|sorry|actually|please|pls|lyra|no|hm+|um+|yes"
    r"|yeah|thanks|ugh|ah|(?:can|could|would|will) (?:you|u|we)|let'?s|better|good morning)"
    r"[ ,.!:]+){0,5}",
    re.I,
)
_TAIL = re.compile(
    r"(?:(?<![ ,])[ ,]++(?:please|pls|thanks|thank you|lyra|instead|then|for me)|[ .!?]){0,8}$",
    re.I,
)


def bare(message: str) -> str:
    """Without politeness and end marks; empty if it is too long to be a command."""
    text = " ".join(plain(message).split()) if len(message) <= LONGEST else ""
    lead = _LEAD.match(text)
    return _TAIL.sub("", text[lead.end() if lead else 0 :])
