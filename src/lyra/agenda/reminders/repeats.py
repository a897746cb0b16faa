"""The occurrences of a repeating reminder. Days follow the wall clock; hours are elapsed time."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

from dateutil.rrule import rrulestr

from lyra.agenda.reminders.shapes import Reminder
from lyra.clock import localize
from lyra.errors import InvalidInput

_DAY = r"(?:[+-]?[1-5])?(?:MO|TU|WE|TH|FR|SA|SU)"
# Narrower than RFC 5545, so that no rule can keep dateutil searching for long.
_PARTS = {
    "FREQ": "YEARLY|MONTHLY|WEEKLY|DAILY|HOURLY|MINUTELY",
    "INTERVAL": r"[1-9]\d{0,2}",
    "COUNT": r"[1-9]\d{0,3}",
    "UNTIL": r"\d{8}(?:T\d{6}Z?)?",
    "BYDAY": rf"{_DAY}(?:,{_DAY})*",
    "BYMONTHDAY": r"(?:-?(?:[12]\d|3[01]|[1-9])(?:,|$))+",
    "BYMONTH": r"(?:(?:1[0-2]|[1-9])(?:,|$))+",
    "BYHOUR": r"(?:(?:1\d|2[0-3]|\d)(?:,|$))+",
    "BYMINUTE": r"(?:[1-5]?\d(?:,|$))+",
    "BYSETPOS": r"-?[1-5]",
    "WKST": "MO|TU|WE|TH|FR|SA|SU",
}
STEPS = {"HOURLY": timedelta(hours=1), "MINUTELY": timedelta(minutes=1)}
_LONGEST_MONTH = [date(2000 + m // 12, m % 12 + 1, 1) - timedelta(1) for m in range(1, 13)]


def parts(rule: str) -> dict[str, str]:
    return dict(part.partition("=")[::2] for part in rule.split(";") if part)


def checked(rule: str) -> str:
    """In its usual spelling."""
    rule = rule.strip().upper().removeprefix("RRULE:").strip(";")
    given = parts(rule)
    for name, value in given.items():
        if name not in _PARTS or not re.fullmatch(_PARTS[name], value):
            raise _bad(f"{name[:40]}={value[:40]} is not understood")
    if "FREQ" not in given:
        raise _bad("it has no FREQ")
    if "COUNT" in given and "UNTIL" in given:
        raise _bad("it has both COUNT and UNTIL")
    if given["FREQ"] in STEPS and set(given) - {"FREQ", "INTERVAL", "COUNT", "UNTIL"}:
        raise _bad(f"FREQ={given['FREQ']} takes only INTERVAL, COUNT and UNTIL")
    if given["FREQ"] in ("DAILY", "WEEKLY") and "BYSETPOS" in given:
        raise _bad("BYSETPOS needs FREQ=MONTHLY or YEARLY")
    if "BYMONTH" in given and "BYMONTHDAY" in given:
        longest = max(_LONGEST_MONTH[int(m) - 1].day for m in re.findall(r"\d+", given["BYMONTH"]))
        if min(map(int, re.findall(r"\d+", given["BYMONTHDAY"]))) > longest:
            raise _bad("that month has no such day")
    return rule


def occurrences(reminder: Reminder, after: datetime) -> Iterator[datetime]:
    """In UTC, and later than `after`. One that does not repeat has its due time at most."""
    if not (reminder.rrule and reminder.start):
        yield from [reminder.due] if reminder.due and reminder.due > after else []
        return
    given, start = parts(reminder.rrule), datetime.fromisoformat(reminder.start)
    until = ends_at(given.pop("UNTIL", None), reminder.tz)
    if given["FREQ"] in STEPS:
        every = _by_steps(given, localize(start, reminder.tz).astimezone(UTC), after)
    else:
        every = _by_calendar(given, start, reminder.tz)
    for moment in every:
        if until and moment > until:
            return
        if moment > after:
            yield moment


def remaining(reminder: Reminder) -> str | None:
    """Its rule as counted from its next occurrence, so that a change of time adds none."""
    given = parts(reminder.rrule or "")
    if not ("COUNT" in given and reminder.due):
        return reminder.rrule
    given["COUNT"] = str(1 + sum(1 for _ in occurrences(reminder, reminder.due)))
    return ";".join(f"{name}={value}" for name, value in given.items())


def _by_steps(given: dict[str, str], start: datetime, after: datetime) -> Iterator[datetime]:
    step = STEPS[given["FREQ"]] * int(given.get("INTERVAL", 1))
    for number in range(max(0, (after - start) // step), int(given.get("COUNT", 10**9))):
        yield start + number * step


def month_end(given: dict[str, str], start: datetime) -> dict[str, str]:
    """Parts to add, so that "the 31st" skips no February, nor a leap-day birthday three years."""
    day = given.get("BYMONTHDAY", str(start.day))
    yearly = given["FREQ"] == "YEARLY"
    if not (yearly or given["FREQ"] == "MONTHLY") or "BYDAY" in given:
        return {}
    if day not in ("29", "30", "31"):
        return {}
    month = {"BYMONTH": given.get("BYMONTH", str(start.month))} if yearly else {}
    if "," in "".join(given.values()):
        return month
    return month | {"BYMONTHDAY": ",".join(map(str, range(28, int(day) + 1))), "BYSETPOS": "-1"}


def _by_calendar(given: dict[str, str], start: datetime, tz: str) -> Iterator[datetime]:
    given = given | month_end(given, start)
    rule = ";".join(f"{name}={value}" for name, value in given.items())
    for moment in rrulestr(rule, dtstart=start.replace(tzinfo=None)):
        if moment.year > 2900:
            return
        yield localize(moment, tz).astimezone(UTC)


def ends_at(value: str | None, tz: str) -> datetime | None:
    if not value:
        return None
    try:
        return localize(datetime.fromisoformat(value if "T" in value else f"{value}T235959"), tz)
    except ValueError:
        raise _bad(f"UNTIL={value} is no date") from None


def _bad(cause: str) -> InvalidInput:
    return InvalidInput(
        f"The repeat rule cannot be used: {cause}. An example: FREQ=WEEKLY;BYDAY=TU,TH."
    )
