"""Rows and figures in words."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from lyra.agenda.ledgers.queries import Which
from lyra.agenda.ledgers.shapes import Ledger, Row, Value
from lyra.agenda.ledgers.sums import Figures, Summary
from lyra.language.talk.ledgers import Measure
from lyra.language.text.clean import one_line

SHOWN, MOST_GROUPS = 15, 60
_TITLES = {"total": "Total", "average": "Average", "min": "Lowest", "max": "Highest"}


def value(of: Value) -> str:
    if isinstance(of, bool):
        return "yes" if of else "no"
    return f"{of:f}" if isinstance(of, Decimal) else one_line(str(of), 200)


def rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"


def day(which: date) -> str:
    return f"{which.day} {which:%b} {which.year}"


def row(ledger: Ledger, its: Row) -> str:
    labelled = len(ledger.fields) > 2
    cells = [
        f"{name}: " * (labelled or type_ == "boolean") + value(its.values[name])
        for name, type_ in ledger.fields
        if name in its.values
    ]
    return f"{', '.join(cells) or 'an empty row'} ({day(its.day)})"


def scope(ledger: Ledger, which: Which) -> str:
    first, last = (day(end) if end else "" for end in (which.first, which.last))
    words = [ledger.name, which.words and f"for {which.words}"]
    words += [f"where {name} is {given}" for name, given in which.where.items()]
    if first and first == last:
        return " ".join(filter(None, [*words, f"on {first}"]))
    return " ".join(filter(None, [*words, first and f"from {first}", last and f"to {last}"]))


def answer(ledger: Ledger, which: Which, found: Summary, measure: Measure) -> str:
    what, count = scope(ledger, which), found.overall.count
    if not count:
        return f"There are no rows in {what}."
    if measure == "count" or found.overall.average is None:
        head, measure = f"{rows(count)} in {what}.", "count"
    else:
        several = sum(field.type == "number" for field in ledger.fields) > 1
        title = _TITLES[measure] + f" {found.field}" * several
        head = f"{title} of {what}: {figure(found.overall, measure)} ({rows(count)})."
    groups = list(found.groups.items())
    lines = [f"- {value(k) or '(empty)'}: {figure(v, measure)}" for k, v in groups[-MOST_GROUPS:]]
    if len(groups) > MOST_GROUPS:
        lines.insert(0, f"- {len(groups) - MOST_GROUPS:,} more before these")
    return "\n".join([head, *lines])


def figure(figures: Figures, measure: Measure) -> str:
    number = getattr(figures, measure)
    about = "about " * (measure == "average" and figures.rounded)
    return "none" if number is None else about + value(Decimal(number))


def table(ledger: Ledger, found: Sequence[Row]) -> str:
    lines = [f"- {row(ledger, each)}" for each in found[-SHOWN:]]
    return "\n".join([f"The latest {SHOWN}:"] * (len(found) > SHOWN) + lines)
