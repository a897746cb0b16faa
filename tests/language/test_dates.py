from datetime import UTC, date, datetime, time, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.dates import sets
from lyra.language.dates import dates

NEW_YORK = ZoneInfo("America/New_York")
NOW = datetime(2026, 6, 10, 10, 0, 20, tzinfo=NEW_YORK)  # a Wednesday
CASES = list(sets.own("own"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.text)
def test_reads(case):
    assert case.found() == case.expected


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Call Ada on Friday at 4pm please", "Call Ada please"),
        ("İİ pay  it by\r\nthe twenty-first", "İİ pay it"),
        ("tmrw I see Ada at ten", "I see Ada"),
        ("vet on Monday, no wait Tuesday, for Rex", "vet , for Rex"),
        ("vet not Monday but Tuesday", "vet"),
        ("every day take the pill for 10 days", "take the pill"),
    ],
)
def test_cutting_the_spans_leaves_the_rest(text, rest):
    [when] = dates(text, NOW)
    for start, end in reversed(when.spans):
        text = text[:start] + text[end:]
    assert " ".join(text.split()) == rest


def test_a_relative_time_keeps_its_seconds():
    assert dates("in 3 seconds", NOW)[0].time == time(10, 0, 23)


@pytest.mark.parametrize("fold", [0, 1])
def test_hours_elapse_while_the_clocks_go_back(fold):
    now = datetime(2026, 11, 1, 1, 30, tzinfo=NEW_YORK, fold=fold)
    [when] = dates("in 45 minutes", now)
    due = datetime.combine(when.date, when.time, NEW_YORK)
    assert due.astimezone(UTC) - now.astimezone(UTC) == timedelta(minutes=45)


def test_a_time_that_the_clocks_skip_moves_on():
    assert dates("March 14 2027 at 2:30am", NOW)[0].time == time(3, 30)


def test_the_order_of_day_and_month_can_be_given():
    assert dates("on 7/8", NOW)[0].date == date(2026, 7, 8)
    assert dates("on 7/8", NOW, day_first=True)[0].date == date(2026, 8, 7)


def test_what_was_left_unsaid_is_marked():
    assert not dates("at 4", NOW)[0].dated
    [evening] = dates("tomorrow evening", NOW)
    assert (evening.dated, evening.time, evening.usual) == (True, None, time(19))


def test_an_impossible_date_says_why():
    [when] = dates("on 30 February at 9", NOW)
    assert (when.date, when.problem) == (None, "February has no 30th.")


def test_a_monthly_repeat_does_not_skip_february():
    [when] = dates("the 30th of every month", NOW)
    rule = rrulestr(when.rrule, dtstart=datetime(2027, 1, 1, tzinfo=UTC))
    assert [day.day for day in rule[:3]] == [30, 28, 30]


def check(text, now):
    for when in dates(text, now):
        edges = [edge for span in when.spans for edge in span]
        assert edges == sorted(edges) and edges[0] >= 0 and edges[-1] <= len(text), text
        assert (when.date is None) == (when.problem is not None), text
        if when.rrule:
            rrulestr(when.rrule, dtstart=now)


@given(st.text(), st.timezones())
def test_any_text_is_read(text, zone):
    check(text, NOW.astimezone(zone))


def test_long_jumbles_of_date_words_are_read():
    random = Random(1)
    words = [word for case in CASES for word in case.text.split()] + ["0", "9999", "99"] * 9
    for _ in range(5):
        check(" ".join(random.choices(words, k=4000)), NOW + timedelta(random.uniform(0, 999)))


@pytest.mark.parametrize(
    "unit", ["1", " ", "1 ", "1/", "mon ", "no, ", "at 1 ", "9999 years after ", "daily x "]
)
def test_long_repetitions_are_read(unit):
    check(f"Friday {unit * (20_000 // len(unit))}tomorrow", NOW)


@pytest.mark.parametrize("text", ["1400 hrs", "make it 1400h", "set an alarm for 1400 hours"])
def test_four_figures_of_hours_are_a_time_and_no_length(text):
    [when] = dates(text, datetime(2026, 3, 10, 9, 30, tzinfo=ZoneInfo("UTC")))
    assert f"{when.date} {when.time}" == "2026-03-10 14:00:00"


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("in 2.5 days", "06-12 22:00"),
        ("in two and a half days", "06-12 22:00"),
        ("in 2 and a quarter hours", "06-10 12:15"),
        ("2.5 days ago", "06-07 22:00"),
        ("in 1.5 weeks", "06-20"),
        ("in 1.5 days at 4pm", "06-11 16:00"),
        ("at 4pm in 2.5 days", "06-12 16:00"),
        ("in 2.5 days in the evening", "06-12"),
        ("2.5 days after Friday at 9am", "06-14 21:00"),
        ("1.5 days after Friday", "06-13"),
        ("1.5 weeks before July 20", "07-10"),
        ("every hour and a half", "06-10 11:30 FREQ=MINUTELY;INTERVAL=90"),
        ("every 2.5 days", "06-12 22:00 FREQ=HOURLY;INTERVAL=60"),
        ("every 1.5 weeks", "06-11 FREQ=DAILY;INTERVAL=10"),
        ("every 1.5 years from 1 July", "07-01 FREQ=MONTHLY;INTERVAL=18;BYMONTHDAY=1"),
    ],
)
def test_a_fraction_counts(text, read):
    [when] = dates(text, NOW)
    parts = (f"{when.date:%m-%d}", when.time and f"{when.time:%H:%M}", when.rrule)
    assert " ".join(filter(None, parts)) == read
