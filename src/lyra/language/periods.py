"""Stretches of days that a text speaks of: "last Tuesday", "in May 2023", "two weeks ago"."""

import re
from calendar import isleap
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from lyra.language.dates.words import CARDINALS, MONTHS, WEEKDAYS
from lyra.language.text.terms import lowered

_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # northern
_NUMBERS = CARDINALS[:13]
_VAGUE = {"a": 1, "an": 1, "a couple": 2, "a couple of": 2, "a few": 3, "few": 3, "several": 4}
_UNIT_DAYS = {"day": 1, "week": 7, "weekend": 7, "month": 30, "year": 365}

_MONTH = "(?P<month>{}|sept|{})\\b\\.?".format("|".join(MONTHS), "|".join(m[:3] for m in MONTHS))
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_COUNT = "(?P<count>\\d{{1,3}}|{})".format("|".join([*sorted(_VAGUE, reverse=True), *_NUMBERS]))
_UNIT = "(?P<unit>day|weekend|week|month|year)"
_WHICH = "(?P<which>last|this past|past|this|next)"
Span = tuple[date, date]


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    start: int  # where the text says it
    end: int


def periods(text: str, today: date) -> list[Period]:
    """In order of appearance. What could be past or future is taken as past."""
    found: list[Period] = []
    text = lowered(text)
    held = [clue for clue in _CLUES if clue.search(text)]
    for clue, pattern, read in _READERS if held else ():
        for match in pattern.finditer(text) if clue in held else ():
            if any(match.start() < p.end and p.start < match.end() for p in found):
                continue
            try:
                found.append(Period(*read(match.groupdict(""), today), *match.span()))
            except (ValueError, OverflowError, KeyError):
                continue  # such as 31 June
    return sorted(found, key=lambda period: period.start)


def _month_number(name: str) -> int:
    return [month[:3] for month in MONTHS].index(name[:3]) + 1


def _months(first: date, count: int) -> Span:
    return first, first + relativedelta(months=count, days=-1)


def _count(word: str) -> int:
    return int(word) if word.isdigit() else _VAGUE.get(word) or _NUMBERS.index(word)


def _a_date(said: dict[str, str], today: date) -> Span:
    month = int(said["month"]) if said["month"].isdigit() else _month_number(said["month"])
    number = int(said["day"])
    year = int(said["year"] or today.year - ((month, number) > (today.month, today.day)))
    while not said["year"] and (month, number) == (2, 29) and not isleap(year):
        year -= 1
    day = date(year, month, number)
    return day, day


def _yearly(month: int, length: int, said: dict[str, str], today: date) -> Span:
    """A month or season: that of the year given, or else the latest."""
    first, which = date(int(said["year"] or today.year), month, 1), said.get("which", "")
    if not said["year"] and which == "next":
        first += relativedelta(years=first <= today)
    elif not said["year"] and which == "this":  # in January, winter began the year before
        first -= relativedelta(years=today.month < month + length - 12)
    elif not said["year"]:
        while (_months(first, length)[1] if which in ("last", "past") else first) > today:
            first -= relativedelta(years=1)
    return _months(first, length)


def _a_month(said: dict[str, str], today: date) -> Span:
    return _yearly(_month_number(said["month"]), 1, said, today)


def _a_season(said: dict[str, str], today: date) -> Span:
    return _yearly(_SEASONS[said["season"]], 3, said, today)


def _a_year(said: dict[str, str], today: date) -> Span:
    return _months(date(int(said["year"]), 1, 1), 12)


def _a_weekday(said: dict[str, str], today: date) -> Span:
    ahead = WEEKDAYS.index(said["weekday"]) - today.weekday()
    shifts = {"next": (ahead - 1) % 7 + 1, "this": ahead}
    day = today + timedelta(shifts.get(said["which"], -((-ahead - 1) % 7 + 1)))
    return day, day


