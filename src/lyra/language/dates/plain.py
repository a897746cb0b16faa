"""A text as the rules read it: lower case, one spelling a word, and numbers in digits."""

import re

from lyra.language.dates.shapes import Span
from lyra.language.dates.words import CARDINALS, ORDINALS, SPELLINGS, TENS, ordinal

_VALUES = {word: n for words in (CARDINALS, ORDINALS) for n, word in enumerate(words)}
_VALUES |= {word: 20 + 10 * n for n, word in enumerate(TENS)}
_VALUES |= {"twentieth": 20, "thirtieth": 30, "oh": 0}

_ONES, _TEENS, _TENS = "|".join(CARDINALS[1:10]), "|".join(CARDINALS[10:]), "|".join(TENS)
_TWO_DIGITS = rf"(?:(?:{_TENS})(?:[ -](?:{_ONES}))?|{_TEENS})\b"
_CARDINAL = rf"(?:{_TWO_DIGITS}|(?:{_ONES})\b)"
_TOKEN = re.compile(
    r"(?P<space>\s+)|\b(?:"
    rf"(?:two thousand(?: and)?|twenty(?= (?:twenty|thirty|{_TEENS})\b)) (?P<year>{_CARDINAL})"
    rf"|(?P<nth>(?:(?:twenty|thirty)[ -])?(?:{'|'.join(ORDINALS[1:])})|twentieth|thirtieth)\b"
    rf"|(?P<hour>{'|'.join(CARDINALS[1:13])})[ -](?P<minute>{_TWO_DIGITS}|oh (?:{_ONES})\b)"
    r"(?![ -](?:min|hour|day|week))"
    rf"|(?P<number>{_CARDINAL}))|[a-z0-9]+|.",
    re.DOTALL,
)
_MARKS = {"’": "'", "‘": "'", "–": "-", "—": "-", "‑": "-", "“": '"', "”": '"', "\ufeff": " "}


class Plain:
    def __init__(self, original: str) -> None:
        self.original = original
        self._starts: list[int] = []
        self._ends: list[int] = []
        words = []
        for token in _TOKEN.finditer("".join(map(_fold, original))):
            words.append(word := _spell(token))
            if word == token[0]:
                self._starts += range(token.start(), token.end())
                self._ends += range(token.start() + 1, token.end() + 1)
            else:
                self._starts += [token.start()] * len(word)
                self._ends += [token.end()] * len(word)
        self.text = "".join(words)

    def source(self, span: Span) -> Span:
        """Where a span of the plain text lies in the original."""
        return self._starts[span[0]], self._ends[span[1] - 1]

    def said(self, span: Span) -> str:
        return self.original[slice(*self.source(span))]


def _fold(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    return _MARKS.get(character, character).lower()[0]


def _spell(token: re.Match[str]) -> str:
    if token["space"]:
        return "\n" if "\n" in token[0] else " "
    if token["year"]:
        return str(2000 + _value(token["year"]))
    if token["nth"]:
        return ordinal(_value(token["nth"]))
    if token["hour"]:
        return f"{_value(token['hour'])}:{_value(token['minute']):02}"
    if token["number"]:
        return str(_value(token["number"]))
    return SPELLINGS.get(token[0], token[0])


def _value(words: str) -> int:
    return sum(_VALUES[word] for word in re.split("[ -]", words))
