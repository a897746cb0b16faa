"""Putting a chat in the journal, or as much of it as is new."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import select

from lyra.clock import localize
from lyra.language.clean import clean, one_line
from lyra.library.shapes import Chat, File
from lyra.library.shelf import Shelf
from lyra.memory import forgotten, journal, privacy, sessions
from lyra.memory.forgotten import Line
from lyra.memory.journal import MAX_MESSAGE_CHARS, Journal, NewMessage
from lyra.memory.sessions import Session
from lyra.store import new_id
from lyra.store.schema import messages, sources


def store_chat(shelf: Shelf, log: Journal, file: File, chat: Chat) -> None:
    db, account, tally = shelf.db, shelf.account, shelf.tally
    for reason, count in chat.left_out.items():
        tally.skip("messages", reason, count)
    every = _dated(chat, file, shelf.record.tz)
    gone = forgotten.dropped(
        db, account, [Line(m.role, m.content, m.name) for m in every], live=False
    )
    tally.skip("messages", "forgotten earlier", sum(gone))
    talk = [message for message, copy in zip(every, gone, strict=True) if not copy]
    if not talk:
        tally.skip("chats", "forgotten earlier" if every else "no text")
        return

    digests = [journal.digest(account, message.role, message.content) for message in talk]
    opening = journal.digest(account, every[0].role, every[0].content)
    key = forgotten.key(account, "chat", clean(chat.key).encode() if chat.key else opening)
    session_id, stored = _known(shelf, key, digests, by_id=bool(chat.key))
    new = []
    for message, digest in zip(talk, digests, strict=True):
        stored[digest] -= 1
        if stored[digest] < 0:
            new.append(message)
    tally.already_there["messages"] += len(talk) - len(new)
    if session_id:
        tally.already_there["chats"] += 1
        if shelf.record.local_only and not sessions.get(db, account, session_id).local_only:
            privacy.set_local_only(db, account, session_id, True)
    else:
        session_id, title = new_id(), one_line(clean(chat.title or ""), 500) or None
        if title and forgotten.known(db, account, [forgotten.title_key(account, title)]):
            title = None
        start = talk[0].at
        sessions.create(
            db, account, Session(session_id, title, shelf.record.local_only, start, start)
        )
        shelf.add_source(file, key, session_id=session_id)
        tally.imported["chats"] += 1
    if new:
        log.append(db, account, session_id, new)
        tally.imported["messages"] += len(new)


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
