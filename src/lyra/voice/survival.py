"""Whether the names and numbers of a draft come through a rewording."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from lyra.language.text import verbatim

# A capital that does not open a sentence.
_NAME = re.compile(r"(?<=[^.!?:] )(?!I\b)[A-ZÀ-Þ][^\W\d_]+")


@dataclass(frozen=True)
class Survival:
    names: int
    names_kept: int
    numbers: int
    numbers_kept: int
    numbers_made_up: int
    replies: int
    copied: int  # the draft word for word, which keeps everything and shows no voice


def survival(cases: Iterable[tuple[str, str, str]]) -> Survival:
    """Of (what the user said, draft, reply)."""
    rows = []
    for said, draft, reply in cases:
        names, words = set(_NAME.findall(draft)), re.findall(r"\w+", reply)
        wanted, given = verbatim.numbers(draft), verbatim.numbers(reply)
        made_up = given - wanted - verbatim.numbers(said)
        copied = words == re.findall(r"\w+", draft)
        kept = names.intersection(words)
        rows.append((*map(len, (names, kept, wanted, wanted & given, made_up)), 1, copied))
    return Survival(*map(sum, zip(*rows, strict=True)))
