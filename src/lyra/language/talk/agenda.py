"""What a short message asks of the agenda: to see it, or to change what was just spoken of."""

import calendar
import re
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Literal

from lyra.language.cues import blank, cue, plain
from lyra.language.dates import When, dates
from lyra.language.dates.leads import Lead, leads
from lyra.language.dates.words import MONTHS
from lyra.language.periods import periods
from lyra.language.talk.politeness import LONGEST, bare
from lyra.language.text.terms import terms

_LISTS = (
    r"(?:reminders?(?: list)?|to.?dos?(?: list)?|tasks|agenda|schedule|calendar|diary|plate|plans)"
)
_TO_SEE = re.compile(
    rf"what(?:'?s| is| are| have i got| do i have| do i need to do| have we got)"
    rf"(?: (?:on|in|left on|all))?(?: (?:my|the|our) (?:open )?{_LISTS})?"
    r"(?: (?:coming up|upcoming|planned|scheduled|due|going on|happening|to do|on|left|next(?! \w)"
    r"|pending))*"
    rf"|(?:show|list|read|tell|give|check|see|view)(?: me| out)?(?: all)?(?: of)?(?: my| the)?"
    rf"(?: list of| open| upcoming)? {_LISTS}|(?:my )?{_LISTS}"
    rf"|(?:what|which) {_LISTS} (?:do i have|have i got|are (?:there|set|open|due))(?: set)?"
    rf"|(?:(?:do i have|have i got|is there|are there|got) )?(?:anything|any {_LISTS})"
    r"(?: (?:on|planned|due|scheduled|coming up))?|am i (?:free|busy)"
    r"|what did i ask (?:you to remind me|to be reminded)(?: of| about)?"
    rf"|(?:what|how) does my (?:day|week|{_LISTS}) look(?: like)?|how'?s my (?:day|week) looking",
    re.I,
)
_NAMES_AGENDA = cue(rf"{_LISTS}|coming up|upcoming|planned|scheduled|due|remind\w*|my (?:day|week)")
_BRIEFING = re.compile(
    r"brief me|(?:(?:give me|show me|what'?s) )?(?:(?:my|the|a|today'?s) )?(?:morning "
    r"|daily )?briefing|(?:what'?s|what is|(?:is )?anything|show(?: me)?(?: what'?s)?) overdue",
    re.I,
)
_SOMEDAY = re.compile(r"(?:what'?s (?:on|in) |show(?: me)? )?(?:my |the )?someday(?: list)?", re.I)
_THING = r"(?P<thing>.{1,80}?)"
_CHANGES: list[tuple["Act", str]] = [
    (
        "snooze",
        rf"snooze(?: {_THING})??(?: (?P<when>(?:for|until|till?|to|by|another|\d|an? ).*"
        r"|tomorrow.*))?",
    ),
    (
        "snooze",
        r"(?:remind|tell|ask|ping|nudge) me(?: (?:of|about) (?P<thing>it"
        r"|that))? again(?: (?P<when>.+))?",
    ),
    ("snooze", r"(?:remind|ping) me later"),
    ("move", r"make (?P<thing>that|it|this)(?: one| reminder)? (?P<when>.+)"),
    (
        "move",
        rf"(?:move|push|change|reschedule|postpone|shift|switch|bump) {_THING}"
        r"(?: back| forward)? (?:to|until|till?|for) (?P<when>.+)",
    ),
    (
        "move",
        rf"(?:move|push|put|postpone|delay|shift|bump|bring) {_THING}"
        r" (?:(?:back|off|forward)(?: by)?|by) (?P<by>.+)",
    ),
    ("move", r"i meant (?P<when>.+)"),
    ("cancelled", rf"(?:cancel|delete|remove|drop|scrap|scratch|clear|dismiss|stop) {_THING}"),
    (
        "cancelled",
        rf"(?:stop reminding|don'?t remind) me(?: (?:about|of|to) {_THING})?(?: any ?more)?",
    ),
    ("cancelled", r"never ?mind(?: (?P<thing>that|it|the reminder))?"),
    (
        "done",
        r"(?:(?:it|that)(?:'?s| is) |all |already )?(?:done|sorted)(?: it| that| already| now)?",
    ),
    ("done", r"(?:i )?(?:just |already )?did (?:it|that)(?: already)?"),
    ("done", rf"(?:mark|tick|check) {_THING} (?:as done|done|off|as completed?)"),
]
_FORMS = [(act, re.compile(pattern, re.I)) for act, pattern in _CHANGES]
_FILLER = frozenset(
    terms("one reminder reminders last make say maybe around o'clock ok fine good works would ish")
)
_EVERY = re.compile(r"(?:all (?:of )?(?:my |the )?|my )reminders|every reminder", re.I)
_LOOSE = re.compile(
    r"(?:delete|remove|drop|clear|stop) |(?:change|switch|shift|bump) .* \d+$", re.I
)
_WARN_ME = cue(r"(?:remind|ping|nudge|tell|warn) me(?: about it)?(?= \Z)")
Act = Literal["snooze", "move", "done", "cancelled"]


