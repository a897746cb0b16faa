"""A message cut into clauses, each with the occasions that it names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lyra.language.cues import I, cue
from lyra.language.dates import When

_BREAK = re.compile(
    r"(?P<stop>(?<!\bdr)(?<!\bmr)(?<!\bms)(?<!\bmrs)(?<!\bst)(?<!\bprof)(?<!\be\.g)"
    r"[.!?…]{1,9}(?=[\s\"')]|$)|\.{3}|\n+|;)"
    r"|(?P<comma>,(?!\d{3}))|:(?=\s)| -{1,2} |[—–]"
    r"|\b(?:but|because|cause(?= i)|cos|coz|cuz|bc|although|though|tho|anyways?|btw|lol|lmao|haha"
    r"|otherwise|which|by the way|or else|(?:so|or|since)(?= (?:i|we|im|ill|it|its|she|he|they"
    r"|that|the|my|no|now|can|could|what|please|pls|don'?t|remind|need|gotta|have)\b))\b"
    r"|(?P<joint>\b(?:and then|and also|and|then|plus)\b|[&+](?= ))",
    re.IGNORECASE,
)
_SUBJECT = cue(
    rf"{I}|ill|it|it'?s|s?he|s?he'?s|they|they'?re|that'?s|there'?s?|now|also|what|why|how|can"
    r"|could|please|pls|remind|don'?t|gotta|need|have to|must|still|so|oh|ugh|thanks|thx|no|not"
    r"|(?:the|my|our|his|her) (?:[\w']+ ){1,3}(?:is|are|was|were|has|have|comes|starts|wants|needs)"
)
_LISTED = re.compile(r" ?[a-z]+(?: [a-z]+)?(?:, [a-z]+(?: [a-z]+)?,?)* and \w", re.IGNORECASE)
_LONG = 9  # words, after which "and" more likely starts a clause than joins two things


@dataclass(frozen=True)
class Clause:
    start: int
    end: int
    words: str
    sentence: int
    opener: str  # what parts it from the clause before, such as "and" or ","
    closer: str

    def names(self, when: When) -> bool:
        return any(start < self.end and end > self.start for start, end in when.spans)


def clauses(text: str, whens: Sequence[When]) -> list[Clause]:
    found: list[Clause] = []
    start, sentence, opener = 0, 0, ""
    for end, after, stops in (*_breaks(text, whens), (len(text), len(text), True)):
        piece, mark = text[start:end], text[end:after].lower()
        if re.search(r"\w", piece):
            start += len(piece) - len(piece.lstrip())
            words = piece.strip()
            found.append(Clause(start, start + len(words), words, sentence, opener.strip(), mark))
            opener = ""
        start, sentence, opener = after, sentence + stops, f"{opener} {mark}"[-20:]
    return found


def _breaks(text: str, whens: Sequence[When]) -> Iterator[tuple[int, int, bool]]:
    marks = [
        mark
        for mark in _BREAK.finditer(text)
        if not any(a <= mark.start() and mark.end() <= b for when in whens for a, b in when.spans)
    ]
    firm = [mark.start() for mark in marks if not mark["joint"]]
    start = 0
    for mark in marks:
        ahead = text[mark.end() : mark.end() + 80]
        if (mark["joint"] or mark["comma"]) and not _SUBJECT.match(ahead.lstrip()):
            end = next((at for at in firm if at > mark.start()), len(text))
            left, right = _named(whens, start, mark.start()), _named(whens, mark.end(), end)
            two = left and right - left
            said = len(text[start : mark.start()].split())
            if mark["joint"] and not (two or (right and not left and said > _LONG)):
                continue
            if mark["comma"] and not two and said > 2 and _LISTED.match(ahead):
                continue
        yield mark.start(), mark.end(), bool(mark["stop"])
        start = mark.end()


def _named(whens: Sequence[When], start: int, end: int) -> set[int]:
    return {n for n, when in enumerate(whens) if any(start <= a < end for a, _ in when.spans)}
