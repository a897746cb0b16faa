from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lyra.language.periods import periods

TODAY = date(2026, 3, 10)  # a Tuesday


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("yesterday", "2026-03-09", "2026-03-09"),
        ("the day before yesterday", "2026-03-08", "2026-03-08"),
        ("the day after tomorrow", "2026-03-12", "2026-03-12"),
        ("last Tuesday", "2026-03-03", "2026-03-03"),
        ("on Friday", "2026-03-06", "2026-03-06"),
        ("next Friday", "2026-03-13", "2026-03-13"),
        ("last week", "2026-03-02", "2026-03-08"),
        ("last weekend", "2026-03-07", "2026-03-08"),
        ("the past two weeks", "2026-02-24", "2026-03-10"),
        ("three days ago", "2026-03-07", "2026-03-07"),
        ("last month", "2026-02-01", "2026-02-28"),
        ("in May", "2025-05-01", "2025-05-31"),
        ("last spring", "2025-03-01", "2025-05-31"),
        ("on the 3rd of March", "2026-03-03", "2026-03-03"),
        ("Feb 29", "2024-02-29", "2024-02-29"),
        ("Dec 24", "2025-12-24", "2025-12-24"),
        ("7 May, 2023", "2023-05-07", "2023-05-07"),
        ("October 2023", "2023-10-01", "2023-10-31"),
        ("2024-02-29", "2024-02-29", "2024-02-29"),
        ("in 2022", "2022-01-01", "2022-12-31"),
    ],
)
def test_a_period_is_read(text, first, last):
    [found] = periods(f"what did I say {text}?", TODAY)
    assert (str(found.first), str(found.last)) == (first, last)


@pytest.mark.parametrize(
    ("today", "year"), [("2026-12-05", 2026), ("2027-02-28", 2026), ("2027-10-01", 2027)]
)
def test_this_winter_runs_over_the_new_year(today, year):
    [found] = periods("this winter", date.fromisoformat(today))
    assert found.first == date(year, 12, 1)


@pytest.mark.parametrize("text", ["I may march", "my last day", "31 June", "code 2019", "a spring"])
def test_other_words_are_not(text):
    assert periods(text, TODAY) == []


@given(st.lists(st.sampled_from("last in 29 feb 999 years ago 1900 winter of the 0".split())))
def test_any_words_give_ordered_periods(words):
    assert all(p.first <= p.last for p in periods(" ".join(words), TODAY))
