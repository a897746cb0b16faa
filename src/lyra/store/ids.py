"""Ids of stored things."""

import secrets
import time
import uuid


def new_id() -> str:
    """A version 7 UUID: ids made together lie together in an index, which keeps imports quick."""
    millis = time.time_ns() // 1_000_000
    value = millis << 80 | 7 << 76 | secrets.randbits(12) << 64 | 2 << 62 | secrets.randbits(62)
    return str(uuid.UUID(int=value))
