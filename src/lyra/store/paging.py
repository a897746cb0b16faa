"""Cursors for lists that are ordered by a time and an id."""

import base64
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TypeVar

from lyra.errors import InvalidInput

Row = TypeVar("Row")


def encode_cursor(at: datetime, row_id: str) -> str:
    return base64.urlsafe_b64encode(f"{at.isoformat()} {row_id}".encode()).decode().rstrip("=")


def decode_cursor(cursor: str) -> tuple[datetime, str]:
    try:
        time, row_id = base64.urlsafe_b64decode(cursor + "==").decode().split(" ", 1)
        at = datetime.fromisoformat(time)
        if at.tzinfo and not at.utcoffset() and "\0" not in row_id:
            return at, row_id
    except ValueError:
        pass
    raise InvalidInput("That cursor is not one that this list gave out.")


def cursor_after(
    found: Sequence[Row], limit: int, key: Callable[[Row], tuple[datetime, str]]
) -> str | None:
    """For the page after the first `limit` rows; None if `found` has no more."""
    return encode_cursor(*key(found[limit - 1])) if len(found) > limit else None
