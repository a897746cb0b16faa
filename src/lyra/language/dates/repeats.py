"""What comes round again: "every night", "tuesdays", "the last Friday of every month"."""

import re

from lyra.language.dates.pieces import Day, Match, Piece, Repeat, Rules, Scene
from lyra.language.dates.reckoning import next_numbered
from lyra.language.dates.times import USUAL
from lyra.language.dates.words import MONTH, NTH, PART, TH, WEEKDAY, WEEKDAYS, nth_of, weekday_of

rule = Rules()

_UNITS = {
    "min": ("MINUTELY", 1),
    "half": ("MINUTELY", 30),
    "h": ("HOURLY", 1),
    "da": ("DAILY", 1),
    "week": ("WEEKLY", 1),
    "fortnight": ("WEEKLY", 2),
    "biweek": ("WEEKLY", 2),
    "month": ("MONTHLY", 1),
    "quarter": ("MONTHLY", 3),
    "year": ("YEARLY", 1),
    "annual": ("YEARLY", 1),
}
_EVERY = rf"every ?(?:single )?(?:(?P<gap>other|alternate|couple(?: of)?|few|\d{{1,3}}{TH}?) ?)?"
_AND = r"(?:,? and |, ?| ?[&/+] ?| )"
_PLURAL = rf"(?:{'|'.join(WEEKDAYS)})s"
_EITHER = rf"(?:{_PLURAL}|{WEEKDAY})"
_THROUGH = r"(?: ?- ?| to | through )"
_MORE = rf"(?:{_THROUGH}{_EITHER}|(?:{_AND}{_EITHER}){{0,6}})"
_MONTHLY = r"(?:(?:of|in) )?(?:every|(?<=of )the) month"


def _interval(said: str | None) -> int:
    if said and said[0].isdigit():
        return max(1, int(said.rstrip("stndrh")))
    return 1 if not said else 3 if said == "few" else 2


def _weekdays(said: str) -> tuple[int, ...]:
    days = [weekday_of(name) for name in re.findall(_EITHER, said)]
    if re.search(_THROUGH, said):
        days = [(days[0] + n) % 7 for n in range((days[-1] - days[0]) % 7 + 1)]
    return tuple(sorted(set(days)))


@rule(
    rf"{_EVERY}(?P<unit>min(?:ute)?|half(?: an)?[ -]hour|hour|hr|h|day|week|fortnight|month|quarter"
    rf"|year|{PART})s?"
)
@rule(r"once (?:a|an|per) (?P<gap>)(?P<unit>hour|day|week|fortnight|month|quarter|year)")
@rule(r"(?P<gap>)(?P<unit>hour|dai|night|week|biweek|fortnight|month|quarter|year|annual)ly")
def by_unit(m: Match, scene: Scene) -> Piece | None:
    part = USUAL.get(m["unit"])
    frequency, length = next(
        (found for name, found in _UNITS.items() if m["unit"].startswith(name)), ("DAILY", 1)
    )
    # "The weekly report is due Friday" says nothing sure of a repeat.
    describes = m[0].endswith("ly") and scene.follows("the|my|our|your|his|her|their", m.start())
    repeat = Repeat(frequency, length * _interval(m["gap"]))
    return None if describes else Piece(repeat=repeat, part=part)


@rule(rf"(?:{_EVERY}|alternate )(?P<days>{_EITHER}{_MORE})")
@rule(rf"(?P<gap>)(?P<days>{_PLURAL}{_MORE}|{WEEKDAY}(?= {PART}s))")
def by_weekday(m: Match, scene: Scene) -> Piece | None:
    interval = 2 if m[0].startswith("alt") else _interval(m["gap"])
    if m["gap"] == "1st":
        return Piece(repeat=Repeat("MONTHLY", weekdays=_weekdays(m["days"]), nth=1))
    return Piece(repeat=Repeat("WEEKLY", interval, _weekdays(m["days"])))


@rule(
    rf"{_EVERY}(?:week ?day|week ?night|work(?:ing)? ?day|business day|weekend)s?"
    rf"|weekdays|weeknights|workdays|weekends|weekday(?= {PART}s)|mon(?:day)?{_THROUGH}friday"
)
def working_week(m: Match, scene: Scene) -> Piece | None:
    if m[0].startswith("mon") and scene.follows("from|next|this|away|off", m.start()):
        return None
    days = (5, 6) if "weekend" in m[0] else (0, 1, 2, 3, 4)
    part = USUAL["night"] if "night" in m[0] else None
    return Piece(repeat=Repeat("WEEKLY", _interval(m["gap"]), days), part=part)


@rule(
    r"\(?(?:except(?: for)?|but(?: not)?|apart from|excluding) (?:on |at )?(?:the )?"
    rf"(?P<days>{_EITHER}{_MORE}|weekends?)\)?"
)
def exception(m: Match, scene: Scene) -> Piece | None:
    """The days that remain, which narrow the repeat before them."""
    daily = rf"(?:every (?:day|weekday|{PART})|daily|weekdays)(?: at [\d:. apm]+)?,?"
    if not (before := scene.follows(daily, m.start())):
        return None
    out = (5, 6) if "weekend" in m["days"] else _weekdays(m["days"])
    days = tuple(day for day in range(5 if "weekday" in before[0] else 7) if day not in out)
    return Piece(repeat=Repeat("WEEKLY", weekdays=days)) if days else None


@rule(rf"({PART})s")
def parts(m: Match, scene: Scene) -> Piece | None:
    weak = not scene.follows("in the", m.start())
    return Piece(repeat=Repeat("DAILY"), part=USUAL[m[1]], weak=weak)


@rule(rf"(?:the |every )?({NTH}) ({WEEKDAY}) {_MONTHLY}")
@rule(rf"(?:every month|monthly),? on the ({NTH}) ({WEEKDAY})")
def weekday_of_month(m: Match, scene: Scene) -> Piece | None:
    return Piece(repeat=Repeat("MONTHLY", weekdays=(weekday_of(m[2]),), nth=nth_of(m[1])))


@rule(rf"(?:the |every )?((?:\d\d?{TH}{_AND}(?:the )?){{0,3}}\d\d?{TH})(?: day)? {_MONTHLY}")
@rule(rf"(?:the )?(last day|end|start|beginning|middle) {_MONTHLY}")
@rule(rf"every (\d\d?{TH})(?= ?(?:$|[,.!]|at |to |i ))")
def day_of_month(m: Match, scene: Scene) -> Piece | None:
    if "every" not in m[0]:
        return None
    named = {"last day": 31, "end": 31, "middle": 15}.get(m[1], 1)
    numbers = tuple(map(int, re.findall(r"\d+", m[1]))) or (named,)
    if wrong := [number for number in numbers if not 1 <= number <= 31]:
        return Piece(day=Day(scene.today, problem=next_numbered(wrong[0], scene.today).problem))
    return Piece(repeat=Repeat("MONTHLY", monthdays=numbers))


@rule(rf"every(?= {MONTH} \d| \d\d?{TH}? (?:of )?{MONTH}| christmas| new year| halloween)")
def yearly(m: Match, scene: Scene) -> Piece | None:
    return Piece(repeat=Repeat("YEARLY"))
