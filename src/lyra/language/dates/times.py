"""Times of day, and parts of the day."""

from dataclasses import replace
from datetime import time, timedelta

from lyra.language.dates.pieces import Clock, Day, Match, Piece, Rules, Scene
from lyra.language.dates.reckoning import day_of
from lyra.language.dates.words import FOLLOWER, MEASURE, PART
from lyra.language.dates.zones import OFFSET, ZONE, zone_of

rule = Rules()

USUAL = {
    "dawn": time(6),
    "sunrise": time(6),
    "1st thing": time(8),
    "breakfast": time(8),
    "morning": time(9),
    "lunch": time(12, 30),
    "afternoon": time(15),
    "work": time(17, 30),
    "dinner": time(18, 30),
    "evening": time(19),
    "sunset": time(19),
    "night": time(20),
    "bed": time(22),
}
_HALF = r"(?: ?(?P<half>[ap])(?:\. ?m\b\.?| ?m\b)|(?P<letter>[ap]))"
_ZONE = rf"(?: ?(?P<open>\()?(?P<zone>{ZONE})(?(open)\)))?"
_TAIL = rf"(?:[ -]?ish| sharp)?{_ZONE}"
_LEAD = r"at|@|by|until|before|after|around|from|(?:at|for) (?:about|like|exactly)"
_NO_TIME = (
    r"ratio(?: of| is)?|score[sd]?|pb|pr|pace|verse|john|luke|matthew|psalm|genesis|romans|odds"
    r"|in|of|ran|won|lost|v|version"
)
_VALUED = (
    r"(?:bought|sold|stock|shares?|priced?|valued|rated|trading|costs?|capped|stuck|look|looking"
    r"|aged?|retired?|married|died|started \w+ing|up|down|off)(?<!wake up)(?<!me up)(?<!get up)"
)


def _clock(hour: int, minute: int, half: str | None, exact: bool = False) -> Clock:
    if minute > 59 or hour > 24 or (hour == 24 and minute) or (half == "a" and hour > 12):
        said = f"{hour}:{minute:02}" + (f" {half}m" if half else "")
        return Clock(0, problem=f"There is no such time as {said}.")
    if half and hour <= 12:
        return Clock(hour % 12 + 12 * (half == "p"), minute)
    return Clock(hour, minute, exact or not 1 <= hour <= 12)


def _read(m: Match, scene: Scene, exact: bool = False) -> Clock:
    said = m.groupdict()
    half = said.get("half") or said.get("letter")
    clock = _clock(int(m["hour"]), int(said.get("minute") or 0), half, exact or m["hour"][0] == "0")
    return replace(clock, zone=zone_of(m["zone"], scene.now))


@rule(r"(\d{4})-(\d\d)-(\d\d)t(\d\d):(\d\d)(?::\d\d(?:\.\d{1,9})?)?" + rf"(z|{OFFSET})?")
def stamp(m: Match, scene: Scene) -> Piece | None:
    year, month, day, hour, minute = map(int, m.groups()[:5])
    if not 1900 <= year < 2100:
        return None
    clock = replace(_clock(hour, minute, None, exact=True), zone=zone_of(m[6], scene.now))
    return Piece(day=day_of(scene.today, month, day, year), clock=clock)


@rule(rf"(?P<hour>\d\d??)(?:[:. ]?(?P<minute>\d\d)(?::\d\d)?)?(?: o'?clock)?{_HALF}{_TAIL}")
def twelve_hours(m: Match, scene: Scene) -> Piece | None:
    clock, led = _read(m, scene), scene.follows(_LEAD, m.start())
    if m["minute"] and m.string[m.start("minute") - 1] == " " and int(m["minute"]) <= 12:
        return None
    if m["letter"] and (clock.problem or int(m["hour"]) > 12):
        return None
    if m["letter"] and scene.follows("seat|flat|room|gate|apt|row|unit|costs?", m.start()):
        return None
    if m["half"] == "a" and scene.precedes(r" i (?:right|not|the)\b", m.end()):
        return None
    return Piece(clock=clock, weak=not led and bool(m["letter"] or clock.problem))


