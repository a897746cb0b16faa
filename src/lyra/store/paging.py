"""Cursors for lists that are ordered by a time and an id."""

import base64
from datetime import datetime

from lyra.errors import InvalidInput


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
