"""A ledger, its rows, and the values that they may hold."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Context, Decimal
from typing import Literal, NamedTuple

from lyra.errors import InvalidInput
from lyra.language import figures
from lyra.language.text.clean import clean, one_line
from lyra.language.text.terms import fold, terms

Type = Literal["number", "text", "date", "boolean"]
Value = Decimal | str | date | bool
Dated = tuple[date, Mapping[str, Value]]
MAX_NAME, MAX_TEXT, MOST_FIELDS, MOST_ROWS, MOST_LEDGERS = 80, 2000, 40, 50_000, 200
DIGITS = 20  # on each side of the decimal mark
EXACT = Context(prec=100)  # room for any sum of such numbers
TRUTHS = {"yes": True, "true": True, "y": True, "no": False, "false": False, "n": False}
NAMED: dict[Type, str] = {
    "number": "a number",
    "text": "text",
    "date": "a date",
    "boolean": "yes or no",
}


class Field(NamedTuple):
    name: str
    type: Type


@dataclass(frozen=True)
class Ledger:
    id: str
    name: str
    fields: Sequence[Field]  # besides the date that every row has
    created_at: datetime
    message_id: str | None = None
    local_only: bool = False

    def find(self, name: str) -> Field | None:
        return next((field for field in self.fields if fold(field.name) == fold(name)), None)

    def field(self, name: str) -> Field:
        if found := self.find(name.strip()):
            return found
        names = ", ".join(field.name for field in self.fields) or "none"
        raise InvalidInput(f'{self.name} has no field "{one_line(name, 80)}". It has: {names}.')

    def first(self, type_: Type) -> Field | None:
        return next((field for field in self.fields if field.type == type_), None)


@dataclass(frozen=True)
class Row:
    id: str
    day: date
    values: Mapping[str, Value]  # an empty cell is left out
    serial: int = 0
    message_id: str | None = None
    local_only: bool = False


def key(name: str) -> str:
    """Equal for spellings of one name, such as "Workouts" and "workout"."""
    words = fold(name).split()
    return " ".join("".join(terms(word)) or word for word in words)


def pairs(given: Iterable[str]) -> dict[str, str]:
    """From words of the form field=value."""
    found = [each.partition("=") for each in given]
    if odd := [name for name, sign, _ in found if not sign]:
        raise InvalidInput(f'"{one_line(odd[0], 60)}" is not of the form field=value.')
    return {name: value for name, _, value in found}


def checked(field: Field, given: object) -> Value:
    """From a value of the field's type, or from text that can be read in only one way."""
    text = clean(given if isinstance(given, str) else str(plain(given))).strip()
    read: set[Value] = set()
    if field.type == "text":
        if len(text) > MAX_TEXT:
            raise InvalidInput(f"The text for {field.name} is over {MAX_TEXT:,} characters.")
        return text.replace("\r\n", "\n").replace("\r", "\n")
    if field.type == "number":
        ways = figures.numbers(text)
        read = {ways["."]} if "." in ways and "," not in text else set(ways.values())
    elif field.type == "date":
        read = {day for order, day in figures.days(text).items() if order != "ymd"}
    elif text.lower() in TRUTHS:
        read = {TRUTHS[text.lower()]}
    if len(read) > 1:
        either = " or ".join(sorted(str(plain(each)) for each in read))
        raise InvalidInput(f'"{text}" could be {either}. Write it as one of those.')
    if not read:
        raise InvalidInput(f'{field.name} takes {NAMED[field.type]}, not "{one_line(text, 60)}".')
    value = read.pop()
    return _bounded(value) if isinstance(value, Decimal) else value


def plain(value: object) -> str | bool:
    """As it is stored, and as JSON has it."""
    if isinstance(value, bool):
        return value
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def stored(values: Mapping[str, Value]) -> dict[str, str | bool]:
    return {name: plain(value) for name, value in values.items()}


def restored(fields: Sequence[Field], cells: Mapping[str, str]) -> dict[str, Value]:
    return {
        name: Decimal(cell)
        if type_ == "number"
        else date.fromisoformat(cell)
        if type_ == "date"
        else cell
        for name, type_ in fields
        if (cell := cells.get(name)) is not None
    }


def places(number: Decimal) -> int:
    return max(0, -int(number.as_tuple().exponent))


def tidy(number: Decimal) -> Decimal:
    """Without zeros that trail the second place, and never minus zero."""
    keep = max(places(number.normalize(EXACT)), min(places(number), 2))
    return EXACT.plus(number.quantize(Decimal(1).scaleb(-keep), context=EXACT))


def _bounded(number: Decimal) -> Decimal:
    if number.adjusted() >= DIGITS or places(number) > DIGITS:
        raise InvalidInput(f"A number has at most {DIGITS} digits on each side of the point.")
    return tidy(number)