@dataclass(frozen=True)
class Look:
    what: Literal["days", "all", "briefing", "someday"]
    first: date
    last: date


@dataclass(frozen=True)
class Change:
    act: Act
    thing: str  # empty for "it"
    when: When | None = None
    certain: bool = False  # it can only be about a reminder
    by: timedelta | None = None  # in place of `when`
    loose: bool = False  # as often said of files and settings
    every: bool = False  # "all my reminders"


def look(message: str, now: datetime) -> Look | None:
    text, today = bare(message), now.date()
    if _BRIEFING.fullmatch(text):
        return Look("briefing", today, today)
    if _SOMEDAY.fullmatch(text) and " " in text:
        return Look("someday", today, today)
    asked = _TO_SEE.match(text)
    if not asked:
        return None
    if rest := text[asked.end() :]:
        days = _days(rest, now) if asked[0].lower() not in ("what is", "what's", "whats") else None
        return Look("days", *days) if days else None
    if re.search(r"my (?:day|week)", text, re.I):
        return Look("days", today, today + timedelta(6 * ("week" in text.lower())))
    return Look("all", today, today + timedelta(366)) if _NAMES_AGENDA.search(text) else None


def change(message: str, now: datetime) -> Change | None:
    text = bare(message)
    if re.search(r"\binstead\W*$", message[:LONGEST], re.I):
        text = re.sub(r"^(?:remind|ping) me\b", "make it", text, flags=re.I)
    for act, form in _FORMS:
        if not (said := form.fullmatch(text)):
            continue
        thing, words = (said.groupdict().get(name) or "" for name in ("thing", "when"))
        when = only_a_time(re.sub(r"^(?:for another|another|for|by) ", "in ", words), now)
        when = when or only_a_time(words, now)
        if words and not when:
            continue
        amount = said.groupdict().get("by")
        by = _length(amount, now) if amount else None
        if amount and not by:
            continue
        if by and re.search(r"\bforward\b", text, re.I):
            by = -by
        certain = act == "snooze" or "remind" in text.lower()
        if act == "cancelled" and _EVERY.fullmatch(thing):
            return Change(act, "", certain=True, every=True)
        thing = " ".join(word for word in thing.split() if set(terms(word)) - _FILLER)
        return Change(act, thing, when, certain, by, not certain and bool(_LOOSE.match(text)))
    return None


def only_a_time(message: str, now: datetime) -> When | None:
    """For a message that says when, and nothing else."""
    text = bare(message)
    for attempt in (text, f"at {text}", f"in {text}") if text else ():
        for when in dates(attempt, now)[:1]:
            rest = [
                c if not any(a <= i < b for a, b in when.spans) else " "
                for i, c in enumerate(attempt)
            ]
            if not set(terms("".join(rest))) - _FILLER:
                return replace(when, spans=())
    return None


def warning(message: str, now: datetime) -> timedelta | None:
    """How long ahead, in "remind me half an hour before"."""
    said = _warning(message, now)
    return said.length if said else None


def without_warning(message: str, now: datetime) -> str:
    """The date grammar would take it off the time that the thing is due."""
    said = _warning(message, now)
    return blank(message, *said.span) if said else message


def _warning(message: str, now: datetime) -> Lead | None:
    """With the words that ask for it. "…the day before to buy a card" asks for another thing."""
    text = plain(message[:4000])
    for lead in leads(text, now.date()):
        start, end = lead.span
        asks = _WARN_ME.search(text, max(0, start - 30), start)
        if asks and not text[end:].lower().startswith(" to "):
            return lead._replace(span=(asks.start(), end))
    return None


def _length(words: str, now: datetime) -> timedelta | None:
    when = only_a_time(f"in {words}", now)
    if not (when and when.date):
        return None
    if not when.time:
        return when.date - now.date()
    then = datetime.combine(when.date, when.time, now.tzinfo)
    return timedelta(seconds=round(then.timestamp() - now.timestamp()))


def _days(words: str, now: datetime) -> tuple[date, date] | None:
    today = now.date()
    words = re.sub(r"^(?:(?:for|on|in|over|during|the) )*", "", words.strip().lower())
    if words in ("this week", "week", "rest of the week", "coming week", "week ahead"):
        return today, today + timedelta(6)
    if ahead := re.fullmatch(r"next (\d{1,3}|few) days", words):
        return today, today + timedelta(3 if ahead[1] == "few" else int(ahead[1]))
    if re.fullmatch(r"(?:(?:this|next) )?(?:week|weekend|month)", words):
        [period] = periods(words if " " in words else f"this {words}", today)
        return max(period.first, today), period.last
    if words in MONTHS:
        month = MONTHS.index(words) + 1
        first = date(today.year + (month < today.month), month, 1)
        return max(first, today), first.replace(day=calendar.monthrange(first.year, month)[1])
    when = only_a_time(words, now)
    return (when.date, when.date) if when and when.date and not when.past else None
