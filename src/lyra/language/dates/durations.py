"""Lengths of time, counted from now or from a day: "in 25 min", "a week from Friday"."""

import re
from datetime import timedelta

from dateutil.relativedelta import relativedelta

from lyra.language.dates.pieces import Day, Match, Piece, Repeat, Rules, Scene
from lyra.language.dates.reckoning import elapsed

rule = Rules()

_SECONDS = {"s": 1, "m": 60, "h": 3600}
_DAYS = {"d": 1, "n": 1, "w": 7, "f": 14}
_WORDS = {"couple": 2, "few": 3, "half": 0.5, "quarter": 0.25, "dozen": 12}
_UNIT = r"(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|night|week|wk|fortnight|month|mo|year|yr)s?"
_AMOUNT = (
    r"\d{1,4}(?:\.\d{1,2})?(?: and a half| and a quarter| 1/2| ?½)?"
    r"|(?:an? )?(?:couple|few|dozen)(?: of)?"
    r"|(?:an? )?half(?: an?)?|(?:an? |3 )?quarters?(?: of)? an|1/2(?: an)?|an?(?:other)?"
)
_TERM = (
    rf"(?P<amount>{_AMOUNT})(?: more)?(?:[ -]?(?P<unit>{_UNIT})|(?<=\d) ?(?P<letter>[smhdw]))"
    r"(?![a-z])(?P<extra> and a (?:half|quarter)\b|(?<=h)\d\d\b)?"
)
_ANY_TERM = re.sub(r"\?P<\w+>", "?:", _TERM)
LENGTH = rf"(?P<length>{_ANY_TERM}(?:,? ?(?:and )?{_ANY_TERM}){{0,3}})"
_ABOUT = r"(?:(?:about|around|exactly|like|roughly|approx|just|maybe|another|under|the next) |~)?"
MOST_YEARS = 200


def _amount(said: str) -> float:
    if said.startswith("3 q"):
        return 0.75
    if said.startswith("1/2"):
        return 0.5
    if number := re.match(r"[\d.]+", said):
        return float(number[0]) + (0.25 if "quarter" in said else 0.5 * (number.end() < len(said)))
    return next((value for word, value in _WORDS.items() if word in said), 1)


def length_of(said: str) -> tuple[relativedelta, timedelta]:
    """The part that goes by the calendar, and the part that elapses."""
    months = days = seconds = 0.0
    for term in re.finditer(_TERM, said):
        unit, amount, extra = term["unit"] or term["letter"], _amount(term["amount"]), term["extra"]
        if extra:
            amount += int(extra) / 60 if extra.isdigit() else _amount(extra)
        if unit.startswith(("mo", "y")):
            months += amount * (12 if unit[0] == "y" else 1)
        else:
            days += amount * _DAYS.get(unit[0], 0)
            seconds += amount * _SECONDS.get(unit[0], 0)
    days += months % 1 * 30
    seconds += days % 1 * 86400
    return relativedelta(months=int(months), days=int(days)), timedelta(seconds=round(seconds))


def too_long(length: relativedelta) -> bool:
    return length.years + length.days // 365 > MOST_YEARS


def _is_rough(said: str) -> bool:
    """Half a week means a day, and not an hour of that day."""
    units = (term["unit"] or term["letter"] for term in re.finditer(_TERM, said))
    return all(unit.startswith(("w", "f", "mo", "y")) for unit in units)


def _from_now(said: str, scene: Scene, sign: int = 1) -> Piece | None:
    calendar, rest = length_of(said)
    if too_long(calendar):
        return Piece(day=Day(scene.today, problem=f"That is over {MOST_YEARS} years away."))
    if rest:
        start = scene.now + calendar * sign if calendar else scene.now  # adding drops `fold`
        moment = elapsed(start, rest * sign)
        if _is_rough(said):
            return Piece(day=Day(moment.date(), "offset"))
        return Piece(moment=moment, days_off=bool(calendar))
    return Piece(day=Day(scene.today + calendar * sign, "offset")) if calendar else None


@rule(rf"(?:in|within|after) {_ABOUT}{LENGTH}(?:'?s?'? time| from now| or so)?")
@rule(rf"{LENGTH} (?:from (?:right )?now|later|hence)")
def ahead(m: Match, scene: Scene) -> Piece | None:
    if scene.precedes(r" (?:from|after|before) (?!now|work|the oven|i |you |we )", m.end()):
        following = scene.precedes(r" \w+ (?:next |this |the )?(?:\w+day|tomorrow|\d)", m.end())
        if following:
            return None
    if re.fullmatch(r"in (?:a sec|\d+0s)", m[0]) and not re.fullmatch(r"in [1-39]0s", m[0]):
        return None
    return _from_now(m["length"], scene)


