from datetime import date

import pytest

from lyra.language.talk.ledgers import entry


@pytest.mark.parametrize(
    ("said", "amount", "unit"),
    [
        ("200 DKK", 200, ""),
        ("-2k kr", -2000, ""),
        ("Kč 350", 350, ""),
        ("minus $1.2k", -1200, ""),
        ("5 km", 5, "km"),
        ("3 audits", 3, "audits"),  # not AUD
    ],
)
def test_an_amount_is_read_with_its_currency_or_unit(said, amount, unit):
    found = entry(f"log {said} to poker", date(2026, 3, 10))
    assert (found.amount, found.unit) == (amount, unit)
