"""What a message asks of a ledger. Which ledgers exist is for the caller to say."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from lyra.language import figures
from lyra.language.cues import cue
from lyra.language.periods import periods
from lyra.language.talk.politeness import LONGEST, bare

Measure = Literal["total", "average", "count", "min", "max"]
AMOUNT = (
    rf"(?P<amount>(?:minus |negative |[-+−–])?(?:{figures.CURRENCY} ?)?[-+−]?[.,]?\d[\d.,]*"
    rf"(?: \d{{3}}\b[\d.,]*)*(?:k\b)?(?: ?{figures.CURRENCY}(?![a-z]))?)"
    r"(?: (?:dollars?|bucks|euros?|quid))?"
)
_UNIT = re.compile(
    r"k?m|mi|miles?|kgs?|g|lbs?|pounds?|h|hrs?|hours?|mins?|minutes?|reps?|sets?|steps?|pages?"
    r"|laps?|k?cal|calories|ml|l|lit(?:re|er)s?|bb|",
    re.I,
)
_VERB = r"(?P<verb>log|record|track|add|put|enter)(?: down)?:?"
_INTO = r"(?:to|in|into|under)"
_ENTRIES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{_VERB} (?:another |an? (?:(?P<way>win|loss) of )?)?{AMOUNT} ?(?P<unit>[a-z]+ )??"
        rf"(?P<note>(?:for|on) .+? )??(?<= )(?P<into>{into}) (?P<tail>.+)"
        for into in (_INTO, "for|on|against")
    )
]
_NAME_FIRST = re.compile(
    rf"{_VERB} (?:{_INTO} )?(?P<name>[^\d,:]+?)[:,]? {AMOUNT}(?P<rest>[, ].*)?", re.I
)
_NAME_ENDS = re.compile(r"[,:;(]|\. | [-–—] | (?:for|on|at|with|from|because|as)\b|$", re.I)
# Where programs and microphones send things, and turns of phrase.
_NO_NAME = cue(
    r"console|terminal|std(?:out|err)|syslog|files?|disk|screen|server|database|logs?|logger|base"
    r"|python|java(?:script)?|excel|binary|decimal|stereo|mono|total|all|order|row|time|advance|an?"
    r"|it|this|that|them|me|you|your|his|her|their|and|or|is|was|if|when|not|see|get|be|make"
)
_NUMERIC_DAY = re.compile(r"(?<![\d.])\d\d?([/.])\d\d?\1(?:\d{4}|\d\d)\b")
_COMPARED = re.compile(r"\b(?:than|since|until|till|like|unlike|before|after|due|by) $", re.I)
_MEASURES: dict[Measure, re.Pattern[str]] = {
    "average": cue("average|avg|(?<=the )mean|mean(?= of)"),
    "count": cue("how many|count|number of"),
    "max": cue("max|maximum|highest|biggest|largest"),
    "min": cue("min|minimum|lowest|smallest"),
    "total": cue("totals?|sum(?: up)?|add up|how much|balance|net"),
}
_BY = cue(
    r"(?:(?:grouped |broken down |split )?by|(?:for )?each|per) (?P<by>.+?)(?= (?:for|of|in|on) |$)"
    r"|(?P<every>dai|week|month|year)ly"
)
_FARING = re.compile(
    r"^how (?:am i doing|did i do|have i (?:done|been doing)) (?:in|at|on|with) ", re.I
)
_FILTER = re.compile(r" (?:for|on|at|where|with) ", re.I)
_FILLER = cue(
    r"what(?:'?s)?|is|are|was|were|the|my|our|of|in|for|on|from|show|tell|give|get|me|i|i've|we|did"
    r"|do|done|have|had|has|there|so far|overall|altogether|all time|all|ever|now|current|running"
    r"(?= total)|logged|recorded|ledger|rows?|entry|entries|sessions?|times|total|won|made|during"
    r"|at|does|to$"
)
_LIST = re.compile(
    r"(?:(?:list|show|what are)(?: me)?(?: all)?(?: of)? )?(?:my |the )?ledgers"
    r"|(?:what|which) ledgers (?:do i have|have i got|are there)",
    re.I,
)
_SHOW = re.compile(
    r"(?:(?:show|open|view|display|list|see|read)(?: me)?|what(?:'?s| is) in) (.+)|(.+ ledger)",
    re.I,
)
_START = re.compile(
    r"(?:(?:start|create|make|set up) (?:an? )?(?:new )?|new )"
    r"(?:ledger(?::| called| named| for) (.+)|(?!an? |new )(\w+) ledger)",
    re.I,
)
_DROP = re.compile(
    r"(?:delete|remove|undo|scratch) (?:the |my )?(?:last|latest) "
    r"(?:(?:row|entry) (?:of|in|from) (.+)|(.+) (?:row|entry))",
    re.I,
)


@dataclass(frozen=True)
class Entry:
    amount: Decimal
    unit: str
    tail: str  # starts with the ledger's name
    note: str
    days: frozenset[date]  # none if unsaid, two if it reads both ways
    plainly: bool  # nothing else could be meant, so it may make the ledger
    strict: bool  # "add": of a ledger only if the unit fits one

    @property
    def measured(self) -> bool:
        return bool(_UNIT.fullmatch(self.unit))


@dataclass(frozen=True)
class Question:
    measure: Measure | None  # None: show the rows
    subject: str  # the ledger's name, perhaps with a field's and a filter
    first: date | None = None
    last: date | None = None
    by: str | None = None
    personal: bool = False  # it cannot be a question about the world


def entry(message: str, today: date) -> Entry | None:
    text, more = _head(message)
    text, days = _without_day(text, today)
    said = next(filter(None, (form.fullmatch(text) for form in (*_ENTRIES, _NAME_FIRST))), None)
    if not said or (amount := amount_in(said["amount"])) is None:
        return None
    parts = {name: (value or "").strip() for name, value in said.groupdict().items()}
    tail = parts.get("tail") or f"{parts['name']}, {parts['rest']}"
    unit, logs = parts.get("unit", ""), parts["verb"].lower() in ("log", "record")
    plainly = logs and bool(re.fullmatch(_INTO, parts.get("into", ""), re.I))
    if parts.get("way", "").lower() == "loss":
        amount = amount.copy_abs().copy_negate()
    note = ", ".join(filter(None, [as_note(parts.get("note", "")), more]))
    return Entry(amount, unit, tail, note, days, plainly, not logs)


def new_name(said: Entry) -> tuple[str, str] | None:
    """The name of the ledger that it would make, and the words after that."""
    head, rest = split_name(said.tail)
    name = trimmed(head)
    if re.search(r"\bledger$", head, re.I):
        return (name, rest) if is_name(name) and name.lower() != "ledger" else None
    sure = said.plainly and said.measured and not re.match("the ", head, re.I) and "?" not in rest
    return (name, rest) if sure and is_name(name) and not _NO_NAME.search(name) else None


def split_name(tail: str) -> tuple[str, str]:
    end = next(_NAME_ENDS.finditer(tail)).start()
    return tail[:end].strip(), tail[end:]


def is_name(name: str) -> bool:
    return bool(re.fullmatch(r"[^\W\d][\w'&-]*(?: [\w'&-]+){0,2}", name))


def trimmed(name: str) -> str:
    name = re.sub(r"^(?:(?:my|our|the) )?(?:ledger )?", "", name.strip(), flags=re.I)
    return re.sub(r" (?:ledger|log)$", "", name, flags=re.I).strip("\"' ")


def as_note(words: str) -> str:
    words = words.strip(" ,:;.-–—")
    return re.sub(r"^(?:for|on) |^\((.*)\)$", r"\1", words, flags=re.I)


def doubt(said: Entry, rest: str, today: date) -> str | None:
    """Why it should not be logged as it stands. `rest` follows the ledger's name."""
    if len(said.days) > 1:
        either = " or ".join(f"{day.day} {day:%b %Y}" for day in sorted(said.days))
        return f"That date could be {either}. Say it again with the month's name."
    if re.match(rf"[ ,]*and (?:log )?{AMOUNT}(?: {_INTO} |$)", rest, re.I):
        return "Give me one amount a message."
    vague = any(p.first != p.last and not rest[: p.start].strip() for p in periods(rest, today))
    return "A row needs one day. Say it again with the day." if vague and not said.days else None


