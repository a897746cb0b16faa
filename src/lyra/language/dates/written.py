"""Dates as a calendar gives them: "3 Feb", "2027-02-03", "27.09.", "the 12th"."""

import re

from lyra.language.dates.pieces import Match, Piece, Rules, Scene
from lyra.language.dates.reckoning import day_of, next_numbered, year_of
from lyra.language.dates.words import FOLLOWER, MEASURE, MONTH, TH, WEEKDAY, month_of, weekday_of

rule = Rules()

FULL_YEAR = r"(?:19|20)\d\d"
NO_CLOCK = r"(?! ?(?:[ap]\.?m\b|o'?clock|hrs\b)|[:.]\d)"
YEAR = (
    rf"(?P<year>(?:[,.]? (?:of |in )?|[,./-]| [/-] )?{FULL_YEAR}{NO_CLOCK}|,? ?'\d\d"
    r"|,? (?:of )?(?:this|next|last) year)"
)
_DAY = rf"(?P<day>\d\d?)(?P<th> ?{TH})?"
_MONTH = rf"(?P<month>{MONTH})"
_GAP = r"(?:[.,]? |[./-]| [/-] )?"
_RANGE = rf"(?: ?(?:-|to|until|through) ?\d\d?{TH}?{NO_CLOCK})?"
_LEAD = r"on|by|until|before|after|due|from|for|since|starting|deadline|date|dated"
_NO_DATE = r"v|version|release|python|ios|score|scored|rated|ratio|won|lost|beat|upgraded? to"


@rule(rf"(?:the )?{_DAY}{_RANGE}(?: day)?(?: of)?{_GAP}{_MONTH}{YEAR}?")
@rule(rf"{_MONTH}{_GAP}(?:the )?{_DAY}(?!\d){NO_CLOCK}{_RANGE}{YEAR}?")
@rule(rf"{_DAY}(?P<gap>[./-]?){_MONTH}(?P=gap)(?P<year>\d\d)")
@rule(rf"{_MONTH}(?P<gap>[./]){_DAY}(?P=gap)(?P<year>\d\d)")
@rule(rf"{_MONTH}-{_DAY}-(?P<year>\d\d)")
@rule(rf"(?P<year>{FULL_YEAR}){_GAP}{_MONTH}{_GAP}{_DAY}")
@rule(rf"(?P<year>{FULL_YEAR})[ ,./-]{_DAY}{_GAP}{_MONTH}")
@rule(rf"{_MONTH}[ ./-](?P<year>{FULL_YEAR})[./-]{_DAY}")
@rule(rf"{_DAY}[./-](?P<year>{FULL_YEAR})[ ./-]{_MONTH}")
def with_month_name(m: Match, scene: Scene) -> Piece | None:
    month_last = m.end() == m.end("month")
    if m.end() == m.end("day") and scene.precedes(MEASURE, m.end()):
        return None
    if month_last and not m["th"] and scene.precedes(rf" \d\d?{TH}?\b{NO_CLOCK}", m.end()):
        return None  # the hour in "at 10 May 5"
    verb = r" (?:be|have|not|need|want|also|well|seem|come|go|get|take|help|work|never|still)\b"
    if month_last and m["month"] == "may" and " of " not in m[0] and scene.precedes(verb, m.end()):
        return None
    if m["month"] in ("may", "march") and scene.follows("i|we|you|they", m.start("month")):
        return None
    if int(m["day"]) > (39 if m["th"] or month_last else 32):
        return None
    year = year_of(m["year"], scene.today)
    return Piece(day=day_of(scene.today, month_of(m["month"]), int(m["day"]), year))


@rule(rf"{_DAY} {_MONTH},? (?P<year>\d\d)(?={FOLLOWER})")
@rule(rf"{_MONTH} {_DAY}, ?(?P<year>\d\d)(?={FOLLOWER})")
def with_short_year(m: Match, scene: Scene) -> Piece | None:
    """Two digits after a date are its year only if that year is near."""
    near = -1 <= int(m["year"]) - scene.today.year % 100 <= 5
    return with_month_name(m, scene) if near else None


@rule(rf"({FULL_YEAR})( ?[./-] ?| )(\d\d?)\2(\d\d?)")
@rule(r"(20\d\d)()(0[1-9]|1[0-2])([0-3]\d)")
def year_first(m: Match, scene: Scene) -> Piece | None:
    year, month, day = int(m[1]), int(m[3]), int(m[4])
    if month > 12 >= day:
        month, day = day, month
    weak = not m[2].strip() and not scene.follows(_LEAD, m.start())
    return Piece(day=day_of(scene.today, month, day, year), weak=weak)


