"""The gate: does a message ask for something, answer her, tell something, or none of these?

It decides only whether a model looks, so it errs towards yes, and passes what it cannot read.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from lyra.language.claims import Embed, may_tell
from lyra.language.commitments.message import own_words
from lyra.language.commitments.signs import APPOINTMENT, BIRTHDAY, DEADLINE, OWED
from lyra.language.cues import cue
from lyra.language.dates import dates
from lyra.language.english import is_english
from lyra.language.grounding import MOST_READ, share_in
from lyra.language.kinds import answers
from lyra.language.kinds.questions import is_small_talk, spelt_out

# Words that bring up a family of actions. A request for one has them in its own sentence.
_FAMILIES = {
    "reminders": cue(
        r"remind\w*|remainder|alarms?|timers?|wake|woken|nudge|ping|poke|nag|bug me|buzz|alert\w*"
        r"|notif\w+|calend[ae]r|diary|agenda|(?:re)?schedul\w+|appointments?|appt|events?|meetings?"
        r"|book|reserve|reservation|snooze|postpone|pencil|forget|remember|to.?dos?"
        r"|check (?:in )?on me"
        r"|check in|chase|shout|heads.up"
    ),
    "notes": cue(
        r"notes?|jot|(?:write|take|get|put) (?:\w+ ){0,2}down|(?:save|keep|store) (?:th\w+|it)"
    ),
    "projects": cue(r"projects?|tasks?|to.?dos?|decisions?|track(?:ing)?"),
    "ledgers": cue(r"ledgers?|log|expenses?|spending|tally"),
    "modes": cue(r"mode"),
}
_CHANGE = (
    r"move|push|shift|bump|change|switch|swap|rename|call it|cancel|delete|remove|drop|scrap|bin"
    r"|scratch|clear|kill|undo|mark|tick|cross|close|pause|shelve|park|archive|replace|stop"
    r"|make (?:it|that)|get rid|take (?:\w+ ){1,4}(?:off|back|out)|never said|still (?:on|true)"
)
_COMMANDS = cue(_CHANGE)
_ADDS = cue(
    r"add|put|set|pop|stick|chuck|create|make|enter|block|arrange|fix|plan|let me know|tell me"
)
_TO_HER = (
    r"(?:(?:hey|hi|oh|ok|okay|so|and|also|just|now|then|wait|no|actually|please|pls|lyra|let'?s"
    r"|(?:can|could|would|will) (?:you|we)|i (?:want|need|would like"
    r"|'d like)(?: you)? to)[ ,]+){0,4}"
)
_ORDERS = re.compile(rf"(?:^|[,;] ?|\band ){_TO_HER}(?:{_CHANGE}|add|put)\b", re.I)
_QUESTION = re.compile(
    r"(?:(?:hey|hi|ok|okay|so|and|but|also|btw|lyra|please)[ ,]+){0,3}(?:wh(?:at|en|ere|ich|o|y)"
    r"(?:'?s)?|how(?:'?s)?|is|are|was|were|do|does|did|am|have (?:i|we|you)|has|should|any)\b"
    r"(?! about\b| not forget| we (?:start|set))",
    re.I,
)
_FOR_WORDS = re.compile(
    rf"{_TO_HER}(?:explain|define|describe|translate|write(?! (?:\w+ ){{0,2}}down)|draft|compose"
    r"|tell me(?! (?:at|on|in|tomorrow)\b)|show|list|give me(?! an? (?:nudge|shout|remind))|help me"
    r"|suggest|recommend|summari[sz]e|convert|calculate|compare|find|search|check(?! in| on me))\b",
    re.I,
)
_OFFERS = cue(
    r"(?:want|shall|should|can|could|would|may|like) (?:i|me|you|an?|us)|i (?:could|can)|confirm"
    r"|correct|right|ok|okay|how about"
)
_SETTLES = cue(
    r"(?:what|which) (?:\w+ ){0,2}(?:time|day|date|name|title)|when|call it|log|add (?:it|that"
    r"|this)"
)
_CORRECTS = cue(
    r"^no|wait|actually|sorry|i meant?|instead|rather|make (?:it|that)|change|oops|correction|not"
)
_ALSO = cue(r"also|another|as well|too|second one")
_POINTS_BACK = cue(r"it|its|that|this|them|those|s?he'?s?|her|his|him|they'?re|they|their|same")
_DECIDES = cue(
    r"decid\w+|decision|(?:go|going|gonna go|went|stick\w*) (?:with|for)|settled|chose|opted"
    r"|(?:changed?|changing) (?:my|our) minds?|after all|let'?s do|instead|ruled out"
)
_ENDS = cue(
    r"done|sorted|finished|cancell?ed|called off|is off|paid|sent|booked|submitted|handed|posted"
    r"|renewed|returned|picked up|dropped off|no longer|any ?more|fell through|moved|pushed|spent"
)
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
    if not is_english(own):
        kind: Kind = "answers" if asked or offer else "asks"
        return Gate(kind, frozenset(_FAMILIES), True, agrees=agrees, points_back=True)
    sentences = [s.strip() for s in _SENTENCES.split(own) if s.strip()]
    told = [s for s in sentences if not (_QUESTION.match(s) or _FOR_WORDS.match(s))]
    said = "\n".join(told)
    timed = any(not when.past for when in dates(said, now))
    corrects = bool(_CORRECTS.search(said)) and (changed or bool(offer))
    families = _families(said)
    commands = bool(_COMMANDS.search(said))
    if (asked or offer) and (agrees or (told and _answers(said, offer, timed, asked))):
        kind, families = "answers", families | _families(offer)
    elif is_small_talk(own):
        kind = "none"
    elif _asks(said, families, timed, titles) or (corrects and changed):
        kind = "asks"
    else:
        kind = "tells" if _tells(own, said, timed, now, embed, titles) else "none"
    if kind in ("asks", "answers") and (timed or dates(offer, now)):
        families |= {"reminders"}
    pointing = bool(_POINTS_BACK.search(own))
    adds = bool(_ALSO.search(own))
    return Gate(kind, families, False, commands, corrects, agrees, adds, pointing)


def _families(text: str) -> frozenset[str]:
    return frozenset(name for name, words in _FAMILIES.items() if words.search(text))


def _offer(hers: str, now: datetime) -> str:
    """The end of her reply, if it offers or asks about something that she could do."""
    end = hers[-400:]
    if "?" not in end and "？" not in end and not _OFFERS.search(end):
        return ""
    timed = _OFFERS.search(end) and any(when.time for when in dates(end, now))
    return end if _families(end) or timed or _SETTLES.search(end) or not is_english(end) else ""


def _answers(said: str, offer: str, timed: bool, asked: bool) -> bool:
    if timed or _COMMANDS.search(said):
        return True
    return not is_small_talk(said) and (asked or bool(_SETTLES.search(offer)))


def _asks(
    said: str, families: frozenset[str], timed: bool, titles: Callable[[], Sequence[str]]
) -> bool:
    orders = bool(_ORDERS.search(said))
    if families and (orders or _requests(said)):
        return True
    if orders and _POINTS_BACK.search(said):
        return True
    if (orders or _COMMANDS.search(said)) and _touches(said, titles):
        return True
    return timed and (orders or bool(re.match(rf"{_TO_HER}{_ADDS.pattern}", said, re.I)))


def _requests(said: str) -> bool:
    """As opposed to mentioning a meeting or a project."""
    return bool(_REQUESTS.search(said))


_REQUESTS = cue(
    r"remind(?!s|ed (?:me|us) of)\w*|remainder|alarms?|timers?|wake (?:me|us|up)|woken|nudge"
    r"|notif\w+"
    r"|(?:ping|poke|nag|bug|buzz|alert|chase|book) me|calend[ae]r|diary|snooze|pencil|jot|please"
    r"|pls"
    r"|(?:can|could|would|will) you|let me|let'?s|(?:don'?t|do not) forget|to self|mental note|new"
    r"|(?:like|want|need) to (?:book|make|schedule|set|add|start)|set (?:\w+ )?up|ledgers?|mode"
    r"|(?:^|(?<=, )|(?<=^\w{4} ))(?:(?:re)?schedule|book|set|make|create|add|put|start|note|save"
    r"|keep|write"
    r"|log|remember|to.?do|track|reserve)|(?:save|keep|store) (?:th\w+|it)|down"
)


def _tells(
    own: str,
    said: str,
    timed: bool,
    now: datetime,
    embed: Embed | None,
    titles: Callable[[], Sequence[str]],
) -> bool:
    if any(sign.search(said) for sign in (OWED, BIRTHDAY, _DECIDES, _ENDS)) or _families(said):
        return True
    # An occasion may lie inside a question: "what should I wear to my interview on Friday?"
    occasion = APPOINTMENT.search(own) or DEADLINE.search(own)
    coming = [when for when in dates(own, now) if not when.past]
    if coming and occasion and (timed or cue(r"my|our").search(own)):
        return True
    if timed and any(when.time or when.date != now.date() for when in coming):
        return True
    return may_tell(own, embed) or _touches(said, titles)


def _touches(said: str, titles: Callable[[], Sequence[str]]) -> bool:
    return bool(said) and any(share_in(title, said) for title in titles())
