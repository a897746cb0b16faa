"""The gate: does a message ask for something, answer her, tell something, or none of these?

It decides only whether a model looks, so it errs towards yes, and passes what it cannot read.
Two small classifiers judge the message alone; her last reply and what is open do the rest.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Literal

from lyra.language.claims import Embed, claims
from lyra.language.commitments import notice
from lyra.language.commitments.message import own_words
from lyra.language.commitments.signs import APPOINTMENT, BIRTHDAY, DEADLINE, OWED
from lyra.language.cues import MY, I, cue
from lyra.language.dates import When, dates
from lyra.language.english import is_english
from lyra.language.grounding import MOST_READ, share_in
from lyra.language.kinds import answers
from lyra.language.kinds.questions import is_small_talk, spelt_out
from lyra.language.linear import Linear

NEEDED = Linear(Path(__file__).with_name("needed.json"))  # that there is something to do or keep
ASKED = Linear(Path(__file__).with_name("asked.json"))  # that this is a request, given that
# Logarithms of the odds at which a message passes: with a sign of something to do, and without.
WITH_SIGN, WITHOUT = -1.5, 0.0
MOST_JUDGED = 8  # sentences

# Words that bring up a family of actions.
_FAMILIES = {
    "reminders": cue(
        r"remind\w*|remainder|alarms?|timers?|wake|woken|nudge|ping|poke|nag|buzz|alert\w*|notif\w+"
        r"|calend[ae]r|diary|agenda|(?:re)?schedul\w+|appointments?|appt|events?|meetings?|book"
        r"|reserve|reservation|snooze|postpone|pencil|forget|to.?dos?|check (?:in|on me)|chase"
    ),
    "notes": cue(
        r"notes?|jot|(?:write|take|get|put) (?:\w+ ){0,2}down|(?:save|keep|store) (?:th\w+|it)"
    ),
    "projects": cue(r"projects?|tasks?|to.?dos?|decisions?|track(?:ing)?"),
    "ledgers": cue(r"ledgers?|log|expenses?|spending|tally"),
    "modes": cue(r"mode"),
}
# With one of these a small model is not offered notes and projects, which it would mix up.
_REMINDS_ABROAD = re.compile(
    r"erinner|herinner|recu[eé]rd|av[ií]sa|ricord|rappel|lembr|påmin|mind mig|hatırlat|przypom"
    r"|напомн|提醒|リマインド",
    re.IGNORECASE,
)
_CHANGE = (
    r"move|push|shift|bump|change|switch|swap|rename|call it|cancel|delete|remove|drop|scrap|bin"
    r"|scratch|clear|kill|undo|mark|tick|cross|close|pause|shelve|park|archive|replace|stop"
    r"|make (?:it|that)|get rid|take (?:\w+ ){1,4}(?:off|back|out)|never said|still (?:on|true)"
)
_COMMANDS = cue(_CHANGE)
_LEAD = (
    r"(?:(?:hey|hi|oh|ok|okay|so|and|but|also|just|now|then|wait|no|actually|please|pls|lyra|btw"
    r"|let'?s|(?:can|could|would|will) (?:you|we)|i (?:want|need"
    r"|would like)(?: you)? to)[ ,]+){0,4}"
)
_ORDERS = re.compile(rf"(?:^|[,;.] |\band ){_LEAD}(?:{_CHANGE}|add|put)\b", re.I)
_QUESTION = re.compile(
    rf"{_LEAD}(?:wh(?:at|en|ere|ich|o|y)(?:'?s)?|how(?:'?s)?|is|are|was|were|do|does|did|am|has"
    r"|have (?:i|we|you)|will (?:it|there)|should|any)\b(?! about\b| not forget)",
    re.I,
)
_OFFERS = cue(
    r"(?:want|shall|should|can|could|would|may|like) (?:i|me|you|an?|us|to)|i (?:could|can)"
    r"|you(?:'d| would)? (?:want|like|need)|confirm(?:ing)?|correct|right|ok|okay|how about|work"
)
_ANYTHING_ELSE = cue(r"(?:[\w']+ ){0,6}(?:anything|something) (?:else|more|further)[^.?!]{0,60}\??")
_SETTLES = cue(r"time|day|date|name|title|when|call it|how much|add (?:it|that|this)")
_CORRECTS = cue(
    r"^no|wait|actually|sorry|i meant?|instead|rather|make (?:it|that)|change|oops|correction"
)
_ALSO = cue(r"also|another|as well|too|second one")
_POINTS_BACK = cue(r"it|its|that|this|them|those|s?he'?s?|her|his|him|they'?re|they|their|same")
_CUES = {
    **_FAMILIES,
    "commands": _COMMANDS,
    "orders": _ORDERS,
    "owed": OWED,
    "birthday": BIRTHDAY,
    "deadline": DEADLINE,
    "appointment": APPOINTMENT,
    "self": cue(rf"{I}|me"),
    "mine": cue(MY),
    "decides": cue(r"decid\w+|decision|(?:go|going|went|stick\w*) (?:with|for)|settled|chose"),
    "ends": cue(r"done|sorted|finished|cancell?ed|called off|paid|sent|booked|finally|any ?more"),
    "number": re.compile(r"\d"),
}
_SIGNS = {f"<{name}>" for name in {*_CUES, "claim", "commitment"} - {"self", "mine", "number"}}
_SENTENCES = re.compile(r"(?<=[.!?])\s+|\n+")
Kind = Literal["asks", "answers", "tells", "none"]


@dataclass(frozen=True)
class Gate:
    kind: Kind = "none"
    families: frozenset[str] = frozenset()  # that it, or the question that it answers, names
    foreign: bool = False  # it is not English, so the rest says little
    commands: bool = False  # it has words for changing or removing something
    corrects: bool = False
    agrees: bool = False
    declines: bool = False
    adds: bool = False
    points_back: bool = False

    @property
    def urgent(self) -> bool:
        """She must act before she replies."""
        return self.kind in ("asks", "answers")


def gate(
    text: str,
    now: datetime,
    embed: Embed | None,
    *,
    hers: str = "",
    asked: bool = False,
    changed: bool = False,
    titles: Callable[[], Sequence[str]] = tuple,
) -> Gate:
    """`hers` is her last reply. Code `asked` something in it, or the message before `changed`
    something. `titles` gives those of the open things."""
    own = spelt_out(own_words(text[:MOST_READ])).strip()
    if not any(map(str.isalnum, own)):
        return Gate()
    offer = _offer(hers, now)
    agrees = answers.takes_up(own) and (asked or bool(offer))
    if not (is_english(own, NEEDED.knows) or _gives_a_name(own, hers)):
        kind: Kind = "answers" if asked or offer else "asks"
        named = _families(own) | {"reminders"} if _REMINDS_ABROAD.search(own) else {*_FAMILIES}
        declines = kind == "answers" and answers.holds_back(own) and len(own.split()) < 4
        return Gate(
            kind, frozenset(named), True, agrees=agrees, declines=declines, points_back=True
        )
    sentences = [s.strip() for s in _SENTENCES.split(own) if s.strip()]
    said = "\n".join(s for s in sentences if not _QUESTION.match(s))
    timed = bool(_coming(own if _SETTLES.search(offer) else said, now))
    families, commands = _families(own), bool(_COMMANDS.search(said))
    corrects = bool(_CORRECTS.search(said)) and (changed or bool(offer))
    pointing = bool(_POINTS_BACK.search(own))
    wanted = asked or _SETTLES.search(offer)
    if (asked or offer) and (agrees or timed or commands or (wanted and _says_more(said))):
        kind, families = "answers", families | _offered(offer)
    elif is_small_talk(own):
        kind = "none"
    elif changed and ((corrects and _says_more(said)) or (pointing and _ORDERS.search(said))):
        kind = "asks"
    else:
        kind = _judged(own, sentences, now, embed)
        if kind != "asks" and said and any(share_in(title, said) for title in titles()):
            kind = "asks" if _ORDERS.search(said) else "tells"
        elif kind == "none" and changed and pointing and _says_more(said):
            kind = "tells"
    if kind in ("asks", "answers") and (timed or _coming(offer, now)):
        families |= {"reminders"}
    declines = kind == "answers" and answers.holds_back(own) and not timed
    adds = bool(_ALSO.search(own))
    return Gate(kind, families, False, commands, corrects, agrees, declines, adds, pointing)


def features(text: str, now: datetime) -> list[str]:
    coming = _coming(text, now)
    marks = {name: pattern.search(text) for name, pattern in _CUES.items()}
    signs = {name for name, found in marks.items() if found}
    signs |= {"question"} if _QUESTION.match(text) else set()
    signs |= {"dated" if when.date != now.date() else "today" for when in coming}
    signs |= {"time" for when in coming if when.time} | {"repeats" for w in coming if w.rrule}
    signs |= {f"{sign}, timed" for sign in signs & {*_CUES, "question"} if coming}
    signs |= {"claim"} if claims(text, now.date(), None) else set()
    found = notice(text, now, None).commitments
    signs |= {"request" if each.explicit else "commitment" for each in found}
    words = re.findall(r"\w+", text.lower().replace("'", ""))
    pairs = [" ".join(pair) for pair in pairwise(["^", *words])]
    return [*(f"<{sign}>" for sign in signs), *words, *pairs]


def _judged(own: str, sentences: Sequence[str], now: datetime, embed: Embed | None) -> Kind:
    """The whole, and each sentence of a long message, in which something may be buried."""
    texts = [own, *(sentences[:MOST_JUDGED] if len(own) > 120 and len(sentences) > 1 else ())]
    vectors = list(embed(texts)) if embed else [None] * len(texts)
    read = [(features(text, now), vector) for text, vector in zip(texts, vectors, strict=True)]
    passed = [
        (named, vector)
        for named, vector in read
        if NEEDED.odds(named, vector) > (WITH_SIGN if _SIGNS.intersection(named) else WITHOUT)
    ]
    if "<request>" in read[0][0]:
        return "asks"
    told = "\n".join(s for s in sentences if not _QUESTION.match(s))
    if passed:
        may_ask = told or _families(own)
        return "asks" if may_ask and any(ASKED.odds(*each) > 0 for each in passed) else "tells"
    # However it is worded, something owed or a day to come may be a commitment.
    ahead = any(when.time or when.date != now.date() for when in _coming(told, now))
    return "tells" if ahead or OWED.search(told) else "none"


def _gives_a_name(own: str, hers: str) -> bool:
    """In answer to an English question, unknown words with capitals are a name or an address."""
    small = [word for word in re.findall(r"\w+", own) if not (word[0].isupper() or word.isdigit())]
    asks = hers.rstrip().endswith("?") and is_english(hers[-400:], NEEDED.knows)
    return asks and own.isascii() and is_english(" ".join(small), NEEDED.knows)


def _coming(text: str, now: datetime) -> list[When]:
    return [when for when in dates(text, now) if not when.past] if text else []


def _families(text: str) -> frozenset[str]:
    found = frozenset(name for name, words in _FAMILIES.items() if words.search(text))
    # In a request for a reminder, "tasks" is what it is about.
    about = "remind" in text.lower() and "project" not in text.lower()
    return found - {"projects"} if about else found


def _offered(offer: str) -> frozenset[str]:
    """By her last sentence that names any. What came before it was only advice."""
    return next(filter(None, map(_families, reversed(_SENTENCES.split(offer)))), frozenset())


def _says_more(said: str) -> bool:
    return bool(said) and not is_small_talk(said) and not cue(r"thanks?|that'?s all").search(said)


def _offer(hers: str, now: datetime) -> str:
    """The end of her reply, if it offers or asks about something that she could do."""
    end = _ANYTHING_ELSE.sub("", hers[-400:])
    asks = "?" in end or "？" in end
    if (asks or _OFFERS.search(end)) and _families(end):
        return end
    if asks and (_SETTLES.search(end) or not is_english(end, NEEDED.knows)):
        return end
    timed = [when for when in _coming(end, now) if when.time or when.date != now.date()]
    named = _OFFERS.search(end) or _families(end)
    return end if timed and (asks or named) else ""
