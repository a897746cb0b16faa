"""What keeps returning unresolved in the user's talk. Pure functions."""

import re
from collections.abc import Sequence
from itertools import takewhile

from lyra.dream.talk import Said, days
from lyra.language.text.gist import sentences
from lyra.language.text.terms import lowered, terms

DAYS = 3  # on which a topic must have come up
_STUCK = re.compile(
    r"\b(?:stuck|stall(?:ed|ing|s)|blocked|on hold|standstill|no progress|nowhere|behind (?:on"
    r"|with)|(?:put|puts|putting) (?:\w+ ){0,3}off|procrastinat\w+|avoiding|dreading|struggl\w+"
    r"|worr(?:y|ied|ying)|unresolved|undecided|torn|(?:not sure|don't know) (?:what|how|whether|if)"
    r"|still (?:\w+n't|not|no|need|waiting|have to|broken)|keep meaning"
    r"|(?:can't|cannot) (?:decide|figure|get|face|seem)"
    r"|(?:haven't|hasn't|didn't) (?:\w+ )?(?:touch|start|finish|move|work|got|get|done|made)\w*)\b"
)
_OVER = re.compile(
    r"\b(?:finished|done|solved|sorted|fixed|resolved|completed?|submitted|settled|unstuck"
    r"|unblocked|no longer|any ?more|back on track|moving again|(?:gave|given) up|cancell?ed)\b"
)
_UNREAL = re.compile(
    r"n't\b|\b(?:not|never|nothing|if|when|once|until|will|want|wish|hope|need|should|must|to be"
    r"|to get|almost|nearly|half)\b|'ll\b|\?"
)
_OWNED = re.compile(r"\b(?:my|our|the)(?= ([^\W\d_]{3,30})\b(?: ([^\W\d_]{3,30})\b)?)")
_VAGUE = frozenset(
    terms(
        "new old big little whole last next first second best right wrong damn stupid thing stuff "
        "time day week weekend month year morning evening night moment way end rest problem issue "
        "project idea point fact reason one lot life mind head"
    )
)


def is_stuck(text: str) -> bool:
    return bool(_STUCK.search(_plain(text)))


def is_over(text: str, names: Sequence[str]) -> bool:
    """Whether the message says that the named matter is dealt with."""
    about = [_plain(sentence) for sentence in sentences(text) if names_it(sentence, names)]
    return any(
        _OVER.search(s) and not _UNREAL.search(s) and ("no longer" in s or not is_stuck(s))
        for s in about
    )


def names_it(text: str, names: Sequence[str]) -> bool:
    said = f" {' '.join(terms(text))} "
    return any(key and f" {' '.join(key)} " in said for key in map(terms, names))


def since_resolved(talk: Sequence[Said], names: Sequence[str]) -> list[Said]:
    return [*takewhile(lambda said: not is_over(said.text, names), reversed(talk))][::-1]


def keeps_returning(talk: Sequence[Said], *, is_project: bool) -> bool:
    """A bare topic needs more to show than a project, which the user has said matters."""
    troubled = days([said for said in talk if is_stuck(said.text)])
    return len(days(talk)) >= DAYS and len(troubled) >= (1 if is_project else 2)


def topics(talk: Sequence[Said]) -> list[str]:
    """The things that troubled messages name, as in "my thesis". The most named come first."""
    found: dict[str, list[str]] = {}
    for said in talk:
        if is_stuck(said.text):
            for pair in _OWNED.findall(_plain(said.text)):
                word = pair[1] if _VAGUE.issuperset(terms(pair[0])) else pair[0]
                if not _VAGUE.issuperset(terms(word)):
                    found.setdefault(terms(word)[0], []).append(word)
    return [each[0] for each in sorted(found.values(), key=len, reverse=True)]


def telling(text: str, names: Sequence[str]) -> str:
    """The sentence that says most about the matter."""
    return max(sentences(text), key=lambda s: (names_it(s, names), is_stuck(s)), default="")


def _plain(text: str) -> str:
    return lowered(text).replace("’", "'")
