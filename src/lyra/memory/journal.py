"""The journal: every message, verbatim. Edits add a branch and overwrite nothing."""

import hmac
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Select, and_, delete, func, insert, select, update

from lyra.clock import localize
from lyra.language.kinds.questions import asks_about_own_life
from lyra.language.kinds.traits import Trait
from lyra.memory import sessions
from lyra.memory.sessions import Session
from lyra.slicing import sliced
from lyra.store import Store, new_id
from lyra.store.accounts import Account
from lyra.store.batches import batches
from lyra.store.index import items
from lyra.store.index.items import Item
from lyra.store.schema import messages, unread
from lyra.store.work.jobs import Jobs

MAX_MESSAGE_CHARS = 1_000_000
SPOKEN = ("user", "assistant")  # other roles are kept as given, but never recalled
READ_JOB = "facts"
# Told of the user's messages that have left the active branch.
OnLeaving = Callable[[Connection, Account, Collection[str]], None]


@dataclass(frozen=True, kw_only=True)
class NewMessage:
    role: str
    content: str
    at: datetime
    tz: str
    name: str | None = None
    origin: str = "live"
    cut: bool = False
    local_only: bool = False
    by_code: int = 0  # characters at its end, never indexed: lists and nudges go stale


@dataclass(frozen=True, kw_only=True)
class Entry(NewMessage):
    id: str
    session_id: str
    parent_id: str | None
    position: int
    active: bool = True


@dataclass(frozen=True)
class Draft:
    """A whole new session. Reading its words is slow, and is done before the transaction."""

    session: Session
    entries: Sequence[Entry]
    items: Sequence[Item]

    @classmethod
    def of(cls, session: Session, new: Sequence[NewMessage]) -> "Draft":
        entries = _chained(session.id, new, None)
        session = sessions.touched(session, [(m.role, m.content, m.at) for m in new])
        return cls(session, entries, _items(entries, None, session.local_only))


def digest(account: Account, role: str, content: str) -> bytes:
    """Recognises a message again without holding its words. Clients change white space."""
    words = "".join([role, " ", *content.split()])
    return hmac.digest(account.secret, words.encode(), "sha256")[:16]


def entries_where(
    account: Account, *conditions: ColumnElement[bool]
) -> Select[*tuple[object, ...]]:
    columns = [messages.c[field.name] for field in fields(Entry)]
    return select(*columns).where(messages.c.account_id == account.id, *conditions)


def read(db: Connection, query: Select[*tuple[object, ...]]) -> list[Entry]:
    return [Entry(**row._asdict()) for row in db.execute(query)]


def branch(
    db: Connection, account: Account, session_id: str, last: int | None = None
) -> list[Entry]:
    """The active branch in order, or its `last` messages."""
    query = entries_where(account, messages.c.session_id == session_id, messages.c.active)
    return read(db, query.order_by(messages.c.position.desc()).limit(last))[::-1]


def find(db: Connection, account: Account, message_id: str) -> Entry | None:
    return next(iter(read(db, entries_where(account, messages.c.id == message_id))), None)


def first(db: Connection, account: Account, session_id: str) -> Entry | None:
    opening = and_(messages.c.session_id == session_id, messages.c.active)
    query = entries_where(account, opening).order_by(messages.c.position).limit(1)
    return next(iter(read(db, query)), None)


def by_code_in(db: Connection, account: Account, talk: Sequence[tuple[str, str]]) -> list[int]:
    """For each (role, text), its `by_code` if it is a copy of a stored reply."""
    keys = [digest(account, role, text) if role == "assistant" else b"" for role, text in talk]
    stored = select(messages.c.digest, func.length(messages.c.content) - messages.c.by_code).where(
        messages.c.account_id == account.id, messages.c.by_code > 0
    )
    own = {
        key: length
        for some in batches(set(keys) - {b""})
        for key, length in db.execute(stored.where(messages.c.digest.in_(some)))
    }
    return [
        max(0, len(text) - own[key]) if key in own else 0
        for key, (_, text) in zip(keys, talk, strict=True)
    ]


IsPrivate = Callable[[Connection, Account, str, str, datetime], bool]  # session, text and time


