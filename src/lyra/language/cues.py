"""Patterns over everyday English, as people type it."""

import re

I = r"(?:i|we)(?:'m|'ve|'re|'d|'ll|m|ve)?"  # noqa: E741
MY = r"(?:my|our)"
# One for one, so that a place in the result is the same place in the text.
_PLAIN = str.maketrans("’‘“”„«»\u00a0\r\t", '\'\'"""""   ')


def cue(pattern: str) -> re.Pattern[str]:
    """Whole words, in any case."""
    return re.compile(rf"(?<![\w'])(?:{pattern})(?!\w)", re.IGNORECASE)


def plain(text: str) -> str:
    """With straight quotes and ordinary spaces."""
    return text.translate(_PLAIN)


def blank(text: str, start: int, end: int) -> str:
    """The text with a stretch turned into line breaks, which keeps every place in it."""
    return text[:start] + "\n" * (end - start) + text[end:]