@rule(rf"(?P<a>\d\d?)(?P<gap>[./\\-]| [/-] )(?P<b>\d\d?)(?P=gap)(?P<year>{FULL_YEAR}|\d\d)")
@rule(rf"(?P<a>\d\d?)(?P<gap>[./ ])(?P<b>\d\d?)(?:, ?|\.? )(?P<year>{FULL_YEAR}){NO_CLOCK}")
@rule(rf"(?P<a>\d\d?)(?P<gap>[./-])(?P<b>\d\d?)(?P<year>){NO_CLOCK}(?!-\d)(?P<dot>(?<=\.\d\d)\.)?")
def in_digits(m: Match, scene: Scene) -> Piece | None:
    a, b, dotted = int(m["a"]), int(m["b"]), m["gap"] == "."
    if scene.follows(_NO_DATE, m.start()) or scene.precedes(MEASURE, m.end()):
        return None
    day, month = (a, b) if scene.day_first or dotted else (b, a)
    if month > 12 >= day:
        day, month = month, day
    found = day_of(scene.today, month, day, year_of(m["year"], scene.today))
    led = bool(scene.follows(rf"(?:{_LEAD})(?: the|:)?", m.start()))
    if m["year"]:
        sure = led or len(m["year"]) == 4 or not (found.problem or (dotted and len(m[0]) < 8))
        return Piece(day=found, weak=not sure)
    if not (1 <= month <= 12 and 1 <= day <= 31) or m[0] in ("24/7", "24-7"):
        return None
    if m["gap"] != "/":
        # Without a year these are mostly prices, scores and times.
        closed = m["dot"] and not scene.follows("at|costs?|was|for|to", m.start())
        if closed and (led or len(m[0]) == 6):
            return Piece(day=found)
        on = scene.follows("on|due", m.start()) and scene.precedes(FOLLOWER, m.end())
        return Piece(day=found) if on else None
    fraction = a < b <= 8 or (b in (5, 10) and a <= b) or a == b
    if fraction and scene.precedes(r" (?:of|an?)\b", m.end()):
        return None
    if led:
        return Piece(day=found, weak=fraction and not scene.precedes(FOLLOWER, m.end()))
    padded = re.search(r"\b0", m[0])
    rated = scene.follows(r"an?|got|gave it|solid|like|about|only|size", m.start())
    return Piece(day=found, weak=bool(rated) or not (padded or (max(a, b) > 12 and not fraction)))


@rule(rf"(?P<the>the )?(?P<day>\d\d?)(?:{TH}|(?(the)|(?!)))(?P<month> of the month)?")
def by_number(m: Match, scene: Scene) -> Piece | None:
    number, said = int(m["day"]), scene.plain.said(m.span())
    led = scene.follows(_LEAD, m.start())
    closed = m["month"] or scene.precedes(rf"{FOLLOWER}| \d| of (?:this|next|last) month", m.end())
    closed = closed or scene.follows("me on", m.start())
    ranked = scene.follows(r"came|finished|placed|ranked|in|my|his|her|their|our|a", m.start())
    if ranked or number > (39 if led else 31) or not number:
        return None
    figures = bool(re.search(rf"\d{TH}", said.lower()))
    if not closed:
        thing = r"[ -](?:floor|time|try|attempt|place|grade|century|of|\d|day|hole|street|st|ave)"
        sure = figures and led and number > 12 and not scene.precedes(thing, m.end())
        return Piece(day=next_numbered(number, scene.today)) if sure and m["the"] else None
    if not figures and scene.precedes(r" (?:to|that|i|we|you|in|on)\b", m.end()) and number < 4:
        return None
    weak = not (led or (figures and m["the"]))
    return Piece(day=next_numbered(number, scene.today), weak=weak)


@rule(r"on (\d\d?)(?= at \d)")
def by_bare_number(m: Match, scene: Scene) -> Piece | None:
    return Piece(day=next_numbered(int(m[1]), scene.today)) if 1 <= int(m[1]) <= 31 else None


@rule(rf"({WEEKDAY})[.,]? (the )?(\d\d?)({TH})?{NO_CLOCK}(?!(?: of)?{_GAP}{MONTH}|[/-]| of )")
def weekday_and_number(m: Match, scene: Scene) -> Piece | None:
    number, weekday = int(m[3]), weekday_of(m[1])
    if not 1 <= number <= 31 or scene.precedes(MEASURE, m.end()):
        return None
    day = next_numbered(number, scene.today, weekday)
    if m[4] and not m[2] and not scene.precedes(rf"{FOLLOWER}| \d", m.end()):
        return None
    if not (m[2] or m[4]) and (number <= 12 or day.date.weekday() != weekday):
        return None  # "Friday 10" is an hour
    return Piece(day=day)
