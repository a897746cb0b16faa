"""Cutting a message into remarks: one thing said each, without what is asked or ordered."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lyra.language.claims.roles import ROLE
from lyra.language.cues import MY, I, cue
from lyra.language.talk import cash, modes

_SENTENCE = re.compile(
    r"(?:\b(?:dr|mr|mrs|ms|st|prof|e\.g|i\.e)\.|[.!?](?=[^\s.!?])|[^.!?。？！\n])+[.!?。？！]*",
    re.I,
)
_OWN = rf"(?:{I}|{MY})\b"
_BECAUSE = r"because|since|as|cos|coz|cuz|cause|bc|given(?: that)?|seeing as|considering|although"
_CUT = re.compile(
    r"[,;:](?!\d|/) *| [-–—]+ |—| {0,20}[()] *"
    rf"| (?=(?:and|but|so|{_BECAUSE}|though|btw|anyway|plus|also) (?:now |then )?{_OWN})"
    r"| (?=(?:and|but|so) (?:what|how|can|could|should|is it|any)\b)",
    re.I,
)
_LEAD = re.compile(
    rf"(?:(?:and|but|so|(?:{_BECAUSE})(?= {_OWN})|though|btw|anyway|plus|also|well|oh|ok|okay|hi"
    r"|hey|kindly"
    r"|hello|yeah|yes|lol|haha|ugh|um|fyi|ps|by the way|honestly|wait|sorry|actually|please|pls"
    r"|oops|whoops|correction|update|random|for (?:the record|context)|just so you know"
    r"|(?:keep|bear) in mind|(?:did|have) i (?:ever )?(?:tell|told|mention(?:ed)?)(?: you)?"
    r"|(?:you should know|turns out|remember|note|(?:jot|note) down|don'?t forget)"
    r"(?: that|(?=:| my| our| i\b| i'?m| we))|that(?= i\b| i'?m| my| we| our))(?:\W+|$))*",
    re.I,
)
_TRAIL = re.compile(r"(?:\b(?:btw|lol|haha|tho|by the way|fyi|anyway)\b|[\s.!?,]){1,8}$", re.I)
_ASKS = re.compile(
    r"(?:(?:what|which|where|who|how|why)(?:'?s|'re)?|when(?:'?s| (?:is|do|does|should|can|will))"
    r"|(?:do|does|did|is|are|am|was|were|can|could|should|would|will|shall|have|has|isn'?t)"
    r" (?:i|we|you|u|it|there|this|that|these|he|she|they|my|our|anyone)"
    r"|(?:\w+ ){1,3}(?:how|what|where|why) (?:do|can|should|would) (?:i|we|you)"
    r"|is|are|does|should(?! (?:be|have|say)\b)|could|would|any(?:one|body)?|or (?:is|should|do)"
    r"|i (?:was )?wonder\w*|i(?:'d| would)? (?:want|need|like) (?:you|to know))\b",
    re.I,
)
_ORDERS = re.compile(
    r"(?:write|give|tell|show|list|explain|describe|make|create|generate|draft|find|suggest"
    r"|recommend|help|compare|summari[sz]e|convert|calculate|define|provide|remind|forget|set"
    r"|add|log|start|delete|cancel|snooze|include|say|rate|answer|rewrite|plan|pick|choose|send"
    r"|move|push|postpone|reschedule|remove|change(?= the\b)"
    r"|erase|wipe|purge|(?:record|track|enter)(?= [-+]?\d)|jot|new note"
    r"|ignore|let'?s|save|append|note)\b(?! (?:is|was|has)\b)",
    re.I,
)
_ERASES = re.compile(r"forget|erase|wipe|purge", re.I)
_SUPPOSES = cue(
    r"^(?:if(?= (?:i|we|my|our|you)\b)|unless|whether|maybe|perhaps|suppose)|i wish|i'?d be"
    r"|i would be"
)
_UNSURE = cue(
    rf"{I} (?:\w+ )?(?:might|may|could)(?! ?n[o']t| never)|someday|some day|one day"
    r"|thinking (?:of|about) \w+ing|considering|tempted|not sure (?:if|whether)"
    r"|^(?:the )?next time (?:i|we|you)"
)
_NEW_SUBJECT = re.compile(rf"{_OWN}|{ROLE}(?:'?s)? \w|(?-i:[A-Z]\w+ (?:is|has|\w+s) )", re.I)
_OVER = cue(
    r"no longer|any ?more|(?<!am )(?<!'m )(?<!im )(?<!get )(?<!got )(?<!getting )used to"
    rf"|^(?:{I} |\w+ )?(?:have |has |just |finally )*(?:quit|stopped|gave up|given up|sold|left"
    r"|dropped|ditched|uninstalled|ripped out|closed|cancell?ed|got rid of|resigned|came off"
    r"|broke up|split up|moved out)|(?:took|taken) me off|^off \w+ for good"
)
_AND_THEN = re.compile(
    r" (?:and|for|so)(?= (?:i |we )?(?:had|bought|got|started|joined|took|moved|switched|went|now"
    r"|am|opened)\b)",
    re.I,
)
# What a question or an order takes for granted.
_GRANTED = re.compile(
    rf"\b{MY} (?:[\w-]+ ){{0,3}}?{ROLE},? (?-i:[A-ZÀ-Þ][^\W\d]+)"
    rf"|\b{MY} (?:[\w-]+ ){{0,3}}?{ROLE},? (?:who|that) (?:is|has|\w+s)\b[^,?]{{3,80}}"
    r"|^(?:as|being) an? (?:(?!wh|how|should|can|is\b|do\b)[\w-]+ ?){1,5}",
    re.I,
)


@dataclass(frozen=True)
class Remark:
    text: str  # the whole message
    start: int
    head_end: int  # of its first clause
    end: int
    over: bool = False  # it says that something has ended

    @property
    def words(self) -> str:
        return self.text[self.start : self.end]

    @property
    def head(self) -> str:
        return self.text[self.start : self.head_end]


def remarks(text: str) -> list[Remark]:
    """Of a text that `frames.sincere` has been through."""
    return [
        r for sentence in _SENTENCE.finditer(text) for r in _of_sentence(text, *sentence.span())
    ]


def _of_sentence(text: str, start: int, end: int) -> list[Remark]:
    found: list[Remark] = []
    clauses = list(_clauses(text, start, end))
    questioned = text[start:end].rstrip().endswith(("?", "？"))
    recalled = re.search(r"\b(?:did|have) i (?:ever )?(?:tell|told|mention)", text[start:end], re.I)
    asks = [
        bool(_ASKS.match(text[a:b])) and not re.match("what i ", text[a:b], re.I)
        for a, b in clauses
    ]
    if questioned and clauses and not any(asks) and not recalled:
        asks[-1] = True
    joined = False
    for (a, b), asked in zip(clauses, asks, strict=True):
        clause = text[a:b]
        if _SUPPOSES.search(clause):
            break
        relative = (
            re.match(r"(?:who|which) (?:is|has|was|\w+s)\b", clause, re.I) and a > clauses[0][0]
        )
        if joined and relative:
            found[-1] = replace(found[-1], end=b)
        elif asked or _is_an_order(clause) or _UNSURE.search(clause):
            granted = _GRANTED.search(text[a:end])
            if granted and granted.start() < b - a and not _ERASES.match(clause):
                last = a + len(granted[0].rstrip()) + granted.start()
                found.append(Remark(text, a + granted.start(), last, last))
            joined = False
        elif found and a < found[-1].end:
            continue
        else:
            over = bool(_OVER.search(clause))
            if joined and not (over or found[-1].over or _NEW_SUBJECT.match(clause)):
                found[-1] = replace(found[-1], end=b)
            else:
                found.append(Remark(text, a, b, b, over))
            joined = True
    return found


def _is_an_order(clause: str) -> bool:
    """Modes and the cash table take theirs in the midst of other talk too."""
    switch = modes.switch(clause)
    return bool(
        _ORDERS.match(clause)
        or (switch and not switch.more)
        or modes.watching(clause) is not None
        or any(move.amount for move in cash.read(clause).moves)
    )


def _clauses(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    cuts = [cut.span() for cut in _CUT.finditer(text, start, end)]
    if _OVER.search(text[start:end].lstrip()):
        cuts += [cut.span() for cut in _AND_THEN.finditer(text, start, end)]
    for stop, resume in [*sorted(cuts), (end, end)]:
        start += len(text[start:stop]) - len(text[start:stop].lstrip(" -*•"))
        lead = _LEAD.match(text, start, max(start, stop))
        first = lead.end() if lead else start
        trail = _TRAIL.search(text, max(first, stop - 40), max(first, stop))
        last = trail.start() if trail else stop
        if any(map(str.isalnum, text[first:last])):
            yield first, last
        start = max(start, resume)