def missing(message: str) -> str | None:
    """The name in "show my darts ledger"."""
    said = re.fullmatch(r"(?:show|open)(?: me)? (?:my|the) (\w+) ledger", bare(message), re.I)
    return said and said[1]


def question(message: str, today: date) -> Question | None:
    text = _FARING.sub("my total of ", bare(message))
    measure = next((name for name, words in _MEASURES.items() if words.search(text)), None)
    if not measure:
        return None
    personal = bool(re.search(r"\b(?:i|my|we|our|total|ledger)\b", text, re.I))
    text, first, last = _without_period(_MEASURES[measure].sub("", text, count=1), today)
    by = None
    if grouped := _BY.search(text):
        by = grouped["by"] or grouped["every"].lower().replace("dai", "day")
        text = text[: grouped.start()] + text[grouped.end() :]
    return Question(measure, " ".join(text.split()), first, last, by, personal)


def to_show(message: str, today: date) -> Question | None:
    text, first, last = _without_period(bare(message), today)
    said = _SHOW.fullmatch(text)
    return said and Question(None, said[1] or said[2], first, last, None, "ledger" in text.lower())


def readings(subject: str) -> list[tuple[str, str]]:
    """Ways to cut it into the words that name something, and a filter."""
    cuts = [(subject[: cut.start()], subject[cut.end() :]) for cut in _FILTER.finditer(subject)]
    return [(subject, ""), *cuts]


