"""Reading a CSV file into rows. Nothing here writes, so a refusal leaves nothing half done."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, tzinfo
from typing import Literal, cast

from lyra.agenda.ledgers import columns, sheet
from lyra.agenda.ledgers.exporting import unguarded
from lyra.agenda.ledgers.shapes import MOST_FIELDS, Dated, Field, Ledger, Type
from lyra.agenda.ledgers.sheet import Line, Sheet
from lyra.errors import InvalidInput
from lyra.language import figures
from lyra.language.text.clean import clean, one_line
from lyra.language.text.decoding import decode
from lyra.language.text.terms import fold

MAX_BYTES = 10_000_000
_TOTAL = re.compile(
    r"(?:grand |sub-?)?(?:totals?|totale?|sum|summe|gesamt|average|(?:opening "
    r"|closing )?balance)\b",
    re.I,
)


@dataclass(frozen=True)
class Options:
    dates: Literal["dmy", "mdy", "ymd"] | None = None
    decimal: Literal["point", "comma"] | None = None
    date_column: str | None = None
    text: Sequence[str] = ()  # columns to keep as text, whatever they look like
    encoding: str | None = None


@dataclass(frozen=True)
class Table:
    fields: list[Field]
    rows: list[Dated]
    skipped: list[int]  # the lines of titles, totals and footers


def read(file: bytes | str, options: Options, into: Ledger | None, zone: tzinfo | None) -> Table:
    found = sheet.read(_text(file, options.encoding))
    names = _names(found)
    dated = _date_column(found, names, options.date_column)
    body, skipped = _rows(found, dated)
    as_text = {_position(names, name) for name in options.text}
    every = {}
    for at, name in enumerate(names):
        cells = {line.number: line.cell(at) for line in body}
        if at != dated and fold(name) == "date":
            name = "other date"
        known = into.find(name) if into and at != dated else None
        type_: Type | None = "date" if at == dated else "text" if at in as_text else None
        if known and type_ and known.type != type_:
            raise InvalidInput(f"{known.name} is a {known.type} field in this ledger, not text.")
        if found.header.cell(at) or any(cells.values()):
            every[at] = columns.read(
                *((known.name, cells, known.type) if known else (name, cells, type_)), zone
            )
    said = {
        "date": options.dates,
        "number": {"point": ".", "comma": ","}.get(options.decimal or ""),
    }
    values = {}
    for at, column in every.items():
        alike = [other.ways for other in every.values() if other.field.type == column.field.type]
        values[at] = column.values(said.get(column.field.type), set.intersection(*alike))
    days = cast(dict[int, date], values.pop(dated))
    rows: list[Dated] = [
        (day, {every[at].field.name: its[line] for at, its in values.items() if line in its})
        for line, day in days.items()
    ]
    return Table([every[at].field for at in values], rows, skipped)


def _text(file: bytes | str, encoding: str | None) -> str:
    if len(file) > MAX_BYTES:
        raise InvalidInput(f"The file is over {MAX_BYTES:,} bytes.")
    if isinstance(file, str):
        return clean(file).lstrip("\ufeff")
    if file.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InvalidInput("That is a workbook or an archive. Save the sheet as CSV.")
    try:
        text = file.decode(encoding) if encoding else decode(file)
    except (LookupError, ValueError) as error:
        raise InvalidInput(f"The file cannot be read as {encoding}: {error}.") from None
    return clean(text).replace("\ufeff", "").removesuffix("\x1a")


def _names(found: Sheet) -> list[str]:
    if len(found.header.cells) > MOST_FIELDS + 1:
        raise InvalidInput(f"The file has over {MOST_FIELDS} columns besides the date.")
    names: list[str] = []
    for n, cell in enumerate(found.header.cells, 1):
        name = " ".join(unguarded(cell).split()) or f"column {n}"
        names.append(f"{name} {n}" if fold(name) in map(fold, names) else name)
    return names


def _position(names: list[str], name: str) -> int:
    if fold(name) not in map(fold, names):
        raise InvalidInput(f'The file has no column "{name}". It has: {", ".join(names)}.')
    return [*map(fold, names)].index(fold(name))


def _date_column(found: Sheet, names: list[str], said: str | None) -> int:
    if said:
        return _position(names, said)
    top, every = found.body[:200], range(len(names))
    holding = [at for at in every if any(figures.days(line.cell(at)) for line in top)]
    named = [at for at in every if sheet.DATE_NAME.fullmatch(names[at])]
    exact = [at for at in named if fold(names[at]) == "date"]
    if best := exact or [at for at in named if at in holding] or holding or named:
        return best[0]
    raise InvalidInput(
        f"No column holds dates with a year, and every row needs one. The columns are: "
        f'{one_line(", ".join(names), 200)}. Add one, or name it with the option "date column".'
    )


def _rows(found: Sheet, dated: int) -> tuple[list[Line], list[int]]:
    rows, skipped, width = [], [line.number for line in found.titles], len(found.header.cells)
    has_date = {x.number for x in found.body if columns.readings_of(x.cell(dated), "date")}
    last = max(has_date, default=0)
    for line in found.body:
        if line.number not in has_date:
            if not (line.cells == found.header.cells or _is_remark(line, line.number > last > 0)):
                cell = one_line(line.cell(dated), 60)
                cause = f'"{cell}" is not a date with a year' if cell else "the date is missing"
                raise InvalidInput(f"Line {line.number}: {cause}. Mend the line, or remove it.")
            skipped.append(line.number)
        elif len(line.cells) > width:
            raise InvalidInput(
                f"Line {line.number} has {len(line.cells)} cells, and the header has {width}. "
                "Name every column, and put quotes around a value that holds the separator."
            )
        else:
            rows.append(line)
    return rows, skipped


def _is_remark(line: Line, at_the_end: bool) -> bool:
    filled = [cell for cell in line.cells if cell]
    words = [cell for cell in filled if not figures.numbers(cell)]
    footer = at_the_end and len(filled) == 1 and words and not words[0][0].isdigit()
    return bool(footer or filled[0].startswith("#") or (words and _TOTAL.match(words[0])))
