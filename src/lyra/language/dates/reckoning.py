"""Calendar arithmetic."""

from calendar import monthrange
from datetime import UTC, date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from lyra.language.dates.pieces import Day
from lyra.language.dates.words import MONTHS, ordinal

STEPS = {"next": 1, "following": 1, "last": -1, "previous": -1, "past": -1}


def elapsed(now: datetime, length: timedelta) -> datetime:
    return (now.astimezone(UTC) + length).astimezone(now.tzinfo)


def coming(weekday: int, start: date) -> date:
    return start + timedelta((weekday - start.weekday()) % 7)


def in_week(weekday: int, day: date) -> date:
    return day + timedelta(weekday - day.weekday())


def nth_weekday(nth: int, weekday: int, month: date) -> date:
    """The last one if `nth` is -1. A fifth may fall in the month after."""
    if nth < 0:
        return coming(weekday, month + relativedelta(day=31) - timedelta(6))
    return coming(weekday, month.replace(day=1)) + timedelta(weeks=nth - 1)


def day_of(today: date, month: int, day: int, year: int | None = None) -> Day:
    """That date, or without a year the next such."""
    if not 1 <= month <= 12:
        return Day(today, problem=f"There is no month {month}.")
    for candidate in [year] if year else range(today.year, today.year + 9):
        if 1 <= day <= monthrange(candidate, month)[1]:
            found = date(candidate, month, day)
            if year or found >= today:
                return Day(found)
    name = MONTHS[month - 1].title() + (f" {year}" if (month, day) == (2, 29) else "")
    return Day(today, problem=f"{name} has no {ordinal(day)}.")


def next_numbered(day: int, today: date, weekday: int | None = None) -> Day:
    """The next day with that number; one on `weekday` if there is one soon."""
    if not 1 <= day <= 31:
        return Day(today, "ordinal", f"No month has a {ordinal(day)}.")
    months = (today + relativedelta(months=ahead, day=day) for ahead in range(4))
    found = [each for each in months if each.day == day and each >= today]
    return Day(next((each for each in found if each.weekday() == weekday), found[0]), "ordinal")


def year_of(said: str | None, today: date) -> int | None:
    """The year in ", 2027", "'27" or "next year"."""
    if not said:
        return None
    if digits := "".join(filter(str.isdigit, said)):
        year = int(digits)
        return year if year > 99 else year + (2000 if year < today.year % 100 + 30 else 1900)
    return today.year + sum(STEPS.get(word, 0) for word in said.split())
