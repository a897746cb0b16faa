"""A ledger as CSV that no spreadsheet runs, and that reads back the same."""

import csv
import io
import re
from collections.abc import Sequence
from decimal import Decimal

from lyra.agenda.ledgers.shapes import TRUTHS, Ledger, Row, Value
from lyra.language import figures

_FORMULA = "=+-@＝＋－＠"
# A spreadsheet set to another separator starts a new cell there, whatever the quotes.
_INSIDE = rf"([;\t\n][ \"]*)('*[{re.escape(_FORMULA)}])"


def as_csv(ledger: Ledger, rows: Sequence[Row]) -> str:
    out = io.StringIO()
    out.write("\ufeff")  # or Excel takes it for a legacy encoding
    writer = csv.writer(out)
    writer.writerow(["date", *(guarded(field.name) for field in ledger.fields)])
    for row in rows:
        writer.writerow([row.day, *(_cell(row.values.get(name, "")) for name, _ in ledger.fields)])
    return out.getvalue()


def guarded(text: str) -> str:
    """With an apostrophe wherever it would be taken for something other than text."""
    return "'" * _misleads(text) + re.sub(_INSIDE, r"\1'\2", text)


def unguarded(cell: str) -> str:
    text = re.sub(_INSIDE, lambda found: found[1] + found[2].removeprefix("'"), cell)
    return text[1:] if is_guarded(text) else text


def is_guarded(cell: str) -> bool:
    return cell.startswith("'") and _misleads(cell)


def _misleads(text: str) -> bool:
    bare = text.lstrip("'")
    other = figures.numbers(bare) or figures.days(bare) or bare.lower() in TRUTHS
    return bare.startswith(tuple(_FORMULA)) or bool(other)


def _cell(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Decimal):
        # 1.2340 cannot be taken for a thousand and more.
        return f"{value:f}" + "0" * (len(set(figures.numbers(f"{value:f}").values())) > 1)
    return guarded(value) if isinstance(value, str) else value.isoformat()