class Journal:
    """Writes join the caller's transaction, so a message and what is made of it land together."""

    def __init__(
        self,
        store: Store,
        jobs: Jobs,
        on_leaving: Sequence[OnLeaving] = (),
        is_private: IsPrivate | None = None,
        any_private: Callable[[Connection, Account], bool] = lambda _db, _account: True,
    ) -> None:
        self._any_private = any_private  # False saves asking about each message
        self._is_private = is_private
        self._store = store
        self._on_leaving = on_leaving
        self._jobs = jobs

    def append(
        self, db: Connection, account: Account, session_id: str, new: Sequence[NewMessage]
    ) -> list[Entry]:
        """Add to the end of the active branch. The session is made if it is new."""
        self.lock(db, account, session_id)
        session = sessions.touch(db, account, session_id, [(m.role, m.content, m.at) for m in new])
        before = next(iter(branch(db, account, session_id, last=1)), None)
        added = self._sealed(db, account, _chained(session_id, new, before))
        _insert(db, account, added)
        self._index(db, account, added, _items(added, before, session.local_only))
        return added

    def add_drafts(self, db: Connection, account: Account, drafts: Sequence[Draft]) -> None:
        """Store new sessions in a few statements, however many they are."""
        if not drafts:
            return
        self._jobs.lock(db)
        sessions.create_all(db, account, [draft.session for draft in drafts])
        added = self._sealed(db, account, [entry for draft in drafts for entry in draft.entries])
        sealed = {entry.id for entry in added if entry.local_only}
        found = [
            item._replace(local_only=True) if item.ref in sealed else item
            for draft in drafts
            for item in draft.items
        ]
        _insert(db, account, added)
        self._index(db, account, added, found)

    def rewind(self, db: Connection, account: Account, session_id: str, position: int) -> None:
        """End the active branch before `position`, so that the next message starts another."""
        self.lock(db, account, session_id)
        later = and_(
            messages.c.account_id == account.id,
            messages.c.session_id == session_id,
            messages.c.position >= position,
            messages.c.active,
        )
        leaving = update(messages).where(later).values(active=False)
        left = db.execute(leaving.returning(messages.c.id, messages.c.role)).all()
        items.remove(db, account.id, [row.id for row in left])
        if theirs := [row.id for row in left if row.role == "user"]:
            db.execute(delete(unread).where(unread.c.message_id.in_(theirs)))
            for tell in self._on_leaving:
                tell(db, account, theirs)

    def resume_at(self, db: Connection, account: Account, entry: Entry) -> None:
        """Make `entry` the end of the active branch, going back to its branch if need be."""
        revived: list[Entry] = []
        at: Entry | None = entry
        while at and not at.active:
            revived.insert(0, at)
            at = find(db, account, at.parent_id) if at.parent_id else None
        # Not from `at`, which is also None where a parent was forgotten.
        start = revived[0].position if revived else entry.position + 1
        self.rewind(db, account, entry.session_id, start)
        if revived:
            these = messages.c.id.in_([e.id for e in revived])
            db.execute(update(messages).where(these).values(active=True))
            local_only = sessions.get(db, account, entry.session_id).local_only
            self._index(db, account, revived, _items(revived, at, local_only))

    def lock(self, db: Connection, account: Account, session_id: str) -> None:
        self._store.engine.lock(db, f"session {account.id} {session_id}")
        # Indexing needs this one anyway. Taken before any row, it keeps forgetting out too.
        self._jobs.lock(db)

    def _sealed(self, db: Connection, account: Account, entries: list[Entry]) -> list[Entry]:
        """Settled here, before any job can send them anywhere."""
        if not (self._is_private and self._any_private(db, account)):
            return entries
        return [
            replace(entry, local_only=True)
            if self._is_private(db, account, entry.session_id, entry.content, entry.at)
            else entry
            for entry in entries
        ]

    def _index(
        self, db: Connection, account: Account, entries: Sequence[Entry], found: Sequence[Item]
    ) -> None:
        past = all(entry.origin == "imported" for entry in entries)
        items.add(db, self._jobs, account.id, found, backlog=past)
        to_read = [
            {"account_id": account.id, "message_id": e.id, "at": e.at, "position": e.position}
            for e in entries
            if e.role == "user"
        ]
        if to_read:
            db.execute(insert(unread), to_read)
            self._jobs.add(db, account.id, READ_JOB)


def _chained(session_id: str, new: Sequence[NewMessage], tip: Entry | None) -> list[Entry]:
    chain = []
    for message in new:
        tip = Entry(
            **vars(message),
            id=new_id(),
            session_id=session_id,
            parent_id=tip.id if tip else None,
            position=tip.position + 1 if tip else 0,
        )
        chain.append(tip)
    return chain


def _insert(db: Connection, account: Account, entries: Sequence[Entry]) -> None:
    rows = [
        vars(e) | {"account_id": account.id, "digest": digest(account, e.role, e.content)}
        for e in entries
    ]
    db.execute(insert(messages), rows)


def _items(entries: Iterable[Entry], before: Entry | None, local_only: bool) -> list[Item]:
    found = []
    for entry in entries:
        own = entry.content[: len(entry.content) - entry.by_code]
        if entry.role in SPOKEN and own:
            marks = Trait(0)
            if entry.role == "assistant":
                echo = before and asks_about_own_life(before.content)
                marks = Trait.HERS | Trait.ECHO if echo else Trait.HERS
            found += sliced(
                "message",
                entry.id,
                own,
                localize(entry.at, entry.tz),
                marks,
                message_id=entry.id,
                session_id=entry.session_id,
                position=entry.position,
                role=entry.role,
                name=entry.name,
                local_only=local_only or entry.local_only,
            )
        before = entry
    return found
