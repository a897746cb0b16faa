"""Chroma's `where` filters, as SQL."""

import operator
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, tzinfo
from typing import Any

from sqlalchemy import ColumnElement, Double, and_, false, or_, true

from lyra.clock import from_seconds
from lyra.errors import InvalidInput
from lyra.language.text.clean import clean

MAX_DEPTH, MAX_CONDITIONS, MAX_VALUES = 10, 200, 5000
TIMES = ("at", "file_modified", "imported_at")
NUMBERS = ("position",)
Condition = ColumnElement[bool]
Fields = Mapping[str, ColumnElement[Any] | None]  # None: this kind of thing lacks the field

_ORDER: Mapping[str, Callable[[Any, Any], Condition]] = {
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
}
# `$contains` asks for membership, and every field holds one value.
_IS, _IS_NOT = ("$eq", "$in", "$contains"), ("$ne", "$nin", "$not_contains")


def condition(where: object, fields: Fields, zone: tzinfo | None) -> Condition:
    """A time with no offset is read in `zone`."""
    return _Reader(fields, zone).filter(where, 1)


class _Reader:
    def __init__(self, fields: Fields, zone: tzinfo | None) -> None:
        self._fields = fields
        self._zone = zone
        self._conditions = self._values = 0

    def filter(self, where: object, depth: int) -> Condition:
        if not isinstance(where, dict):
            raise _bad('a filter is an object, such as {"category": "work"}')
        if depth > MAX_DEPTH:
            raise _bad(f"filters nest at most {MAX_DEPTH} deep")
        parts = []
        for key, given in where.items():
            if key in ("$and", "$or"):
                if not isinstance(given, list) or not given:
                    raise _bad(f"{key} takes a list of one or more filters")
                inner = [self.filter(each, depth + 1) for each in given]
                parts.append(and_(*inner) if key == "$and" else or_(*inner))
            elif key not in self._fields:
                raise _bad(f"{key[:50]!r} is not $and, $or or a field ({', '.join(self._fields)})")
            elif given == {}:
                raise _bad(f"{key} needs a value or an operator")
            else:
                tests = given if isinstance(given, dict) else {"$eq": given}
                parts += [self._test(key, *test) for test in tests.items()]
        return and_(true(), *parts)

    def _test(self, field: str, name: str, given: object) -> Condition:
        if name not in (known := (*_IS, *_IS_NOT, *_ORDER)):
            raise _bad(f"{name[:50]!r} is not an operator ({', '.join(known)})")
        if name in _ORDER and field not in (*TIMES, *NUMBERS):
            raise _bad(f"{name} compares numbers and times, and {field} is text")
        if name not in ("$in", "$nin"):
            given = [given]
        if not isinstance(given, list) or not given:
            raise _bad(f"{name} takes a list of one or more values")
        self._conditions += 1
        self._values += len(given)
        if self._conditions > MAX_CONDITIONS or self._values > MAX_VALUES:
            raise _bad(f"a filter has at most {MAX_CONDITIONS} conditions and {MAX_VALUES} values")
        values = [self._value(field, each) for each in given]
        column = self._fields[field]
        if column is None:
            return true() if name in _IS_NOT else false()
        if name in _ORDER:
            return _ORDER[name](column, values[0])
        return column.in_(values) if name in _IS else column.not_in(values) | column.is_(None)

    def _value(self, field: str, given: Any) -> object:
        if field in TIMES:
            moment, column = self._time(field, given), self._fields[field]
            in_seconds = column is not None and isinstance(column.type, Double)
            return moment.timestamp() if in_seconds else moment
        if field in NUMBERS:
            if type(given) not in (int, float) or not abs(given) < 2**31:
                raise _bad(f"{field} is compared with a number, not {given!r:.50}")
            return float(given)
        if not isinstance(given, str):
            raise _bad(f"{field} is compared with text, not {given!r:.50}")
        return clean(given)

    def _time(self, field: str, given: Any) -> datetime:
        try:
            if type(given) in (int, float):
                return from_seconds(given)
            moment = datetime.fromisoformat(given)
            return moment.replace(tzinfo=moment.tzinfo or self._zone).astimezone(UTC)
        except (TypeError, ValueError, OverflowError, OSError):
            raise _bad(
                f"{field} is compared with Unix seconds or an ISO 8601 time, not {given!r:.50}"
            ) from None


def _bad(why: str) -> InvalidInput:
    return InvalidInput(f"where: {why}.")
