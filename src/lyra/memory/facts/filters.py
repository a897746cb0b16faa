"""Filters on metadata: a tree of conditions, and Mem0's way of writing one."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from typing import Any

from lyra.errors import InvalidInput

MOST_DEPTH = 16
MOST_CONDITIONS = 200
MOST_VALUES = 1000  # in one list
LONGEST = 10_000  # characters of a value
Filter = Callable[[Mapping[str, Any]], bool]
_RANGES = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
OPERATORS = ("eq", "ne", *_RANGES, "in", "nin", "contains", "icontains")


def all_of(parts: Sequence[Filter]) -> Filter:
    return lambda values: all(part(values) for part in parts)


def any_of(parts: Sequence[Filter]) -> Filter:
    return lambda values: any(part(values) for part in parts)


def none_of(parts: Sequence[Filter]) -> Filter:
    return lambda values: not any(part(values) for part in parts)


def has(key: str) -> Filter:
    return lambda values: key in values


def condition(key: str, name: str, operand: Any) -> Filter:
    """A stored list meets it if a member does. A missing key meets only `ne` and `nin`."""
    if name in ("ne", "nin"):
        return none_of([condition(key, "eq" if name == "ne" else "in", operand)])
    test = _test(name, operand)

    def met(values: Mapping[str, Any]) -> bool:
        held = values.get(key, [])
        return any(map(test, held if isinstance(held, list) else [held]))

    return met


def from_mem0(written: Mapping[str, Any]) -> Filter:
    """All of it is checked now, whether or not anything is stored."""
    return _read(written, 1, count(1))


_GROUPS = {"AND": all_of, "OR": any_of, "NOT": none_of}


def _read(written: Mapping[str, Any], depth: int, counter: Iterator[int]) -> Filter:
    if depth > MOST_DEPTH:
        raise InvalidInput(f"The filter is nested more than {MOST_DEPTH} levels deep.")
    if not written:
        _tally(counter)
    parts = []
    for key, value in written.items():
        if key in _GROUPS:
            _tally(counter)
            if not (isinstance(value, list) and value and all(isinstance(v, dict) for v in value)):
                raise InvalidInput(f"{key} takes a list of one or more filters.")
            parts.append(_GROUPS[key]([_read(each, depth + 1, counter) for each in value]))
        elif value == "*":
            _tally(counter)
            parts.append(has(key))
        else:
            plain = {"in" if isinstance(value, list) else "eq": value}
            for name, operand in (value if isinstance(value, dict) and value else plain).items():
                _tally(counter)
                parts.append(condition(key, name, operand))
    return all_of(parts)


def _tally(counter: Iterator[int]) -> None:
    if next(counter) > MOST_CONDITIONS:
        raise InvalidInput(f"The filter has more than {MOST_CONDITIONS} conditions.")


def _test(name: str, operand: Any) -> Callable[[Any], bool]:
    if name in ("eq", "in"):
        listed = [operand] if name == "eq" else operand
        if not isinstance(listed, list) or len(listed) > MOST_VALUES:
            raise InvalidInput(f"in and nin take a list of at most {MOST_VALUES:,} values.")
        wanted = {_exact(_checked(value)) for value in listed}
        return lambda held: not isinstance(held, dict | list) and _exact(held) in wanted
    if name in _RANGES:
        measure = _instant if isinstance(_checked(operand), str) else _number
        if (bound := measure(operand)) is None:
            raise InvalidInput(f"{name} takes a number, or a date in ISO 8601.")
        return lambda held: (own := measure(held)) is not None and _RANGES[name](own, bound)
    if name in ("contains", "icontains"):
        if not isinstance(_checked(operand), str):
            raise InvalidInput(f"{name} takes a string.")
        fold = str.casefold if name == "icontains" else str.__str__
        part = fold(operand)
        return lambda held: isinstance(held, str) and part in fold(held)
    raise InvalidInput(f"Unknown filter operator {name[:40]!r}. Use one of {', '.join(OPERATORS)}.")


def _checked(value: Any) -> Any:
    if isinstance(value, dict | list):
        raise InvalidInput("A filter compares with a string, a number, true, false or null.")
    if isinstance(value, str) and len(value) > LONGEST:
        raise InvalidInput(f"A value in the filter is over {LONGEST:,} characters.")
    return value


def _exact(value: Any) -> tuple[bool, Any]:
    return isinstance(value, bool), value  # to Python, true is 1


def _number(value: Any) -> float | None:
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def _instant(value: Any) -> float | None:
    with suppress(TypeError, ValueError):
        at = datetime.fromisoformat(value)
        return at.replace(tzinfo=at.tzinfo or UTC).timestamp()
    return None
