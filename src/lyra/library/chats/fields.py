"""Values from an export, where any field may be missing or of another type."""

import math
import re
from collections.abc import Collection
from datetime import datetime
from typing import Any

from lyra.clock import from_seconds, zone
from lyra.language.text.clean import clean

Record = dict[str, Any]
YEARS = range(1990, 2100)
_MILLISECONDS = 1e11  # as seconds, this would be the year 5138
_NUMBER = re.compile(r"\d{9,13}(\.\d+)?")


def record(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def storable(value: object, depth: int = 32) -> Any:
    """With clean text, and null for NaN, infinity and whatever lies deeper than `depth`."""
    if depth < 0 or (isinstance(value, float) and not math.isfinite(value)):
        return None
    if isinstance(value, dict):
        return {clean(name): storable(inner, depth - 1) for name, inner in value.items()}
    if isinstance(value, list):
        return [storable(inner, depth - 1) for inner in value]
    return clean(value) if isinstance(value, str) else value


def key(product: str, *ids: object) -> str | None:
    return next((f"{product}-{each}" for each in ids if each and isinstance(each, str | int)), None)


def joined(content: object, kinds: Collection[str] = ("text", "input_text", "output_text")) -> str:
    """A string, or the text among a list of parts."""
    if isinstance(content, str):
        return content
    texts = (
        text(record(part).get("text")) if text(record(part).get("type")) in kinds else text(part)
        for part in listed(content)
    )
    return "\n\n".join(filter(None, texts))


def moment(value: object, tz: str) -> datetime | None:
    """From Unix seconds, milliseconds or ISO 8601. None if it is absurd."""
    try:
        if isinstance(value, str):
            value = value.strip()
            value = float(value) if _NUMBER.fullmatch(value) else datetime.fromisoformat(value)
        if isinstance(value, int | float):
            value = from_seconds(value / 1000 if value > _MILLISECONDS else value)
    except (ValueError, OverflowError, OSError):
        return None
    if not isinstance(value, datetime) or value.year not in YEARS:
        return None
    return value if value.tzinfo else value.replace(tzinfo=zone(tz))
