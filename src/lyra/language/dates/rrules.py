"""A repeat as an RRULE, and the days on which it falls."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrulestr

from lyra.language.dates.pieces import Day, Repeat

_CODES = "MO TU WE TH FR SA SU".split()
_PERIODS = {
    "DAILY": relativedelta(days=1),
    "WEEKLY": relativedelta(weeks=1),
    "MONTHLY": relativedelta(months=1),
    "YEARLY": relativedelta(years=1),
}


def anchored(repeat: Repeat, day: Day | None) -> Repeat:
    """With the day of "every week on Friday" or "monthly on the 3rd" made part of the rule."""
    if not day or repeat.weekdays or repeat.monthdays:
        return repeat
    if repeat.frequency == "WEEKLY":
        return replace(repeat, weekdays=(day.date.weekday(),))
    if repeat.frequency == "MONTHLY":
        return replace(repeat, monthdays=(day.date.day,))
    return repeat


def first_day(repeat: Repeat, start: date, inclusive: bool) -> date:
    if not (repeat.weekdays or repeat.monthdays):
        return start if inclusive else start + _PERIODS[repeat.frequency]
    midnight = datetime.combine(start, time())
    rule = rrulestr(_pattern(replace(repeat, interval=1)), dtstart=midnight)
    return next(found for found in rule if inclusive or found > midnight).date()


def written(repeat: Repeat, first: datetime) -> str:
    if repeat.count:
        return f"{_pattern(repeat)};COUNT={repeat.count}"
    if repeat.until:
        end = datetime.combine(repeat.until + timedelta(1), time(), first.tzinfo)
    elif repeat.lasting:
        brief = repeat.frequency not in _PERIODS
        end = (first if brief else first.replace(hour=0, minute=0)) + repeat.lasting
    else:
        return _pattern(repeat)
    return f"{_pattern(repeat)};UNTIL={end.astimezone(UTC) - timedelta(seconds=1):%Y%m%dT%H%M%SZ}"


def _pattern(repeat: Repeat) -> str:
    parts = [f"FREQ={repeat.frequency}"]
    if repeat.interval > 1:
        parts.append(f"INTERVAL={repeat.interval}")
    if repeat.weekdays:
        parts.append("BYDAY=" + ",".join(f"{repeat.nth or ''}{_CODES[d]}" for d in repeat.weekdays))
    if repeat.monthdays in ((29,), (30,)):  # or the last day of a shorter month
        parts.append(f"BYMONTHDAY={repeat.monthdays[0]},-1;BYSETPOS=1")
    elif repeat.monthdays:
        parts.append("BYMONTHDAY=" + ",".join(str(-1 if d == 31 else d) for d in repeat.monthdays))
    return ";".join(parts)
