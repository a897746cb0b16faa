"""Reading a session a page at a time, and moving between the versions that edits left in it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, select

from lyra.errors import Conflict, InvalidInput, NotFound
from lyra.memory import journal
from lyra.memory.journal import Entry, Journal
from lyra.store.accounts import Account
from lyra.store.schema import messages


class Window(NamedTuple):
    entries: list[Entry]
    earlier: bool  # whether the active branch has more before them
    later: bool


def window(
    db: Connection, account: Account, session_id: str, position: int | None, back: int, on: int
) -> Window:
    """`back` messages before `position` (None: the end) and `on` from it. Exchanges stay whole."""
    active = journal.entries_where(account, messages.c.session_id == session_id, messages.c.active)
    before, after = active.order_by(messages.c.position.desc()), []
    if position is not None:
        before = before.where(messages.c.position < position)
        following = active.where(messages.c.position >= position).order_by(messages.c.position)
        after = journal.read(db, following.limit(on + 2))
    past = journal.read(db, before.limit(back + 2))
    back += 0 < back < len(past) and past[back - 1].role == "assistant"
    on += 0 < on < len(after) and after[on].role == "assistant"
    return Window([*past[:back][::-1], *after[:on]], len(past) > back, len(after) > on)


def versions(db: Connection, account: Account, entries: Sequence[Entry]) -> dict[str, list[str]]:
    """For each of one session's entries, the ids of all that have stood in its place, in order."""
    if not entries:
        return {}
    found = select(messages.c.position, messages.c.parent_id, messages.c.id).where(
        _in_session(account, entries[0].session_id),
        messages.c.position.between(entries[0].position, entries[-1].position),
    )
    places = defaultdict[tuple[int, str | None], list[str]](list)
    for row in db.execute(found.order_by(messages.c.at, messages.c.id)):
        places[row.position, row.parent_id].append(row.id)
    return {entry.id: places[entry.position, entry.parent_id] for entry in entries}


def said(db: Connection, account: Account, session_id: str, message_id: str) -> Entry:
    """A message of the user's that may be edited or answered anew."""
    entry = _get(db, account, session_id, message_id)
    if entry.role != "user":
        raise InvalidInput("Only a message of yours can be edited or answered anew.")
    if not entry.active:
        raise Conflict("That message was changed elsewhere. Open the chat again to see it.")
    return entry


def switch(
    db: Connection, log: Journal, account: Account, session_id: str, message_id: str
) -> None:
    """Make this version active, with the newest talk that followed it."""
    log.lock(db, account, session_id)
    entry = _get(db, account, session_id, message_id)
    if entry.active:
        return
    later = select(messages.c.parent_id, messages.c.id).where(
        _in_session(account, session_id), messages.c.position > entry.position
    )
    newest_child = {
        row.parent_id: row.id for row in db.execute(later.order_by(messages.c.at, messages.c.id))
    }
    while message_id in newest_child:
        message_id = newest_child[message_id]
    log.resume_at(db, account, _get(db, account, session_id, message_id))


def _get(db: Connection, account: Account, session_id: str, message_id: str) -> Entry:
    entry = journal.find(db, account, message_id)
    if entry is None or entry.session_id != session_id:
        raise NotFound("This chat has no message with that id. It may have been forgotten.")
    return entry


def _in_session(account: Account, session_id: str) -> ColumnElement[bool]:
    return and_(messages.c.account_id == account.id, messages.c.session_id == session_id)