@rule(rf"(?P<hour>\d\d?){_HALF}{_TAIL}")
def whole_hour(m: Match, scene: Scene) -> Piece | None:
    """The "10 am" of "May 5 10 am", which the rule above takes for minutes."""
    return Piece(clock=_read(m, scene)) if m["half"] and int(m["hour"]) <= 12 else None


@rule(
    rf"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))?(?: ?- ?| to | until |(?P<and> and ))"
    rf"(?P<last>\d\d?)(?:[:.]\d\d)?{_HALF}{_ZONE}"
)
def range_of_hours(m: Match, scene: Scene) -> Piece | None:
    if m["and"] and not scene.follows("between", m.start()):
        return None
    if scene.follows(r"(?:moved|pushed|changed|rescheduled)[a-z ]* from", m.start()):
        return None
    clock = _read(m, scene)
    if clock.problem or int(m["hour"]) > 12:
        return None
    if int(m["hour"]) % 12 > int(m["last"]) % 12:
        clock = replace(clock, hour=(clock.hour + 12) % 24)
    return Piece(clock=clock)


@rule(rf"(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?(?: ?(?:hrs|h))?{_TAIL}")
def with_colon(m: Match, scene: Scene) -> Piece | None:
    clock = _read(m, scene)
    if scene.follows(_NO_TIME, m.start()):
        return None
    if m["zone"] or scene.follows(_LEAD, m.start()):
        return Piece(clock=clock)
    closed = scene.precedes(FOLLOWER, m.end())
    likely = clock.minute % 15 == 0 or (closed and clock.minute % 5 == 0)
    shape = scene.precedes(r" (?:ratio|scale|screens?|pace|odds|mix)\b", m.end())
    return Piece(clock=clock, weak=bool(clock.problem or shape or not likely))


@rule(rf"(?P<hour>\d\d?)h(?P<minute>\d\d)?{_TAIL}")
@rule(rf"(?P<hour>[012]\d)(?P<minute>[0-5]\d)(?P<unit> ?(?:hrs|hours|h))?{_TAIL}")
def twenty_four_hours(m: Match, scene: Scene) -> Piece | None:
    set_for = len(m["minute"] or "") == 2 and scene.follows("(?:alarm|reminder) for", m.start())
    if scene.follows("in|for|took|of|slept", m.start()) and not set_for:
        return None
    clock, led = _read(m, scene, exact=True), set_for or scene.follows(_LEAD, m.start())
    if "h" in m[0] or m["zone"]:
        return Piece(clock=clock, weak=not (led or m["zone"]))
    if clock.problem or clock.minute % 5 or not scene.precedes(FOLLOWER, m.end()):
        return None
    if scene.follows("at", m.start()) and not scene.follows(rf"{_VALUED}.* at", m.start()):
        return Piece(clock=clock)
    return Piece(clock=clock, weak=True) if clock.minute % 30 == 0 and clock.hour != 20 else None


@rule(
    r"(?:(?:an? )?(?P<share>quarter|half)|(?P<count>\d\d?)(?P<unit> min(?:ute)?s?)?)"
    r"[ -](?:(?P<way>past|after|to|until|before)[ -])?"
    rf"(?P<hour>\d\d?|noon|midnight)(?: o'?clock)?{_HALF}?{_ZONE}"
)
def in_words(m: Match, scene: Scene) -> Piece | None:
    minutes = int(m["count"] or (15 if m["share"] == "quarter" else 30))
    half = {"noon": "p", "midnight": "a"}.get(m["hour"], m["half"] or m["letter"])
    hour = int(m["hour"]) if m["hour"].isdigit() else 12
    if not (m["way"] or m["share"] == "half") or not (1 <= hour <= 12 and minutes < 60):
        return None
    if not half and scene.precedes(MEASURE, m.end()):
        return None
    plain = m["share"] or m["unit"] or m["way"] == "past"
    if not plain and not (minutes in (5, 10, 20, 25) and scene.follows("at|by", m.start())):
        return None
    clock = _clock(hour, 0, half)
    if m["way"] in ("to", "until", "before"):
        hour = (clock.hour - 1) % 24 if half else clock.hour - 1 or 12
        clock, minutes = replace(clock, hour=hour), 60 - minutes
    return Piece(clock=replace(clock, minute=minutes % 60, zone=zone_of(m["zone"], scene.now)))


