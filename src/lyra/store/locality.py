"""Whether a message is local only, for queries."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, exists, update

from lyra.store.schema import ledgers, messages, note_sources, notes, projects, sessions, statements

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
# Its message is the one that gave it its name. No outer query's messages have a say in that.
LOCAL_PROJECT = projects.c.local_only | exists().where(
    messages.c.id == projects.c.message_id, LOCAL
).correlate(projects)


def hand_down(db: Connection, going: Collection[str]) -> None:
    """What outlives the message that named it takes over that message's mark."""
    for table in (projects, ledgers):
        named = update(table).where(table.c.message_id.in_(going), said_locally(table.c.message_id))
        db.execute(named.values(local_only=True))
