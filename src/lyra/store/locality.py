"""Whether a message is local only, for queries."""

from typing import Any

from sqlalchemy import ColumnElement, exists

from lyra.store.schema import messages, note_sources, notes, sessions, statements

_IN_LOCAL_SESSION = exists().where(
    sessions.c.account_id == messages.c.account_id,
    sessions.c.id == messages.c.session_id,
    sessions.c.local_only,
)
LOCAL = messages.c.local_only | _IN_LOCAL_SESSION
LOCAL_NOTE = notes.c.local_only | exists().where(
    note_sources.c.note_id == notes.c.id, messages.c.id == note_sources.c.message_id, LOCAL
)


def said_locally(message_id: ColumnElement[Any]) -> ColumnElement[bool]:
    """Asked each time, since a session can be made local only afterwards."""
    return exists().where(messages.c.id == message_id, LOCAL)


LOCAL_STATEMENT = statements.c.local_only.is_(True) | said_locally(statements.c.message_id)
