"""Counting tokens without the model's tokenizer. It errs high, since a prompt has to fit."""

import re

# Small vocabularies spend a token on each digit, sign and line break.
_PIECE = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}| {2,8}|[^ ]")
# Letters that spell nothing, as in keys and hashes, split much finer than words.
_UNPRONOUNCEABLE = re.compile(r"[b-df-hj-np-tv-xz]{4}")
_GAP = "\n[… {:,} characters left out …]\n"


def count_tokens(text: str) -> int:
    count = len(_PIECE.findall(text)) + 2 * len(_UNPRONOUNCEABLE.findall(text))
    if not text.isascii():
        # Rare scripts and emoji go byte by byte.
        count += len(text.encode()) - len(text) - sum("\x80" <= c < "\u0500" for c in text) // 2
    return count


def shorten(text: str, tokens: int) -> str:
    """The text within `tokens`, keeping both ends: the question is usually at one of them."""
    keep = min(len(text), tokens * 8)
    while keep > 0:
        shorter = text
        if keep < len(text):
            head = keep * 3 // 5
            gap = _GAP.format(len(text) - keep)
            shorter = text[:head] + gap + text[len(text) - (keep - head) :]
        count = count_tokens(shorter)
        if count <= tokens:
            return shorter
        keep = min(keep - 1, keep * tokens * 97 // (count * 100))
    return ""
