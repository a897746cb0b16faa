"""Putting chats in the journal, or as much of them as is new."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, insert, select

from lyra.clock import localize
from lyra.language.text.clean import clean, one_line
from lyra.library.records import Import
from lyra.library.shapes import Chat, File
from lyra.library.storing.shelf import Shelf
from lyra.memory import forgotten, journal, privacy, sessions
from lyra.memory.forgotten import Line
from lyra.memory.journal import MAX_MESSAGE_CHARS, Draft, Journal, NewMessage
from lyra.memory.sessions import Session
from lyra.store import new_id
from lyra.store.accounts import Account
from lyra.store.schema import messages, sources


@dataclass
class Arrival:
    """A chat, with all that can be worked out before the transaction."""

    file: File
    chat: Chat
    key: bytes
    title: str | None
    talk: list[NewMessage]
    draft: Draft | None = None  # for use if it turns out to be new, with nothing forgotten


def arrival(account: Account, record: Import, file: File, chat: Chat) -> Arrival:
    talk = _dated(chat, file, record.tz)
    opening = journal.digest(account, talk[0].role, talk[0].content) if talk else b""
    key = forgotten.key(account, "chat", clean(chat.key).encode() if chat.key else opening)
    return Arrival(file, chat, key, one_line(clean(chat.title or ""), 500) or None, talk)


def keys_taken(db: Connection, account: Account, arrivals: Sequence[Arrival]) -> set[bytes]:
    mine = select(sources.c.key).filter_by(account_id=account.id).distinct()
    return set(db.scalars(mine.where(sources.c.key.in_([each.key for each in arrivals]))))


def draft_new(record: Import, arrivals: Sequence[Arrival], taken: set[bytes]) -> None:
    for each in arrivals:
        if each.talk and not (each.chat.key and each.key in taken):
            each.draft = _draft(record, each.title, each.talk)


def store_chats(shelf: Shelf, log: Journal, arrivals: Sequence[Arrival]) -> None:
    db, account, tally = shelf.db, shelf.account, shelf.tally
    taken, wary = keys_taken(db, account, arrivals), forgotten.anything(db, account)
    waiting: dict[bytes, tuple[Draft, dict[str, Any]]] = {}

    def flush() -> None:
        if waiting:
            drafts, rows = zip(*waiting.values(), strict=True)
            log.add_drafts(db, account, drafts)
            db.execute(insert(sources), rows)
            waiting.clear()

    for each in arrivals:
        for reason, count in each.chat.left_out.items():
            tally.skip("messages", reason, count)
        title, talk = _unforgotten(shelf, each) if wary else (each.title, each.talk)
        if not talk:
            tally.skip("chats", "forgotten earlier" if each.talk else "no text")
            continue
        if each.key in waiting:  # it may be a copy of one in this batch
            flush()
        if each.key in taken and _extend(shelf, log, each, talk):
            continue
        whole = title == each.title and len(talk) == len(each.talk)
        draft = each.draft if whole and each.draft else _draft(shelf.record, title, talk)
        waiting[each.key] = draft, shelf.source(each.file, each.key, session_id=draft.session.id)
        taken.add(each.key)
        tally.imported.update(chats=1, messages=len(talk))
    flush()


def _draft(record: Import, title: str | None, talk: Sequence[NewMessage]) -> Draft:
    return Draft.of(Session(new_id(), title, record.local_only, talk[0].at, talk[0].at), talk)


def _unforgotten(shelf: Shelf, each: Arrival) -> tuple[str | None, list[NewMessage]]:
    db, account, title = shelf.db, shelf.account, each.title
    lines = [Line(m.role, m.content, m.name) for m in each.talk]
    gone = forgotten.dropped(db, account, lines, live=False)
    shelf.tally.skip("messages", "forgotten earlier", sum(gone))
    if title and forgotten.known(db, account, [forgotten.title_key(account, title)]):
        title = None
    return title, [message for message, copy in zip(each.talk, gone, strict=True) if not copy]


def _extend(shelf: Shelf, log: Journal, each: Arrival, talk: Sequence[NewMessage]) -> bool:
    """Add what its session lacks. False if it has no session."""
    db, account, tally = shelf.db, shelf.account, shelf.tally
    digests = [journal.digest(account, message.role, message.content) for message in talk]
    session_id, stored = _known(shelf, each.key, digests, by_id=bool(each.chat.key))
    if not session_id:
        return False
    new = []
    for message, digest in zip(talk, digests, strict=True):
        stored[digest] -= 1
        if stored[digest] < 0:
            new.append(message)
    tally.already_there.update(chats=1, messages=len(talk) - len(new))
    if shelf.record.local_only and not sessions.get(db, account, session_id).local_only:
        privacy.set_local_only(db, account, session_id, True)
    if new:
        log.append(db, account, session_id, new)
        tally.imported["messages"] += len(new)
    return True


def _dated(chat: Chat, file: File, tz: str) -> list[NewMessage]:
    """A message with no time takes the one before, then the chat's, then the file's."""
    at = chat.at or next((said.at for said in chat.messages if said.at), file.modified)
    found = []
    for said in chat.messages:
        at = localize(said.at or at, tz)
        text, name = clean(said.content), said.name and clean(said.name)[:200]
        found += [
            NewMessage(role=said.role, content=piece, name=name, at=at, tz=tz, origin="imported")
            for start in range(0, len(text), MAX_MESSAGE_CHARS)
            if (piece := text[start : start + MAX_MESSAGE_CHARS]).strip()
        ]
    return found


def _known(
    shelf: Shelf, key: bytes, digests: Sequence[bytes], *, by_id: bool
) -> tuple[str | None, Counter[bytes]]:
    """Its session, and what that holds. One with no id is known by beginning the same way."""
    db, account, m = shelf.db, shelf.account, messages.c
    candidates = select(sources.c.session_id).filter_by(account_id=account.id, key=key)
    if not by_id and len(digests) > 1:  # many chats open with "hi", so the reply narrows them
        second = select(m.session_id).filter_by(account_id=account.id, digest=digests[1])
        alone = (
            ~select(m.id)
            .where(
                m.account_id == account.id,
                m.session_id == sources.c.session_id,
                m.position == 1,
                m.origin == "imported",
            )
            .exists()
        )
        candidates = candidates.where(sources.c.session_id.in_(second) | alone)
    for session_id in db.scalars(candidates).all():
        its = select(m.digest).filter_by(
            account_id=account.id, session_id=session_id, origin="imported"
        )
        stored = db.scalars(its.order_by(m.position)).all()
        if by_id or all(a == b for a, b in zip(stored, digests, strict=False)):
            return session_id, Counter(stored)
    return None, Counter()
