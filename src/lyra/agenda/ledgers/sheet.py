"""Finding the table in a CSV file, among titles, totals and blank lines."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from lyra.agenda.ledgers.shapes import MOST_ROWS
from lyra.errors import InvalidInput
from lyra.language import figures

DATE_NAME = re.compile(r"(?:\w+[ _])?(?:date|day|datum|fecha|data|when|timestamp)", re.I)
_SEPARATOR = re.compile(r'\s*"?sep=(.)"?[,;\t]*(?=\r|\n)', re.I)
MOST_CELLS = 1000  # of a line, up to its last that is not empty
_TOP = 60  # the header is within so many lines


class Line(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    titles: list[Line]
    header: Line
    body: list[Line]


def read(text: str) -> Sheet:
    said = _SEPARATOR.match(text)
    text = text[said.end() :] if said else text
    separator = said[1] if said else max(",;\t|", key=lambda each: _fit(text, each))
    lines = list(islice(_lines(text, separator, strict=True), MOST_ROWS + 1000))
    if not lines:
        raise InvalidInput("The file is empty.")
    if len(lines) == MOST_ROWS + 1000:
        raise InvalidInput(f"The file has over {MOST_ROWS:,} rows, the most that a ledger holds.")
    at = _header(lines[:_TOP])
    return Sheet(lines[:at], lines[at], lines[at + 1 :])


def _lines(text: str, separator: str, *, strict: bool) -> Iterator[Line]:
    """Those that hold anything, without the empty cells at their ends."""
    number, source = 1, io.StringIO(text, newline="")
    try:
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)
        for record in reader:
            cells = [cell.strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if strict and len(cells) > MOST_CELLS:
                raise InvalidInput(f"Line {number} has over {MOST_CELLS:,} cells.")
            if cells:
                yield Line(number, cells)
            number = reader.line_num + 1
    except (csv.Error, ValueError) as error:
        if strict:
            cause = f"Line {number} is not CSV ({error})."
            raise InvalidInput(f"{cause} Look for a quotation mark that is not closed.") from None


def _is_dated(line: Line) -> bool:
    return any(figures.days(cell) for cell in line.cells[:100])


def _names_date(line: Line) -> bool:
    return any(DATE_NAME.fullmatch(cell) for cell in line.cells[:100])


def _fit(text: str, separator: str) -> tuple[int, int]:
    top = list(islice(_lines(text, separator, strict=False), _TOP))
    wide = [line for line in top if len(line.cells) > 1]
    return sum(_is_dated(x) or _names_date(x) for x in wide), len(wide)


def _header(top: list[Line]) -> int:
    """The line with the most names, above the rows."""

    def names(line: Line) -> int:
        return sum(bool(cell) and not figures.numbers(cell) for cell in line.cells)

    def is_row(line: Line) -> bool:
        return (
            _is_dated(line) and not _names_date(line) and names(line) < sum(map(bool, line.cells))
        )

    end = next((n for n, line in enumerate(top) if is_row(line)), len(top))
    above = [n for n, line in enumerate(top[:end]) if not _is_dated(line)]
    if not above:
        raise InvalidInput(
            f"Line {top[0].number} is a row, with no header above it. Add a line that names the "
            "columns, such as: date,amount,note"
        )
    return max(
        above, key=lambda n: (_names_date(top[n]) and len(top[n].cells) > 1, names(top[n]), -n)
    )