@rule(rf"{LENGTH} (?:ago|back(?= ?(?:$|[,.!?]|i |we )))")
def ago(m: Match, scene: Scene) -> Piece | None:
    return _from_now(m["length"], scene, -1)


@rule(rf"(?:in )?{LENGTH} (?P<way>from|after|before|prior to|ahead of)(?! now)")
@rule(r"the (?P<length>day|week|night) (?P<way>after|before)(?! tomorrow| yesterday| next)")
def shift(m: Match, scene: Scene) -> Piece | None:
    said = m["length"] if m[0][:3] != "the" else f"a {m['length']}"
    calendar, rest = length_of(said)
    length = calendar if _is_rough(said) else calendar + rest
    if too_long(length):
        return None
    return Piece(shift=length if m["way"] in ("from", "after") else -length, weak=True)


@rule(rf"every (?P<length>\d{{1,3}}(?:\.\d\d?| and a half| 1/2| ?½) ?{_UNIT})")
@rule(rf"every (?P<length>(?:\d{{1,3}} )?{_UNIT} and a half)")
def every_fraction(m: Match, scene: Scene) -> Piece | None:
    """A rule counts in whole numbers, so this takes a smaller unit."""
    said = m["length"] if m["length"][0].isdigit() else f"a {m['length']}"
    calendar, rest = length_of(said)
    months = 12 * calendar.years + calendar.months
    if _is_rough(said) or not rest:
        days = 30 * months + calendar.days
        frequency, interval = ("DAILY", days) if calendar.days else ("MONTHLY", months)
    else:
        minutes = round((timedelta(calendar.days) + rest) / timedelta(minutes=1))
        frequency, interval = ("MINUTELY", minutes) if minutes % 60 else ("HOURLY", minutes // 60)
    return Piece(repeat=Repeat(frequency, interval)) if interval else None


@rule(r"an? (week|fortnight) (?:on(?= [a-z]+day)|(?=today|tomorrow)(?:today|tomorrow))")
def british_week(m: Match, scene: Scene) -> Piece | None:
    if scene.follows("in|for|once|twice", m.start()):
        return None
    length = relativedelta(days=_DAYS[m[1][0]])
    if m[0].endswith(" on"):
        return Piece(shift=length, weak=True)
    return Piece(day=Day(scene.today + length + timedelta(m[0].endswith("tomorrow")), "named"))


@rule(r"(?:in|within|after) (\d\d?) (?:business|working|work) ?days?")
@rule(r"(\d\d?) (?:business|working|work) ?days? (?:from (?:now|today)|later)")
@rule(r"(?:the )?next (?:business|working|work) ?day()")
def working_days(m: Match, scene: Scene) -> Piece | None:
    day = scene.today
    for _ in range(int(m[1] or 1)):
        day += timedelta({4: 3, 5: 2}.get(day.weekday(), 1))
    return Piece(day=Day(day, "offset"))


@rule(rf"(?:for )?{LENGTH}")
def bare(m: Match, scene: Scene) -> Piece | None:
    """An answer to "when?", or what a timer or a snooze is set for."""
    asked = scene.follows(r"(?:timer|alarm|reminder|snooze)(?: it| that| this)?|give me", m.start())
    asked = asked or (
        scene.follows("have|got|gave (?:me|us)", m.start())
        and scene.precedes(r"(?: left)? to [a-z]", m.end())
    )
    alone = scene.follows(r"^(?:(?:make it|make that|ok|about|maybe|like),?)?", m.start())
    alone = alone and scene.precedes(r",?(?: please| pls)?[.!? \n]{0,9}$", m.end())
    wanted = asked or alone or scene.precedes(r" timer\b", m.end())
    on_the_clock = re.fullmatch(r"\d+h\d\d|(?:for )?[012]\d[0-5]\d ?h[a-z]*", m[0])
    return _from_now(m["length"], scene) if wanted and not on_the_clock else None


@rule(r"in (5|[1-5][05])(?= ?(?:$|[,.!?](?!\d))| to [a-z]| please| pls)")
def minutes_unsaid(m: Match, scene: Scene) -> Piece | None:
    asked = scene.follows(r"^|me|back|leave|leaving|there|again|starts", m.start())
    return _from_now(f"{m[1]} min", scene) if asked else None
