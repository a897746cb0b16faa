"""Sessions: the conversations that the journal's messages belong to."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, and_, delete, insert, select, tuple_, update

from lyra.errors import InvalidInput, NotFound
from lyra.language.text.clean import clean, one_line
from lyra.store import traces
from lyra.store.accounts import Account
from lyra.store.index import items
from lyra.store.paging import cursor_after, decode_cursor
from lyra.store.schema import messages, metadata, sessions

MAX_ID_CHARS = 200
TITLE_CHARS = 60


@dataclass(frozen=True)
class Session:
    id: str
    title: str | None
    local_only: bool
    created_at: datetime
    updated_at: datetime


_COLUMNS = [sessions.c[field.name] for field in fields(Session)]
_NEWEST_FIRST = (sessions.c.updated_at.desc(), sessions.c.id.desc())


def checked_id(session_id: str) -> str:
    usable = session_id.strip(" .") and session_id.isprintable() and clean(session_id) == session_id
    if not usable or len(session_id) > MAX_ID_CHARS:
        raise InvalidInput(f"A session id is 1 to {MAX_ID_CHARS} printable characters.")
    return session_id


def find(db: Connection, account: Account, session_id: str) -> Session | None:
    row = db.execute(select(*_COLUMNS).where(_this(account, session_id))).first()
    return Session(*row) if row else None


def get(db: Connection, account: Account, session_id: str) -> Session:
    if session := find(db, account, session_id):
        return session
    raise NotFound("No session has that id.")


def among(db: Connection, account: Account, ids: Sequence[str]) -> list[Session]:
    """Newest first."""
    query = select(*_COLUMNS).where(sessions.c.account_id == account.id, sessions.c.id.in_(ids))
    return [Session(*row) for row in db.execute(query.order_by(*_NEWEST_FIRST))]


def create(db: Connection, account: Account, session: Session) -> Session:
    create_all(db, account, [session])
    return session


def create_all(db: Connection, account: Account, new: Sequence[Session]) -> None:
    rows = [vars(s) | {"account_id": account.id, "id": checked_id(s.id)} for s in new]
    db.execute(insert(sessions), rows)


def touched(session: Session, said: Sequence[tuple[str, str, datetime]]) -> Session:
    """After new (role, text, time) messages. The user's first words title an untitled session."""
    opening = next((text for role, text, _ in said if role == "user" and text.strip()), "")
    title = session.title or one_line(opening, TITLE_CHARS) or None
    latest = max(session.updated_at, *(at for _, _, at in said))
    return replace(session, title=title, updated_at=latest)


def touch(
    db: Connection, account: Account, session_id: str, said: Sequence[tuple[str, str, datetime]]
) -> Session:
    """Note new messages. The session is made if it is new."""
    old = find(db, account, session_id)
    if old is None:
        start = min(at for _, _, at in said)
        return create(db, account, touched(Session(session_id, None, False, start, start), said))
    new = touched(old, said)
    this = update(sessions).where(_this(account, session_id))
    db.execute(this.values(title=new.title, updated_at=new.updated_at))
    return new


def page(
    db: Connection, account: Account, limit: int, cursor: str | None
) -> tuple[list[Session], str | None]:
    """Newest first, and the cursor of the next page if there is one."""
    query = select(*_COLUMNS).where(sessions.c.account_id == account.id)
    if cursor:
        query = query.where(tuple_(sessions.c.updated_at, sessions.c.id) < decode_cursor(cursor))
    query = query.order_by(*_NEWEST_FIRST).limit(limit + 1)
    found = [Session(*row) for row in db.execute(query)]
    return found[:limit], cursor_after(found, limit, lambda last: (last.updated_at, last.id))


def rename(db: Connection, account: Account, session_id: str, title: str | None) -> None:
    db.execute(update(sessions).where(_this(account, session_id)).values(title=title))


def move(db: Connection, account: Account, session_id: str, new_id: str) -> None:
    """Give it another id, if it exists."""
    if (session := find(db, account, session_id)) is None:
        return
    create(db, account, replace(session, id=new_id))
    for table in metadata.sorted_tables:
        if "session_id" in table.c:
            its = and_(table.c.account_id == account.id, table.c.session_id == session_id)
            db.execute(update(table).where(its).values(session_id=new_id))
    db.execute(delete(sessions).where(_this(account, session_id)))


def remove(db: Connection, account: Account, session_id: str) -> None:
    """Its messages, items, vectors and traces go with it."""
    get(db, account, session_id)
    its = and_(messages.c.account_id == account.id, messages.c.session_id == session_id)
    traces.drop_prompts_quoting(db, select(messages.c.id).where(its))
    items.remove(db, account.id, select(messages.c.id).where(its))
    db.execute(delete(sessions).where(_this(account, session_id)))


def _this(account: Account, session_id: str) -> ColumnElement[bool]:
    return and_(sessions.c.account_id == account.id, sessions.c.id == session_id)