@rule(rf"(?:12(?::00)? ?(?:o'?clock )?)?(noon|mid-? ?day|mid-? ?night){_TAIL}")
def noon_or_midnight(m: Match, scene: Scene) -> Piece | None:
    clock = Clock(24 if "night" in m[1] else 12, zone=zone_of(m["zone"], scene.now))
    return Piece(clock=clock)


@rule(
    r"(?P<hour>\d\d?)(?:[. ]?(?P<minute>[0-5][05])|\.(?P<odd>\d\d))?"
    rf"(?P<mark> ?o['\"]? ?clock)?{_TAIL}"
)
def bare_hour(m: Match, scene: Scene) -> Piece | None:
    clock = _read(m, scene)
    if m["odd"] or clock.problem or scene.precedes(MEASURE, m.end()):
        return None
    if m["mark"] or m["zone"]:
        return Piece(clock=clock)
    if m[0].isdigit() and _is_a_count(m, scene):
        return None
    closed = scene.precedes(rf"{FOLLOWER}| {PART}", m.end())
    closed = closed or scene.follows(
        r"(?:remind me|ping me|[a-z]+day|tomorrow|tonight) at", m.start()
    )
    if not closed or m["hour"] == "0" or scene.precedes(r"-\w|,\d", m.end()):
        return Piece(clock=clock) if _opens_range(m, scene) else None
    valued = scene.follows(rf"{_VALUED} (?:[a-z]+ )?(?:at|by|from)|(?:it's|its) at", m.start())
    if valued and (
        m["minute"] or not scene.follows("(?:up|off|down|it's|its).{0,40} at", m.start())
    ):
        return Piece(clock=clock, weak=True)
    led = scene.follows(r"at|@|by|until|before|at (?:about|around|like)|alarm for", m.start())
    led = led or scene.follows(rf"(?:at|for|around|to) {PART}", m.start())  # "at evening 4"
    spelled_one = scene.plain.said(m.span()).lower() == "one" and not scene.follows("at", m.start())
    return Piece(clock=clock, weak=spelled_one or not (led or "ish" in m[0]))


def _is_a_count(m: Match, scene: Scene) -> bool:
    """As in "a table for 2 tonight" and "buy 3 tomorrow"."""
    seats = r"(?:table|reservation|dinner|lunch|room|tickets?|cooking) for|party of"
    things = r"have|has|got|buy|need|take|get|order|bring|make|only|all|another|these|those|turns?"
    return bool(scene.follows(f"{seats}|{things}", m.start()))


def _opens_range(m: Match, scene: Scene) -> bool:
    until = scene.precedes(rf"-\d\d?(?::\d\d)?(?={FOLLOWER})", m.end())
    return bool(until and scene.follows(r"(?:[a-z]+day|tomorrow),?(?: from| at)?", m.start()))


@rule(
    r"(?:(?P<edge>early|late|later|mid)[ -])?"
    r"(?:(?P<which>this|last|in the|at|the) )?(?:(?:early|late) )?"
    rf"(?P<part>{PART}|tonight)(?:'s)?"
)
def part_of_day(m: Match, scene: Scene) -> Piece | None:
    part = USUAL[m["part"].removeprefix("to")]
    if m["part"] == "tonight" or m["which"] in ("this", "last"):
        day = scene.today - timedelta(m["which"] == "last")
        return Piece(day=Day(day, "named"), part=part)
    if scene.follows("good|all", m.start()):
        return None
    return Piece(part=part, weak=m["which"] != "in the")


@rule(
    r"(?:at|after|before|by|around) (dawn|sunrise|sunset|breakfast|lunch|work|dinner"
    r"|bed)(?: ?time)?"
)
@rule(r"(lunch|dinner|bed) ?time|1st thing")
def occasion(m: Match, scene: Scene) -> Piece | None:
    if m[0] == "at work":
        return None
    return Piece(part=USUAL[m[1] or "1st thing"], weak=not m[0].startswith(("after", "before")))


@rule(r"eod|cob|close of (?:business|play)|(?:the )?end of (?:the )?(?:work ?|business )?day")
def end_of_day(m: Match, scene: Scene) -> Piece | None:
    return Piece(part=time(17), weak=bool(scene.follows("at", m.start())))
