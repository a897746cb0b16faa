"""From a message to its claims."""

import re
from datetime import date

from lyra.language.claims.shapes import Claim, Embed

_ABOUT_ME = re.compile(
    r"(?:i am|i'm|i (?:live|work|moved|have|like|love)|my \w+( \w+)? is)\b", re.I
)
_HOME = re.compile(r"\b(?:lives? in|moved to)\b", re.I)


def claims(text: str, today: date, embed: Embed | None) -> list[Claim]:
    said = re.split(r"(?<=[.!?])\s+", text[:20_000])
    return [claim_of(s, s, today, embed) for s in said if _ABOUT_ME.match(s) and "?" not in s][:12]


def claim_of(text: str, quote: str, today: date, embed: Embed | None) -> Claim:
    keys = ("home",) if _HOME.search(text) else ()
    return Claim(text, quote, critical="allerg" in text.lower(), keys=keys)


def may_hold_facts(text: str) -> bool:
    return len(text.split()) > 2


def in_earnest(text: str, quote: str) -> bool:
    return quote in text and "?" not in quote
