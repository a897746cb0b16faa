"""Whether a message is local only, for queries."""

from typing import Any

from sqlalchemy import ColumnElement, exists

from lyra.store.schema import messages, sessions

_IN_LOCAL_SESSION = exists().where(
    sessions.c.account_id == messages.c.account_id,
    sessions.c.id == messages.c.session_id,
    sessions.c.local_only,
)
LOCAL = messages.c.local_only | _IN_LOCAL_SESSION


def said_locally(message_id: ColumnElement[Any]) -> ColumnElement[bool]:
    """Asked each time, since a session can be made local only afterwards."""
    return exists().where(messages.c.id == message_id, LOCAL)
