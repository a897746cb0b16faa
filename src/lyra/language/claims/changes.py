"""How a message says that something is different now, was wrong, or comes on top."""

import re

from lyra.language.claims.shapes import Stance
from lyra.language.cues import cue
from lyra.language.text.terms import terms

_ADDS = cue(
    r"also|too(?= ?[,.!]|$)|as well|another|second|on top of|in addition|added|both|on the side"
    r"|their own|(?:his|her) own|extra|keeping|alongside|plus|side (?:job|gig)|(?:two"
    r"|three) \w+s now"
)
_CORRECTS = cue(
    r"correction|correct(?:ed|ing)?|wrong|mistake\w*|misspoke|mis(?:typed|spel\w+|read|informed"
    r"|remembered|heard)|typo|autocorrect|i meant?|meant to (?:say|type|write)|my bad|w?h?oops"
    r"|mixed|muddled|confused \w+ with|scratch that|strike that|ignore what|disregard|i lied"
    r"|wait,? no|no,? wait|(?:is|it'?s|are|'m|was) actually|should (?:be|have (?:said|been))"
    r"|brain ?(?:fart|freeze)|turns out (?:that|the|it|our)|(?:it'?s|is) spel\w+|i (?:said"
    r"|told you)|in fact|double.?checked|misled|slip of|set me straight|mess(?:ed|ing) (?:that"
    r"|it) up|(?:why|that) i said|fix that|to be clear|(?:is|are) really(?= (?-i:[A-Z])| an? )"
    r"|actually(?=[,.!]|$)"
)
_CHANGES = cue(
    r"instead|switch(?:ed|ing)|swapped|changed|replac(?:ed|ement)|upgraded|traded|migrated|ported"
    r"|transferred|converted|pushed|postponed|rescheduled|renamed|rewrote|rebranded|promoted"
    r"|in (?:its|his|her) place|took over|(?:my|the|our) (?:old|previous)|the (?:other|last) one"
    r"|no more|from now on|a different|moved (?:all|everything|over|me|us)|over to|relocated"
    r"|went (?:fully|full|back to)|permanently|for good|pulled \w+ out|ended (?:things|it)"
)
_UPDATES = cue(
    r"(?<!right )(?<!for )(?<!years )(?<!yrs )now(?:adays)?|these days|moved|became|update"
    # "The wifi at the new flat" only says where.
    r"|(?<!at the )(?<!in the )(?<!of the )(?<!for the )(?<!for my )(?<!of my )new"
)
_VALUE = (
    r"(?:an? |the |in |at |on )?(?P<value>[\w'-]+(?: (?!to\b|for\b|with\b|but\b)[\w'-]+){0,2}?)"
)
# The words that name the value which no longer holds.
_DROPPED = [
    re.compile(pattern, re.I)
    for pattern in (
        r"\b(?:switched|moved|changed|migrated|went|upgraded|transferred"
        rf"|relocated)\b[\w ]{{0,30}}?(?P<cut> from {_VALUE})(?= to\b)",
        rf"\b(?:swapped|replaced|traded)(?P<cut> (?!it\b|my\b|our\b|the\b){_VALUE})(?= (?:for"
        r"|with)\b)",
        rf"(?P<cut>,? (?:instead of|rather than) {_VALUE})(?=$|[,.]| now)",
    )
]
_DENIED = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?P<cut>(?:,| and|(?<!\bis)(?<!\bam)(?<!'m)(?<!'s)(?<!im)(?<!its)) not {_VALUE})(?=$"
        r"|[,.])",
        rf"(?P<cut>(?:^not| isn'?t| is not| wasn'?t) {_VALUE})(?=$|,| but\b)",
    )
]
_NOT_THIS_BUT_THAT = re.compile(r"\b(?:not|isn'?t) [\w' ]{1,30}, ?(?:it'?s|but|my|i'?m)\b", re.I)


def stance(message: str) -> Stance:
    if _CORRECTS.search(message) or _NOT_THIS_BUT_THAT.search(message):
        return "corrects"
    if _ADDS.search(message):
        return "adds"
    if _CHANGES.search(message):
        return "changes"
    return "updates" if _UPDATES.search(message) else "tells"


def without_old_value(text: str, stance: Stance) -> tuple[str, list[str]]:
    """ "I switched from tea to coffee" gives "I switched to coffee", and the terms of "tea"."""
    dropped: list[str] = []
    for pattern in [*_DROPPED, *(_DENIED if stance == "corrects" else ())]:
        if found := pattern.search(text):
            dropped += terms(found["value"])
            text = text[: found.start("cut")] + text[found.end("cut") :]
    return text.strip(" ,"), dropped
