"""Totals and the like, in decimal arithmetic."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext

from lyra.agenda.ledgers.shapes import EXACT, Ledger, Row, places, plain, tidy
from lyra.errors import InvalidInput

PERIODS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: (day - timedelta(day.weekday())).isoformat(),
    "month": lambda day: day.isoformat()[:7],
    "year": lambda day: day.isoformat()[:4],
}


@dataclass(frozen=True)
class Figures:
    count: int  # of rows, with a number or without
    total: Decimal
    average: Decimal | None  # rounded two places beyond the numbers themselves
    min: Decimal | None
    max: Decimal | None
    rounded: bool = False


@dataclass(frozen=True)
class Summary:
    field: str | None
    overall: Figures
    groups: dict[str, Figures]


def summary(
    ledger: Ledger, rows: Sequence[Row], field: str | None = None, by: str | None = None
) -> Summary:
    """Of `field`, or of the first number field. `by` is a field or one of `PERIODS`."""
    summed = ledger.field(field) if field else ledger.first("number")
    if summed and summed.type != "number":
        raise InvalidInput(f"{summed.name} is not a number field.")
    name = summed.name if summed else None
    groups = _grouped(ledger, rows, by) if by else {}
    return Summary(name, _figures(rows, name), {k: _figures(v, name) for k, v in groups.items()})


def _grouped(ledger: Ledger, rows: Sequence[Row], by: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    if by.lower() in PERIODS and not ledger.find(by):
        for row in rows:
            groups[PERIODS[by.lower()](row.day)].append(row)
        return dict(sorted(groups.items()))
    name = ledger.field(by).name
    labels: dict[object, str] = {}  # the first spelling stands for "Rent" and "rent"
    for row in rows:
        value = row.values.get(name, "")
        label = ("yes" if value else "no") if isinstance(value, bool) else str(plain(value))
        same = value.casefold() if isinstance(value, str) else value
        groups[labels.setdefault(same, label)].append(row)
    return dict(sorted(groups.items(), key=lambda group: group[0].casefold()))


def _figures(rows: Sequence[Row], field: str | None) -> Figures:
    found = [n for row in rows if isinstance(n := row.values.get(field or ""), Decimal)]
    if not found:
        return Figures(len(rows), Decimal(0), None, None, None)
    with localcontext(EXACT):
        total = sum(found, Decimal(0))
        mean = total / len(found)
        near = mean.quantize(Decimal(1).scaleb(-places(total) - 2), ROUND_HALF_UP)
    average = tidy(mean if near == mean else near)
    return Figures(len(rows), tidy(total), average, min(found), max(found), near != mean)
