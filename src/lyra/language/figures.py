"""Numbers and dates as people and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import date, datetime, tzinfo
from decimal import Decimal

from lyra.language.dates.words import MONTHS

_CODES = "USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|kr\\.?|zł|Kč"
CURRENCY = rf"(?:(?:US|CA|AU|NZ|HK|[ACR])?\$|[€£¥₹₽₩₺₪]|{_CODES})"
_CURRENCY = re.compile(CURRENCY)
_PLAIN = str.maketrans("−–\u00a0\u202f\u2009’", "--   '")
_SIGNED = re.compile(r"\( ?(?P<owed>.+?) ?\)|(?P<minus>- ?)?\+?(?P<size>.+?)(?P<after>-)?")
_DIGITS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?P<gap>[{other} '])(?:\d{{2,3}}(?P=gap))*\d{{3}})"
        rf"(?:[{mark}]\d+)?(?<=\d)(?:[eE][+-]?\d\d?)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_TIME = re.compile(
    r"(?:T|,? (?:at )?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?"
    r"(?P<zone>Z|UTC|[+-]\d\d(?::?\d\d)?)?$",
    re.I,
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", re.I)
_NUMERIC = re.compile(r"(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)\.?", re.ASCII)
_DAY, _NAME, _YEAR = r"(?P<d>\d\d?)(?:st|nd|rd|th)?", r"(?P<m>[a-z]{3,9})", r"(?P<y>\d{4}|\d\d)"
_NAMED = [
    re.compile("[-/., ]{0,2}".join(parts), re.I)
    for parts in (
        (_DAY, _NAME, _YEAR),
        (_NAME, _DAY + r"\b", _YEAR),
        (r"(?P<y>\d{4})", _NAME, _DAY),
    )
]
ORDERS = ("dmy", "mdy", "ymd")
_LONGEST = 60


def numbers(text: str) -> dict[str, Decimal]:
    """What it is worth with each decimal mark that it can have. Empty if it is no number."""
    if len(text) > _LONGEST:
        return {}
    bare = _CURRENCY.sub("", text.translate(_PLAIN), count=1).strip().removesuffix("%").strip()
    if not (said := _SIGNED.fullmatch(bare)) or (said["minus"] and said["after"]):
        return {}
    size = said["owed"] or said["size"]
    sign = "-" if said["owed"] or said["minus"] or said["after"] else ""
    return {
        mark: Decimal(sign + size.replace(found["gap"] or " ", "").replace(",", "."))
        for mark, pattern in _DIGITS.items()
        if (found := pattern.fullmatch(size))
    }


def currency(text: str) -> str | None:
    found = _CURRENCY.search(text)
    return {"$": "USD", "€": "EUR", "£": "GBP"}.get(found[0], found[0]) if found else None


def days(text: str, zone: tzinfo | None = None) -> dict[str, date]:
    """Which day it is in each order of day, month and year that it can have."""
    if len(text) > _LONGEST:
        return {}
    text = _WEEKDAY.sub("", " ".join(text.split()))
    if time := _TIME.search(text):
        if time["zone"] and zone:
            with suppress(ValueError, OverflowError):
                moment = datetime.fromisoformat(re.sub(" ?UTC", "Z", text))
                return dict.fromkeys(ORDERS, moment.astimezone(zone).date())
        text = text[: time.start()]
    if said := _NUMERIC.fullmatch(text):
        a, _, b, c = said.groups()
        if len(a) == 4:
            return _whatever_the_order(_day(a, b, c))
        read = {"dmy": _day(c, b, a), "mdy": _day(c, a, b), "ymd": _day(a, b, c)}
        return {order: day for order, day in read.items() if day}
    for pattern in _NAMED:
        if said := pattern.fullmatch(text):
            month = [n for n, name in enumerate(MONTHS, 1) if name.startswith(said["m"].lower())]
            return _whatever_the_order(_day(said["y"], str(month[0]), said["d"]) if month else None)
    return {}


def _whatever_the_order(day: date | None) -> dict[str, date]:
    return dict.fromkeys(ORDERS, day) if day else {}


def _day(year: str, month: str, day: str) -> date | None:
    century = 0 if len(year) == 4 else 1900 if int(year) > 68 else 2000
    try:
        return date(century + int(year), int(month), int(day)) if len(year) in (2, 4) else None
    except ValueError:
        return None