def only_filler(words: str) -> bool:
    return not re.search(r"\w", _FILLER.sub("", words))


def asks_for_list(message: str) -> bool:
    return bool(_LIST.fullmatch(bare(message)))


def to_start(message: str) -> str | None:
    said = _START.fullmatch(bare(message))
    name = trimmed(said[1] or said[2]) if said else ""
    return name if is_name(name) else None


def to_shorten(message: str) -> str | None:
    """The ledger whose last row should go."""
    said = _DROP.fullmatch(bare(message))
    return said and (said[1] or said[2])


def _head(message: str) -> tuple[str, str]:
    """The command, and the remark after it if the whole is too long for one."""
    cut = re.search(r"(?<=\w)(?:[,.;:] |\n)", message[12:LONGEST])
    if cut and (len(message) > LONGEST or cut[0] == "\n"):
        return bare(message[: 12 + cut.start()]), message[12 + cut.end() :].strip()
    return bare(message), ""


def amount_in(words: str) -> Decimal | None:
    words = re.sub(r"^(?:minus|negative) ", "-", words, flags=re.I).rstrip(".,")
    words = re.sub(figures.CURRENCY, "", words, count=1, flags=re.I).strip().lower()
    read = figures.numbers(words.removesuffix("k"))
    amount = read.get(".", read.get(","))  # the talk is English, so 1,200 is over a thousand
    return amount * 1000 if amount and words.endswith("k") else amount


def _without_day(text: str, today: date) -> tuple[str, frozenset[date]]:
    found = [(p.start, p.end, {p.first}) for p in periods(text, today) if p.first == p.last]
    for said in _NUMERIC_DAY.finditer(text):
        read = figures.days(said[0])
        found.append((*said.span(), {read[order] for order in ("dmy", "mdy") if order in read}))
    for start, end, days in found:
        if days and not _COMPARED.search(text[:start]) and not text[end:].startswith("'"):
            before = re.sub(r"(?:,| on| for| from){0,8} $", "", text[:start], flags=re.I)
            return (before + text[end:]).strip(" ,:"), frozenset(days)
    return text, frozenset()


def _without_period(text: str, today: date) -> tuple[str, date | None, date | None]:
    text = re.sub(r"\b(?:the )?(last|past) (\d+|few) ", r"the \1 \2 ", text, flags=re.I)
    text = re.sub(r"\bfor ((?:19|20)\d\d)\b", r"in \1", text, flags=re.I)
    found = periods(text, today)
    if not found or (len(found) > 1 and not re.search(r"\b(?:from|between)\b", text, re.I)):
        return text, None, None
    start, end, first, last = found[0].start, found[-1].end, found[0].first, found[-1].last
    if re.search(r"\bsince\b", text[:end], re.I):
        last = today
    elif re.match(r"the (?:last|past) ", text[start:], re.I):
        first += date.resolution  # seven days with today, not eight
    before = re.sub(r"\b(?:since|from|between|over|in|on|for) $", "", text[:start], flags=re.I)
    return " ".join((before + text[end:]).split()), first, last
