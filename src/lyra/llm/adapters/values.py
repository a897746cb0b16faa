"""Checks on JSON from a server. A wrong type raises one of `MALFORMED`."""

import math
import uuid
from typing import Any

from lyra.llm.protocol import ToolCall

MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


def text(value: object) -> str:
    if value is not None and not isinstance(value, str):
        raise TypeError("not text")
    return value or ""


def count(value: object) -> int:
    """Figures are extras, so a useless one is 0 and no error."""
    return value if type(value) is int and value > 0 else 0


def dig(value: Any, *keys: str) -> Any:
    """For optional facts: None unless the whole path is there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def vectors(rows: Any, expected: int) -> list[list[float]]:
    if len(rows) != expected or len({len(row) for row in rows}) != 1 or not rows[0]:
        raise ValueError("not one vector a text")
    if not all(type(x) in (int, float) for row in rows for x in row):
        raise ValueError("not numbers")
    # Such a vector has no direction once it is in 32 bits, and would be stored for good.
    if not all(0 < math.hypot(*row) < 1e18 for row in rows):
        raise ValueError("no usable length")
    return [[float(x) for x in row] for row in rows]


def well_formed(words: str) -> str:
    """Joins halves of surrogate pairs and replaces lone ones, which no database would take."""
    return words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def tool_call(id: object, name: object, arguments: str) -> ToolCall:
    if not text(name):
        raise ValueError("a call without a name")
    id = text(id) or f"call_{uuid.uuid4().hex[:24]}"
    return ToolCall(well_formed(id), well_formed(text(name)), well_formed(arguments) or "{}")
