"""Plain text, and the decoding that all kinds of text share."""

import re
from contextlib import suppress

from lyra.errors import InvalidInput
from lyra.language.text.decoding import decode, is_wide
from lyra.library.documents.sections import Outline, Reading

MAX_LINES = 2_000_000
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_COLOURS = re.compile(r"\x1b\[[0-9;]{0,30}m")  # in text saved from a terminal
_BLANK_LINE = re.compile(r"\n[ \t\xa0]*\n")
_CHAPTER = re.compile(
    r"(?i:chapter|part|book) (?:\d{1,4}|[IVXLC]{1,8})(?:[.:]? [A-Z—–-].{0,80}|\.?)"
)


def is_binary(head: bytes) -> bool:
    text = decode(head).rstrip("\0\x1a")
    odd = len(_CONTROLS.findall(text)) + (text.count("\ufffd") if is_wide(head) else 0)
    return odd > 1 + len(text) // 100


def decoded(data: bytes, declared: str | None = None) -> str:
    """With plain line ends. A declared encoding counts only where the bytes are not Unicode."""
    text = _CONTROLS.sub("", _COLOURS.sub("", _decoded(data, declared)))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise InvalidInput(f"it has over {MAX_LINES:,} lines")
    return text


def _decoded(data: bytes, declared: str | None) -> str:
    if is_wide(data):
        return decode(data)
    text = data.decode("utf-8-sig", "replace")
    broken = text.count("\ufffd")
    if not broken or 5 * broken < len(text) - len(text.encode("ascii", "ignore")):
        return text  # UTF-8, at worst with a few stray bytes
    # Pages that say Latin-1 or Unicode, and are not, are nearly always Windows-1252.
    if declared and not re.fullmatch(r"utf.*|.*ascii|iso-8859-1|latin-?1", declared.lower()):
        with suppress(LookupError, ValueError):
            return data.decode(declared, "replace")

    from charset_normalizer import from_bytes

    guesses = from_bytes(data)
    best = guesses.best()
    if best is None or any(
        "cp1252" in guess.could_be_from_charset and guess.chaos <= best.chaos for guess in guesses
    ):
        return decode(data)
    return str(best)


def read(text: str) -> Reading:
    outline = Outline()
    for block in _BLANK_LINE.split(text):
        if _CHAPTER.fullmatch(block.strip()):
            outline.heading(block)
        else:
            outline.block(block)
    return None, outline.sections()
