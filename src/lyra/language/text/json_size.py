"""Sizing up JSON before it is parsed: `[[],[],…]` takes twenty times its length in memory."""

import re
from itertools import islice

_MARKS = ",[{"
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([,\[{])', re.DOTALL)


def holds_over(text: str, values: int, start: int = 0) -> bool:
    """Values are counted by the commas and opening brackets that are outside strings."""
    if sum(text.count(mark, start) for mark in _MARKS) <= values:
        return False
    tokens = _TOKEN.finditer(text, start)
    # In JSON that parses, at most a key and a value come between two marks.
    marks = sum(bool(token.lastindex) for token in islice(tokens, 3 * values + 3))
    return marks > values
