"""A title as an act and its things, and how well a clause fits it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from lyra.language.claims.roles import ROLE
from lyra.language.closing.lexicon import ACTS, DUE, Word, akin, read
from lyra.language.closing.signs import PAST

LONGEST_TITLE = 300
_ARTICLES = frozenset(["the", "a", "an", "my", "our", "that", "this", "those", "some"])
_LINKS = frozenset(["for", "to", "on", "in", "of", "at", "with", "about", "from", "into"])
_PERSON = re.compile(rf"(?:{ROLE})(?:'?s)?", re.IGNORECASE)
_WHO = re.compile(r"(?:i|we)(?:'\w+)?|ive|im|just|finally|already|and|have|has|is|are|was|got|been")
_VERBAL = re.compile(rf"{PAST}|\w{{3,}}ly")
# How it came to be owed is no part of the errand.
_OWING = re.compile(
    r"^(?:still (?:haven'?t|have not)|(?:promised|told) (?:[\w']+ ){1,3}?(?:i'?d|i would|i'?ll))"
    r" (?=\w+ (?:the|an?|my|our|his|her|their) \w)",
    re.IGNORECASE,
)
_IS_DUE = re.compile(r"\b(?:due|deadline|expires)$", re.IGNORECASE)

Act = Literal["same", "other", "none"]


class Errand(NamedTuple):
    act: str  # empty if the title only names a thing
    things: frozenset[str]
    # What follows "about" or "before" only says why, and need not be said again.
    core: frozenset[str]
    heads: frozenset[str]  # "laptop" in "work laptop"


class Fit(NamedTuple):
    share: float  # of the errand's core that is named
    act: Act
    rival: bool  # something else stands where a word of the title would
    extra: bool  # it is all named, but with a word that may make it another


@lru_cache(maxsize=4096)
def errand(title: str) -> Errand:
    title = title[:LONGEST_TITLE]
    words = read(_OWING.sub("", title))
    meant = [at for at, word in enumerate(words) if word.term]
    act = ""
    if len(meant) > 1:
        first, last = words[meant[0]], words[meant[-1]]
        if words[0].text in ("get", "have") and _VERBAL.fullmatch(last.text):
            act = last.term
        elif (first.term in ACTS and (not meant[0] or words[meant[0] - 1].text == "to")) or (
            not meant[0] and words[1].text in _ARTICLES
        ):
            act = first.term
        elif last.term in ACTS and last.text.endswith(("al", "ing", "ion")):
            act = last.term
    if not act and words and words[0].text == "get" and len(meant) == 1:
        act = "buy"
    if not act and _IS_DUE.search(title):
        act = DUE
    things = frozenset(word.term for word in words) - {"", act}
    why = [at for at, word in enumerate(words) if word.text in ("before", "because", "so", "if")]
    core = things & {word.term for word in words[: min(why, default=None)]}
    heads = things - {word.term for word, then in pairwise(words) if then.term in things}
    return Errand(act, things, core or things, heads)


def fit(task: Errand, words: Sequence[Word], nearby: frozenset[str]) -> Fit:
    """`nearby` has the terms of the clause and of those beside it."""
    places = [at for at, word in enumerate(words) if word.term in task.things]
    share = len(task.core & nearby) / len(task.core)
    attached = [
        word
        for at in places
        for word in (*_before(words, at), *_after(task, words, at))
        if word.term and word.term not in task.things and not _is_verb(word, task)
    ]
    if share < 1:
        attached += [w for w in _objects(task, words) if w.term and w.term not in task.things]
    owned = any(_PERSON.fullmatch(word.text) or word.text.endswith("'s") for word in attached)
    rival = bool(attached) and (share < 1 or owned)
    return Fit(share, _act(task, words), rival, bool(attached) and not rival)


def _is_verb(word: Word, task: Errand) -> bool:
    """A bare "water" or "phone" beside a thing is a noun, unless it is the errand's own act."""
    doing = word.term in ACTS and word.text.endswith("ing")
    return doing or akin(word.term, task.act) or bool(_VERBAL.fullmatch(word.text))


def _before(words: Sequence[Word], at: int) -> list[Word]:
    """The words that a thing hangs on: "water" in "water bill", "hotel" in "hotel in Oslo"."""
    lead = [word for word in words[max(at - 3, 0) : at] if word.text not in _ARTICLES]
    if len(lead) > 1 and lead[-1].text in _LINKS and lead[-1].text != "of":
        return lead[-2:-1]
    return list(words[max(at - 1, 0) : at])


def _after(task: Errand, words: Sequence[Word], at: int) -> list[Word]:
    """The words that narrow a thing: "Ida" in "aunt Ida" and in "card off to Ida"."""
    rest = [w for w in words[at + 1 : at + 6] if w.text not in _ARTICLES]
    if rest and rest[0].term and not _is_verb(rest[0], task):
        return [] if words[at].text.endswith("'s") and len(rest) == 1 else rest[:1]
    if rest and (rest[0].text in ("off", "out", "over", "up", "in", "back") or rest[0].term):
        rest = rest[1:] if len(rest) > 1 and rest[1].text in _LINKS else rest
    if len(rest) > 1 and rest[0].text in _LINKS:
        return rest[2:3] if rest[1].text in ("new", "old") else rest[1:2]
    return []


def _objects(task: Errand, words: Sequence[Word]) -> list[Word]:
    """What the act is done to, when a word of the title does it: "Ida ordered pizza"."""
    bare = [word for word in words if word.text not in _ARTICLES]
    return [
        what
        for who, verb, what in zip(bare, bare[1:], bare[2:], strict=False)
        if who.term in task.things and verb.term and akin(verb.term, task.act)
    ]


def _act(task: Errand, words: Sequence[Word]) -> Act:
    others = [at for at, word in enumerate(words) if word.term and word.term not in task.things]
    if task.act and any(akin(task.act, words[at].term) for at in others):
        return "same"
    for at in others:
        leads = not at or _WHO.fullmatch(words[at - 1].text)
        if words[at].term in ACTS and (leads or words[at].text.endswith("ed")):
            return "other"
    return "none"