def _a_unit(said: dict[str, str], today: date) -> Span:
    step, unit = {"this": 0, "next": 1}.get(said["which"], -1), said["unit"]
    if unit == "year":
        return _months(date(today.year + step, 1, 1), 12)
    if unit == "month":
        return _months(today + relativedelta(months=step, day=1), 1)
    if unit == "day":
        raise ValueError  # "my last day" is no date
    monday = today + timedelta(7 * step - today.weekday())
    return monday + timedelta(5 if unit == "weekend" else 0), monday + timedelta(6)


def _ago(said: dict[str, str], today: date) -> Span:
    days = _UNIT_DAYS[said["unit"]]
    middle = today - timedelta(_count(said["count"]) * days)
    slack = timedelta(days if _VAGUE.get(said["count"], 1) > 1 else days // 2)
    return middle - slack, middle + slack


def _so_far(said: dict[str, str], today: date) -> Span:
    return today - timedelta(_count(said["count"] or "a") * _UNIT_DAYS[said["unit"]]), today


def _days(first: int, last: int) -> Callable[[dict[str, str], date], Span]:
    return lambda _, today: (today + timedelta(first), today + timedelta(last))


# Quick to look for, and a pattern is tried only on a text that holds its clue.
_DIGIT = re.compile(r"\d")
_A_MONTH = re.compile("[ -](?:{})".format("|".join(month[:3] for month in MONTHS)))
_A_SEASON = re.compile(" (?:{})".format("|".join(_SEASONS)))
_A_UNIT = re.compile(" (?:day|week|month|year)")
_A_DAY = re.compile("day|night|tomorrow|this [mae]")
# The more exact reading of the same words comes first.
_READERS = [
    (clue, re.compile(rf"\b(?:{pattern})"), read)
    for clue, pattern, read in [
        (_DIGIT, rf"{_YEAR}-(?P<month>\d\d)-{_DAY}", _a_date),
        (_DIGIT, rf"{_DAY} ?(?:of )?{_MONTH}(?:,? ?{_YEAR})?", _a_date),
        (_DIGIT, rf"{_MONTH} (?:the )?{_DAY}(?:,? ?{_YEAR})?", _a_date),
        (_DIGIT, rf"{_MONTH},? (?:of )?{_YEAR}", _a_month),
        (
            _A_MONTH,
            rf"(?P<which>in|during|since|last|next|early|late|mid)[ -]{_MONTH}(?P<year>)",
            _a_month,
        ),
        (_DIGIT, rf"(?P<season>{'|'.join(_SEASONS)}),? (?:of )?{_YEAR}", _a_season),
        (
            _A_SEASON,
            rf"(?P<which>last|past|this|next|in the|over the|during the) "
            rf"(?P<season>{'|'.join(_SEASONS)})\b(?P<year>)",
            _a_season,
        ),
        (_DIGIT, rf"(?:in|during|of|since) {_YEAR}", _a_year),
        (_A_UNIT, rf"{_COUNT} {_UNIT}s? (?:ago|back)\b", _ago),
        (_A_UNIT, rf"the (?:last|past) (?:{_COUNT} )?{_UNIT}s?\b(?! of)", _so_far),
        (_A_DAY, rf"(?:{_WHICH} )?(?P<weekday>{'|'.join(WEEKDAYS)})\b", _a_weekday),
        (_A_UNIT, rf"{_WHICH} {_UNIT}\b(?! of)", _a_unit),
        (_A_DAY, r"(?:the )?day before yesterday\b", _days(-2, -2)),
        (_A_DAY, r"(?:the )?day after tomorrow\b", _days(2, 2)),
        (_A_DAY, r"yesterday\b|last night\b", _days(-1, -1)),
        (_A_DAY, r"today\b|tonight\b|this (?:morning|afternoon|evening)\b", _days(0, 0)),
        (_A_DAY, r"tomorrow\b", _days(1, 1)),
        (_A_DAY, r"the other day\b", _days(-7, -1)),
    ]
]
_CLUES = {clue for clue, _, _ in _READERS}
