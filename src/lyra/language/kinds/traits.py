"""What kind of remark a text is, whatever it is about. Stored with each item."""

import re
from enum import IntFlag

from lyra.language.frames import sincere
from lyra.language.text.terms import lowered


class Trait(IntFlag):
    FIRST_PERSON = 1
    SECOND_PERSON = 2
    ASKS = 4  # it ends in a question
    ONLY_ASKS = 8
    STANCE = 16  # a like, a dislike, a need or a limit of the speaker's
    EVENT = 32  # something that the speaker did
    TIME = 64
    NUMBER = 128
    NAME = 256
    CHANGE = 512  # it says that something is different now
    PASTED = 1024  # code, a list or a template
    ECHO = 2048  # her answer to a question about what the user had said; set by the journal
    HERS = 4096  # set by the journal
    REASON = 8192
    QUOTED = 16384  # a fact that a message says too
    FORMER = 32768  # a fact as it once was


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


_SELF = r"(?:i|we)(?:'m|'ve|'re|'d|m|ve)?"
_CUES = {
    Trait.FIRST_PERSON: _words(rf"{_SELF}|my|our|me"),
    Trait.STANCE: _words(
        rf"{_SELF} (?:[\w']+ ){{0,4}}?(?:prefer|love|like|enjoy|hate|dislike|avoid|refuse"
        r"|adore|never"
        r"|only|always|can't|cannot|cant|won't|don't|dont|do not|need|require|value|follow|find"
        r"|allergic|intolerant|afraid|scared|fan|interested|(?:un)?comfortable|sensitive"
        r"|passionate|vegan|vegetarian)"
        r"|favou?rite|allergy|allergies|intolerance|aversion|phobia|preference|priority"
        r"|(?:gives?|makes?) me|for me"
    ),
    Trait.EVENT: _words(
        rf"{_SELF} (?:\w+ ){{0,2}}?(?:\w{{2,}}ed|went|got|took|made|had|saw|met|bought|won|lost|ran"
        r"|began|wrote|found|gave|did|been|read|left|built|sold|broke|came|spent)"
    ),
    Trait.TIME: _words(
        r"yesterday|today|tonight|tomorrow|ago|recently|lately|since|just|other day"
        r"|(?:last|this|next|past) (?:\w+ )?(?:week|weekend|month|year|night|summer|winter|spring"
        r"|fall|autumn)|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:19|20)\d\d"
        r"|january|february|march|april|june|july|august|september|october|november|december"
        r"|(?:day|week|month|year)s"
    ),
    Trait.NUMBER: _words(r"\d+\w*|two|three|four|five|six|seven|eight|nine|ten|twice|second|third"),
    Trait.CHANGE: _words(
        r"now|nowadays|new|moved|switched|changed|swapped|replaced|quit|stopped|gave up|sold"
        r"|no longer|any ?more|instead|actually|these days|update|correction|rescheduled"
    ),
    Trait.REASON: _words(r"because|since|so that|that's why|inspired|wanted to|helps?|cause"),
}
_NAME = re.compile(r"[a-z] (?!I\b)[A-Z]\w|\"\w")
_PASTED = re.compile(r"```|[{};]\s*\n|\n[^\S\n]*(?:[-*#]|\d+[.)]) |\n.*\n.*\n")
_YOU = _words(r"you|your|you're|you've")
_SENTENCE = re.compile(r"[^.!?？。\n]+[.!?？。]*")
_QUESTION = re.compile(
    r"[?？][^\w?？]*$|^\W*(?:(?:and|so|hey|ok|but),? )?(?:(?:what|where|when|who|how|why)(?:'?s|"
    r" (?:\w+ )?(?:is|are|was|were|do|does|did|am|should|can|will))"
    r"|(?:do|did|can|could) (?:you|i|we)"
    r"|remind me (?:what|where|when|who))\b[^.!]*$",
    re.IGNORECASE,
)


def traits(text: str) -> Trait:
    text = text.replace("’", "'")
    sentences = [s for s in _SENTENCE.findall(text) if any(map(str.isalnum, s))]
    asked = [bool(_QUESTION.search(sentence)) for sentence in sentences]
    # What is merely asked is not said, so the cues look at the statements.
    told = " ".join(s for s, asks in zip(sentences, asked, strict=True) if not asks)
    low, whole = lowered(told), lowered(text)
    found = [trait for trait, cue in _CUES.items() if cue.search(low)]
    if Trait.CHANGE in found and not _CUES[Trait.CHANGE].search(lowered(sincere(told))):
        found.remove(Trait.CHANGE)  # "what if I moved to Tokyo" is no news
    if _NAME.search(told):
        found.append(Trait.NAME)
    if _PASTED.search(text):
        found.append(Trait.PASTED)
    if "you" in whole and len(_YOU.findall(whole)) > len(_CUES[Trait.FIRST_PERSON].findall(whole)):
        found.append(Trait.SECOND_PERSON)
    if any(asked[-2:]):
        found.append(Trait.ASKS)
    if any(asked) and len(told) < 12:
        found.append(Trait.ONLY_ASKS)
    return Trait(sum(found))
