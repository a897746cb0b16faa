"""Reading a column of a CSV file: its type, and the one way that all its cells are written."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta, tzinfo
from typing import NoReturn

from lyra.agenda.ledgers.exporting import is_guarded, unguarded
from lyra.agenda.ledgers.shapes import NAMED, TRUTHS, Field, Type, Value, checked, plain
from lyra.errors import InvalidInput
from lyra.language import figures
from lyra.language.text.clean import one_line

Cells = Mapping[int, str]  # by line
_MISSING = frozenset(["", "-", "–", "—", "--", "n/a", "#n/a", "na", "nan", "null", "none"])
_OPTIONS = {
    "number": 'the option "decimal": point or comma',
    "date": 'the option "dates": dmy, mdy or ymd',
}


@dataclass(frozen=True)
class Column:
    field: Field
    cells: Cells
    readings: Mapping[int, Mapping[str, Value]]  # each cell's value in each way of writing

    @property
    def ways(self) -> set[str]:
        """Those that fit every cell."""
        return {".", ",", *figures.ORDERS}.intersection(*self.readings.values())

    def values(self, said: str | None, elsewhere: set[str]) -> dict[int, Value]:
        """`said` is the user's option. `elsewhere` fits the file's other columns."""
        ways = {said} if said else self._likely(elsewhere)
        values = {}
        for line, read in self.readings.items():
            found = {read[way] for way in ways if way in read}
            if self.field.type not in _OPTIONS:
                found = set(read.values())
            if len(found) > 1:
                either = " or ".join(sorted(str(plain(each)) for each in found))
                self.refuse(line, f"could be {either}. Say which with {_OPTIONS[self.field.type]}")
            if not found:
                self.refuse(line, "is not written as the other rows or the options have it")
            try:
                values[line] = checked(self.field, found.pop())
            except InvalidInput as error:
                raise InvalidInput(f"Line {line}: {error}") from None
        return values

    def refuse(self, line: int, why: str) -> NoReturn:
        cell = one_line(self.cells[line], 60)
        raise InvalidInput(f'Line {line}, column {self.field.name}: "{cell}" {why}.')

    def _likely(self, elsewhere: set[str]) -> set[str]:
        ways = self.ways
        if not ways:  # the first cell that tells decides, and the odd one is named
            return next((set(r) for r in self.readings.values() if len(r) == 1), {"dmy", "."})
        ways = ways & elsewhere or ways
        if "dmy" in ways and all(re.match(r"\d\d?\.", self.cells[n]) for n in self.readings):
            return {"dmy"}  # nobody who writes dots puts the month first
        return ways - {"ymd"} or ways


def read(name: str, cells: Cells, type_: Type | None, zone: tzinfo | None) -> Column:
    if (type_ := type_ or _guess(list(cells.values()))) == "text":
        texts = {line: {"": unguarded(cell)} for line, cell in cells.items() if cell}
        return Column(Field(name, "text"), cells, texts)
    readings = {
        n: readings_of(c, type_, zone) for n, c in cells.items() if c.lower() not in _MISSING
    }
    column, money = Column(Field(name, type_), cells, readings), None
    for line, found in readings.items():
        if not found:
            column.refuse(
                line, f'is not {NAMED[type_]}. Mend it, or name the column in the option "text"'
            )
        sign = figures.currency(cells[line]) if type_ == "number" else None
        if sign and sign != (money := money or sign):
            column.refuse(line, f"is not in {money}, as the rows above are. Use one currency")
    return column


def readings_of(cell: str, type_: Type, zone: tzinfo | None = None) -> Mapping[str, Value]:
    cell = cell.removeprefix("'")
    if type_ == "number":
        return figures.numbers(cell)
    if type_ == "boolean":
        truth = (TRUTHS | {"1": True, "0": False}).get(cell.lower())
        return {} if truth is None else {"": truth}
    if re.fullmatch(r"[2-6]\d{4}(?:[.,]\d+)?", cell):  # a spreadsheet's own count of days
        return dict.fromkeys(figures.ORDERS, date(1899, 12, 30) + timedelta(int(cell[:5])))
    return figures.days(re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", cell), zone)


def _guess(cells: Sequence[str]) -> Type:
    filled = [cell for cell in cells if cell.lower() not in _MISSING]
    if not filled or any(is_guarded(c) or re.fullmatch(r"0\d+|\d{21,}", c) for c in filled):
        return "text"
    if all(cell.lower() in TRUTHS for cell in filled):
        return "boolean"
    # A slip in a column of numbers is reported. As text it would drop out of every total.
    if 2 * sum(bool(figures.numbers(cell)) for cell in filled) >= len(filled):
        return "number"
    return "date" if all(figures.days(cell) for cell in filled) else "text"
