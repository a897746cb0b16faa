"""What an export holds, and how values are written in JSON."""

import base64
import math
from datetime import UTC, date, datetime
from typing import Any

from sqlalchemy import JSON, Column, Table

from lyra.store import schema

FORMAT, VERSION = "lyra-export", 1
FILE_NAME = "lyra-export.json"
# Every other table is exported, so a new one cannot be left out by oversight.
REBUILT = frozenset({"vectors"})
# A first start writes these, so they are no sign of use.
INCIDENTAL = frozenset({"accounts", "preferences", "jobs", "tokens", "dream_log"})


def exported() -> list[Table]:
    """Each comes after those that it points at. Receipts name statements in their JSON."""
    tables = [table for table in schema.metadata.sorted_tables if table.name not in REBUILT]
    return sorted(tables, key=lambda table: table is schema.receipts)


def holder(table: Table) -> Column[int]:
    return table.c.id if table.name == "accounts" else table.c.account_id


def encode(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    raise TypeError(type(value).__name__)


def decode(column: Column[Any], value: Any) -> Any:
    """Raises `ValueError`, `TypeError` or `OverflowError` if the column cannot hold the value."""
    if isinstance(column.type, JSON) or (value is None and column.nullable):
        return value
    kind = column.type.python_type
    if kind is datetime:
        if (moment := datetime.fromisoformat(value)).tzinfo is None:
            raise ValueError
        return moment.astimezone(UTC)
    if kind is date:
        return date.fromisoformat(value)
    if kind is bytes:
        return base64.b64decode(value, validate=True)
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return float(value)
    if type(value) is not kind or kind is float or (kind is int and abs(value) >= 2**63):
        raise TypeError
    if kind is str:
        value.encode()  # neither database can hold half a character
    return value
