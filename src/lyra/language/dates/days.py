"""Days by their relation to today: "tomorrow", "next Friday", "the end of the month"."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from lyra.language.dates.pieces import Day, Kind, Match, Piece, Rules, Scene
from lyra.language.dates.reckoning import STEPS, coming, day_of, in_week, nth_weekday, year_of
from lyra.language.dates.words import MONTH, NTH, TH, WEEKDAY, month_of, nth_of, weekday_of
from lyra.language.dates.written import YEAR

rule = Rules()

_WHICH = (
    r"(?:this coming|this upcoming|this past|this|next|last|coming|upcoming|following|previous)"
)
_OF_MONTH = rf"(?:(?P<month>{MONTH}){YEAR}?|(?:the )?(?:(?P<which>{_WHICH}|current) )?month)"
_EDGE = (
    r"(?:the )?(?P<edge>end|last day|start|beginning|1st day|middle|mid|early|late)(?: of |[ -])"
)
_NAMED = {
    "today": 0,
    "later today": 0,
    "tomorrow": 1,
    "next day": 1,
    "following day": 1,
    "day after tomorrow": 2,
    "overmorrow": 2,
    "yesterday": -1,
    "day before yesterday": -2,
}


def _step(which: str | None) -> int:
    return STEPS.get(which.split()[-1], 0) if which else 0


def _edge(word: str) -> int:
    """0 for the start, 1 for the middle, 2 for the end."""
    return 2 if word in ("end", "last day", "late") else int(word.startswith("mid"))


def _months(m: Match, today: date) -> list[date]:
    """The first days of the months that may be meant, earliest first."""
    if not m["month"]:
        steps = [_step(m["which"])] if m["which"] else range(6)
        return [today + relativedelta(months=step, day=1) for step in steps]
    year = year_of(m["year"], today)
    years = [year] if year else [today.year, today.year + 1]
    return [date(each, month_of(m["month"]), 1) for each in years]


def _soonest(days: list[date], today: date, kind: Kind = "date") -> Piece:
    return Piece(day=Day(next((day for day in days if day >= today), days[-1]), kind))


@rule(rf"(?:the (?=day|next|foll))?({'|'.join(_NAMED)})(?:'s)?")
def named(m: Match, scene: Scene) -> Piece | None:
    return Piece(day=Day(scene.today + timedelta(_NAMED[m[1]]), "named"))


@rule(rf"(?:(?:the )?({_WHICH}) )?({WEEKDAY})( after next| week(?! of)| fortnight)?(?:'s)?")
def weekday(m: Match, scene: Scene) -> Piece | None:
    number, today, step = weekday_of(m[2]), scene.today, _step(m[1])
    tomorrow = today + timedelta(1)
    if step < 0:
        return Piece(day=Day(coming(number, today - timedelta(7)), "named"))
    if m[3]:
        weeks = 2 if "fortnight" in m[3] else 1
        return Piece(day=Day(coming(number, tomorrow) + timedelta(weeks=weeks), "named"))
    if step:
        return Piece(day=Day(in_week(number, today + timedelta(7)), "named"))
    word = len(m[2]) == 3 and not scene.follows("on|by|until|due|before|for", m.start())
    if word and scene.follows("the|i|we|he|she|they|you|just|was|were|of|some", m.start()):
        return None
    weak = word and (not m[1] or m[2] == "sun")
    if m[1] == "this":
        return Piece(day=Day(coming(number, today), "named"), weak=weak)
    return Piece(day=Day(coming(number, tomorrow), "weekday"), weak=weak)


@rule(rf"(?:{_EDGE})?(?P<the>the )?(?:(?P<which>{_WHICH}) )?week(?P<far> after next)?|eow")
def week(m: Match, scene: Scene) -> Piece | None:
    edge = "end" if m[0] == "eow" else m["edge"]
    if not (edge or m["which"] or m["far"]):
        return None
    step, today = 2 if m["far"] else _step(m["which"]), scene.today
    number = 2 * _edge(edge) if edge else 0 if step else 4
    day = in_week(number, today + timedelta(weeks=step))
    if day < today and not step:
        day = today if m["which"] or number == 4 else day + timedelta(7)
    return Piece(day=Day(day, "week"))


@rule(rf"(?:(?:the )?({_WHICH})|the) weekend( after next)?|weekend")
def weekend(m: Match, scene: Scene) -> Piece | None:
    step = 2 if m[2] else _step(m[1])
    saturday = in_week(5, scene.today + timedelta(weeks=step))
    day = saturday if step else max(saturday, scene.today)
    return Piece(day=Day(day, "week"), weak=m[0] == "weekend")


@rule(rf"{_EDGE}{_OF_MONTH}")
def edge_of_month(m: Match, scene: Scene) -> Piece | None:
    number = {"early": 1, "late": 25}.get(m["edge"]) or (1, 15, 31)[_edge(m["edge"])]
    days = [month + relativedelta(day=number) for month in _months(m, scene.today)]
    return _soonest(days, scene.today)


@rule(r"eom|month[ -]end")
def month_end(m: Match, scene: Scene) -> Piece | None:
    return Piece(day=Day(scene.today + relativedelta(day=31)))


@rule(rf"(?:the )?(?P<nth>{NTH}) (?P<weekday>{WEEKDAY}|week|weekend) (?:of|in) {_OF_MONTH}")
def weekday_of_month(m: Match, scene: Scene) -> Piece | None:
    name = {"week": "mon", "weekend": "sat"}.get(m["weekday"], m["weekday"])
    months = _months(m, scene.today)
    days = [nth_weekday(nth_of(m["nth"]), weekday_of(name), month) for month in months]
    if real := [day for day, month in zip(days, months, strict=True) if day.month == month.month]:
        return _soonest(real, scene.today)
    return Piece(day=Day(scene.today, problem="That month has only four of them."))


@rule(rf"(?:the )?([1-4]){TH} ({WEEKDAY})(?= ?(?:$|[,.!?]|at ))")
def weekday_of_unsaid_month(m: Match, scene: Scene) -> Piece | None:
    if scene.follows("my|our|his|her|their|your", m.start()):
        return None
    months = [scene.today + relativedelta(months=ahead) for ahead in (0, 1)]
    return _soonest(
        [nth_weekday(int(m[1]), weekday_of(m[2]), each) for each in months], scene.today
    )


@rule(rf"(?:the )?(\d\d?){TH}(?: day)?(?: of| in|,)? (?:the )?({_WHICH}|current) month")
def number_of_month(m: Match, scene: Scene) -> Piece | None:
    month = scene.today + relativedelta(months=_step(m[2]))
    return Piece(day=day_of(scene.today, month.month, int(m[1]), month.year))


@rule(rf"(?:the )?({_WHICH}) (month|year)|(?:the )?(month|year) after next")
def month_or_year(m: Match, scene: Scene) -> Piece | None:
    step, today = 2 if m[3] else _step(m[1]), scene.today
    if (m[2] or m[3]) == "month":
        return Piece(day=Day(today + relativedelta(months=step, day=1 if step else 31), "month"))
    day = date(today.year + step, 1, 1) if step else date(today.year, 12, 31)
    return Piece(day=Day(day, "year"), weak=not step)


@rule(rf"{_EDGE}(?:the |(?P<which>{_WHICH}) )?(?P<unit>year|quarter)|eoy|year[ -]end")
def edge_of_year(m: Match, scene: Scene) -> Piece | None:
    today, length = scene.today, 3 if m["unit"] == "quarter" else 12
    first = date(today.year, today.month - (today.month - 1) % length, 1)
    within = (
        relativedelta(),
        relativedelta(months=length // 2),
        relativedelta(months=length, days=-1),
    )[_edge(m["edge"] or "end")]
    steps = [_step(m["which"])] if m["which"] else [0, 1]
    return _soonest([first + relativedelta(months=length * n) + within for n in steps], today)


@rule(rf"(?P<lead>in|by|until|before|since|next|last|this) (?P<month>{MONTH}){YEAR}?(?!'s|\.? ?\d)")
def whole_month(m: Match, scene: Scene) -> Piece | None:
    if m["lead"] == "this" and m["month"] == "may":
        return None
    if scene.precedes(rf" the \d\d?{TH}", m.end()):
        return None
    today, first = scene.today, _months(m, scene.today)[0]
    if not m["year"]:
        if m["lead"] in ("last", "since") or scene.follows("back", m.start()):
            first -= relativedelta(years=int(first.month >= today.month))
        elif first.month == today.month and m["lead"] in ("in", "this"):
            first += relativedelta(day=31)
        elif first <= today:
            first += relativedelta(years=1)
    return Piece(day=Day(first, "month"))
