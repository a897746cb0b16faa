"""Reminders in words."""

from datetime import date, datetime

from lyra.agenda.reminders import repeats
from lyra.agenda.reminders.shapes import Reminder
from lyra.clock import localize
from lyra.language import locales
from lyra.language.dates import dates
from lyra.language.dates.words import WEEKDAYS
from lyra.language.text.clean import one_line

_UNITS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_UNITS |= {"HOURLY": "hour", "MINUTELY": "minute"}
_DAYS = {name[:2].upper(): name.title() for name in WEEKDAYS}
_WHEN = {
    "da": "Hvornår skal det være?",
    "de": "Wann soll das sein?",
    "es": "¿Para cuándo?",
    "fr": "Pour quand ?",
    "it": "Per quando?",
    "ja": "いつにしますか？",
    "nl": "Wanneer moet dat zijn?",
    "pl": "Na kiedy?",
    "pt": "Para quando?",
    "ru": "На когда?",
    "sv": "När ska det vara?",
    "tr": "Ne zaman olsun?",
    "zh": "定在什么时候？",
}


def capital(text: str) -> str:
    """`str.capitalize` would lower the rest."""
    return text[:1].upper() + text[1:]


def day(which: date, today: date) -> str:
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((which - today).days)
    year = f" {which.year}" if which.year != today.year else ""
    return near or f"{which:%a} {which.day} {which:%b}{year}"


def asking_when(language: str) -> str:
    return _WHEN.get(language, "When should it be?")


def moment(at: datetime, now: datetime, *, timed: bool = True, language: str = "en") -> str:
    """In the zone of `now`."""
    at = at.astimezone(now.tzinfo)
    if language != "en":
        return locales.written(at, language, timed=timed, year=at.year != now.year)
    soon = 0 < at.timestamp() - now.timestamp() < 120 and at.second
    clock = f" at {at:%H:%M:%S}" if soon else f" at {at:%H:%M}"
    return day(at.date(), now.date()) + (clock if timed else "")


def repeat(rule: str) -> str:
    given = repeats.parts(rule)
    unit, step = _UNITS[given["FREQ"]], int(given.get("INTERVAL", 1))
    days = given.get("BYDAY", "").split(",")
    if step == 1 and unit in ("day", "week") and all(code in _DAYS for code in days):
        weekdays = set(days) == {"MO", "TU", "WE", "TH", "FR"}
        return "every " + ("weekday" if weekdays else ", ".join(_DAYS[code] for code in days))
    return f"every {unit}" if step == 1 else f"every {step} {unit}s"


def when(reminder: Reminder, now: datetime, language: str = "en") -> str:
    if not reminder.due:
        if reminder.topic:
            return f"when {reminder.topic} comes up"
        return "someday" if reminder.someday else "no date"
    # A day with no time is that day wherever the user has travelled since.
    here = now if reminder.timed else localize(now, reminder.tz)
    said = moment(reminder.due, here, timed=reminder.timed, language=language)
    return f"{said}, {repeat(reminder.rrule)}" if reminder.rrule else said


def line(reminder: Reminder, now: datetime, language: str = "en") -> str:
    return f"{reminder.text} ({when(reminder, now, language)})"


def nudge(reminder: Reminder, now: datetime) -> str:
    """What she says when she brings it up. It is read later too, so it never says "today"."""
    due, text = reminder.local_due, capital(reminder.text)
    if due:
        was = ("was on " if reminder.happens else "was due ") if reminder.is_late(now) else ""
        clock = f" at {due:%H:%M}" if reminder.timed else ""
        text += f" ({was}{due:%a} {due.day} {due:%b}{clock})"
    if not _worth_quoting(reminder):
        return f"{text}."
    said = localize(reminder.created_at, reminder.tz)
    return f'{text}. On {said.day} {said:%b} you said: "{one_line(reminder.quote, 240)}"'


def _worth_quoting(reminder: Reminder) -> bool:
    """Not at each repeat, nor once the time that was said no longer holds."""
    if reminder.quote in ("", reminder.text):
        return False
    if reminder.rrule:
        return not reminder.nudged_at
    due = reminder.local_due
    said = dates(reminder.quote, localize(reminder.created_at, reminder.tz)) if due else []
    return not (due and said) or any(
        (when.date == due.date() or not when.dated) and when.time in (None, due.time())
        for when in said
    )
