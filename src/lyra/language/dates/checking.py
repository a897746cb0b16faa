"""Resolving a time that a model gave in English words, if the talk bears it out."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from lyra.language import locales
from lyra.language.dates import dates
from lyra.language.dates.plain import Plain
from lyra.language.dates.shapes import When
from lyra.language.dates.words import MONTH, MONTHS, WEEKDAY, WEEKDAYS, month_of, weekday_of

UNCLEAR = When("", (), None, problem="I am not sure of the time.")
_NEAR = r"\b(?:today|tonight|tomorrow)\b"
_IN_WORDS = {
    r"\bhalf\b": {30},
    r"\bquarter\b": {15, 45},
    r"\b(?:noon|midday|midnight)\b": {12},
    r"\ban? (?:hour|minute|day|week|month|year)\b": {1},
    r"\b(?:couple|fortnight)\b": {2, 14},
}


def resolved(
    words: str, said: Sequence[str], language: str, now: datetime, sentence: str = ""
) -> When | None:
    """`said` has the latest message first, and `sentence` names the thing. None if the words name
    no time at all, and one with a `problem` if they cannot be read or were not said."""
    text = Plain(words).text
    if language != "en":
        text = _corrected(text, said, language)
    when = _read(text, now) if text.strip() else None
    if language == "en":
        own = [each for each in dates(said[0], now) if not each.past]
        # Where the model copied a time from the message, the message's own wording is the fuller.
        if fuller := [each for each in own if _covers(each, text, when)]:
            return max(fuller, key=lambda each: each.text in sentence)
    if not when:
        return UNCLEAR if _parts(text) else None
    whole = "\n".join(said)
    if when.problem or (
        _said_in_english(text, whole) if language == "en" else _said(text, whole, language)
    ):
        return when
    return UNCLEAR


def mentions(words: str, message: str) -> bool:
    """Whether the message has some part of that time."""
    return bool(_parts(Plain(words).text) & _parts(Plain(message).text))


def only_one(text: str, now: datetime) -> When | None:
    """The one occasion to come that a text names. Its day and its time may stand apart."""
    found = [when for when in dates(text, now) if not when.past and not when.problem]
    days = {(when.date, when.rrule): when for when in found if when.dated}
    hours = {when.time: when for when in found if when.time}
    if not found or len(days) > 1 or len(hours) > 1:
        return None
    whole = completed(*days.values(), *hours.values(), *found)
    return replace(whole, spans=tuple(span for when in found for span in when.spans))


def completed(when: When, *others: When | None) -> When:
    """With the day or the time that it lacks, from the first of the others that has it."""
    for other in (each for each in others if each and not each.problem):
        if other.dated and not when.dated and not when.text.lower().startswith("in "):
            when = replace(when, date=other.date, dated=True, rrule=other.rrule)
        if other.time and not when.time:
            when = replace(when, time=other.time)
    return when


def _read(text: str, now: datetime) -> When | None:
    """None unless it is one occasion, with no day or number left over."""
    for attempt in (text, f"at {text}", f"on {text}", f"in {text}"):
        found = dates(attempt, now)
        if when := found[0] if len(found) == 1 else only_one(attempt, now):
            inside = {i for start, end in when.spans for i in range(start, end)}
            if not _parts("".join(c for i, c in enumerate(attempt) if i not in inside)):
                return replace(when, spans=())
    return None


def _parts(text: str) -> set[str]:
    """The days, months and numbers of a plain text."""
    found = {
        WEEKDAYS[weekday_of(day)]
        for day in re.findall(rf"\b{WEEKDAY}", text.replace("days", "day"))
    }
    found |= {MONTHS[month_of(month) - 1] for month in re.findall(rf"\b{MONTH}", text)}
    return (
        found
        | {*re.findall(_NEAR, text)}
        | {str(int(n)) for n in re.findall(r"\d{1,9}", text)} - {"0"}
    )


def _covers(own: When, text: str, when: When | None) -> bool:
    its, given = _parts(Plain(own.text).text), _parts(text)
    if not given:
        return bool(text.strip()) and text.strip() in Plain(own.text).text
    return given <= its and not (when and when.time and not own.time)


def _said_in_english(text: str, talk: str) -> bool:
    plain = Plain(talk).text
    said = _parts(plain) | {str(n) for n in _numbers(plain)}
    said |= {str(n) for cue, more in _IN_WORDS.items() if re.search(cue, plain) for n in more}
    said |= {"today"} if re.search(r"tonight|this (?:morning|afternoon|evening)", plain) else set()
    return _parts(text) <= said


def _said(text: str, talk: str, language: str) -> bool:
    """Numbers that were written as words cannot be checked."""
    given, plain = _parts(text), Plain(talk).text
    named = {*locales.weekdays_in(talk, language), *locales.months_in(talk, language)}
    named |= _parts(plain)
    numbers = _numbers(plain)
    named |= {MONTHS[n - 1] for n in numbers if 0 < n <= 12 and re.search(r"\d[./-]\d", plain)}
    if any(part not in named for part in given & {*WEEKDAYS, *MONTHS}):
        return False
    figures = {int(part) for part in given if part.isdigit()}
    if not re.search(r"\d", plain):
        return True
    # "Half past" and "a quarter to" are words, and move the hour in some languages.
    loose = {30, 15, 45, *(n - 1 for n in numbers)} if figures & {30, 15, 45} else set()
    return figures <= numbers | loose


def _numbers(plain: str) -> set[int]:
    """With each hour on both clocks, and "615" as 6:15."""
    runs = re.findall(r"\d{1,9}", plain)
    found = {int(run) for run in runs}
    found |= {part for run in runs if len(run) in (3, 4) for part in divmod(int(run), 100)}
    found |= {int(unicodedata.numeric(c, 0)) for c in plain if not c.isascii()}
    return found | {(n + 12) % 24 for n in found if n <= 24}


def _corrected(text: str, said: Sequence[str], language: str) -> str:
    """Small models mistranslate days and halves of the day. The user's own word stands."""
    original = said[0]
    text = re.sub(
        r"\b(\d\d?)(?:[:.](\d\d))? ?(?:uhr|uur|h)\b", lambda m: f"{m[1]}:{m[2] or '00'}", text
    )
    days, given = locales.weekdays_in(original, language), re.findall(rf"\b{WEEKDAY}", text)
    one_time = len(re.findall(r"\d+(?:[:.]\d+)?", original)) < 2
    if len(days) == 1 == len(given):
        text = text.replace(given[0], days[0])
    elif len(days) == 1 and one_time and not (given or re.search(_NEAR, text)):
        text = f"{days[0]} {text}"
    tomorrow = locales.says_tomorrow(original, language)
    if tomorrow and one_time and not (days or re.search(rf"tomorrow|every|{MONTH}", text)):
        text = "tomorrow " + re.sub(r"\b(?:today|this)\b", "", text)
    elif locales.says_tomorrow("\n".join(said), language) is False and "after tom" not in text:
        text = re.sub(r"\btomorrow\b", "", text).strip()
    if one_time and locales.says_after_noon(original, language):
        text = re.sub(r"(?<=\d) ?a\.?m\b\.?", " pm", text)
        text = re.sub(r"\bat ((?:1[01]|[1-9])(?::\d\d)?)$", r"at \1 pm", text)
    return text
