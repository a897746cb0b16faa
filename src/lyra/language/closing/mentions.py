"""Where a message speaks of an errand, with the errand's own words masked."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lyra.language.closing import signs
from lyra.language.closing.errands import Errand, Fit, fit
from lyra.language.closing.lexicon import Word, akin, read
from lyra.language.cues import cue
from lyra.language.frames import sincere

LONGEST_MESSAGE = 4000
_BREAK = re.compile(
    r"([.!?;,\n…—–()]+| - | (?=(?:but|so(?! far)|because|cos|although|except|now i|and (?:i|we|then"
    rf"|now|still|it|they\w*|the|also|will|need|have\w*|{signs.PAST})|still (?:need|have"
    r"|got)\w*)\b))",
    re.IGNORECASE,
)
_TICK = re.compile("[✅✔✓☑]")
# "The boiler? Booked it" asks nothing.
_ECHO = re.compile(rf"^((?:the|my|that) \w+(?: \w+)?)\? (?=(?:{signs.PAST}|done)\b)", re.IGNORECASE)
_PAST = cue(signs.PAST)
_POLITE = cue(r"(?:can|could|would|will) (?:you|u)(?: please)?")


class Clause(NamedTuple):
    words: list[Word]
    terms: frozenset[str]
    asks: bool
    supposed: bool  # its sentence began with a condition


class Mention(NamedTuple):
    at: int  # which clause
    named: frozenset[str]  # the terms of the title that it has
    fit: Fit
    asks: bool
    said: str
    around: list[str]  # the clauses before and after it that are about no other errand


def clauses(message: str) -> list[Clause]:
    own = sincere(message[:LONGEST_MESSAGE]).replace("%", " percent")
    parts = _BREAK.split(_TICK.sub(" done,", _ECHO.sub(r"\1 ", own)))
    found, supposed = [], False
    for text, mark in zip(parts[::2], [*parts[1::2], ""], strict=True):
        if words := read(_POLITE.sub("please", text)):
            asks = "?" in mark and not _POLITE.search(text)
            asks = asks or bool(signs.ASKS.search(text.strip()))
            found.append(Clause(words, frozenset(w.term for w in words) - {""}, asks, supposed))
            supposed = supposed or words[0].text in ("if", "once", "unless")
        supposed = supposed and not set(mark) & set(".!?\n")
    return found


def mentions(task: Errand, said: Sequence[Clause], taken: set[int]) -> Iterator[Mention]:
    """`taken` has the clauses that name any open errand."""
    for at, clause in enumerate(said):
        if not task.core & clause.terms:
            continue
        beside = [
            other
            for n, other in enumerate(said[max(at - 2, 0) : at + 4], max(at - 2, 0))
            if n != at and (n not in taken or task.things & other.terms)
        ]
        nearby = clause.terms.union(*(other.terms for other in beside))
        around = [_masked(task, other.words) for other in beside if not other.asks]
        doubted = clause.asks or clause.supposed
        yield Mention(
            at,
            task.things & clause.terms,
            fit(task, clause.words, nearby),
            doubted,
            _masked(task, clause.words),
            around,
        )


def _masked(task: Errand, words: Sequence[Word]) -> str:
    """ "Paid the gas bill" as "did the thing", so that one model serves every errand."""
    found: list[str] = []
    for word in words:
        text = word.text
        if word.term in task.things:
            text = "thing's" if text.endswith("'s") else "thing"
            if word.text.endswith("ed") and not task.act:
                text = "did"
            elif found and found[-1].startswith("thing"):
                found.pop()
        elif word.term and task.act and akin(task.act, word.term):
            text = "did" if _PAST.fullmatch(text) else "doing" if text.endswith("ing") else "tackle"
        elif text == "got" and akin(task.act, "buy"):
            text = "did"
        found.append(text)
    return " ".join(found)
