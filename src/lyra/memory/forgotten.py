"""Keyed hashes of what was forgotten, by which a copy is dropped when a client sends it again.

A message that could be anybody's, such as "yes", is known only beside its neighbour.
"""

import hmac
import uuid
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from lyra.memory.journal import digest
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.store.batches import batches
from lyra.store.schema import forgotten, messages

DISTINCTIVE_CHARS = 20
DISTINCTIVE_REPLY_CHARS = 80  # models repeat their stock phrases


class Line(NamedTuple):
    role: str
    content: str
    name: str | None = None


def key(account: Account, kind: str, *parts: bytes) -> bytes:
    return hmac.digest(account.secret, b"\0".join([kind.encode(), *parts]), "sha256")[:16]


def distinctive(line: Line) -> bool:
    least = DISTINCTIVE_REPLY_CHARS if line.role == "assistant" else DISTINCTIVE_CHARS
    return len(line.content.strip().encode()) >= least


def keep(store: Store, db: Connection, account: Account, keys: Iterable[bytes]) -> None:
    if rows := [{"account_id": account.id, "digest": k} for k in set(keys)]:
        db.execute(store.engine.insert_if_new(forgotten), rows)


def anything(db: Connection, account: Account) -> bool:
    mine = select(forgotten.c.digest).where(forgotten.c.account_id == account.id)
    return db.scalar(mine.limit(1)) is not None


def known(db: Connection, account: Account, keys: Iterable[bytes]) -> set[bytes]:
    if not anything(db, account):
        return set()
    mine = select(forgotten.c.digest).where(forgotten.c.account_id == account.id)
    return {
        k for some in batches(keys) for k in db.scalars(mine.where(forgotten.c.digest.in_(some)))
    }


def stand_in(account: Account, session_id: str) -> uuid.UUID:
    """The id that a session gets when its own holds forgotten words."""
    return uuid.UUID(bytes=key(account, "session", session_id.encode()))


def session_for(db: Connection, account: Account, session_id: str) -> str:
    other = stand_in(account, session_id)
    return str(other) if known(db, account, [other.bytes]) else session_id


def title_key(account: Account, title: str) -> bytes:
    return digest(account, "title", title)


def memory_key(account: Account, text: str) -> bytes:
    """For a fact, which an export of memories may bring again."""
    return key(account, "memory", " ".join(text.casefold().split()).encode())


def reply_key(account: Account, message: str, reply: str) -> bytes:
    """For a reply that the client has and the journal does not."""
    return key(
        account, "reply", digest(account, "user", message), digest(account, "assistant", reply)
    )


def dropped(db: Connection, account: Account, talk: Sequence[Line], *, live: bool) -> list[bool]:
    """For each message, whether it is a copy of a forgotten one, or the reply to such a copy.

    In `live` talk, what the user has said anew since then is no copy.
    """
    own = [digest(account, line.role, line.content) for line in talk]
    named = [key(account, "by", (t.name or "").encode(), d) for t, d in zip(talk, own, strict=True)]
    after = [key(account, "after", *pair) for pair in zip([b"", *own], own, strict=False)]
    before = [key(account, "before", *pair) for pair in zip(own, [*own[1:], b""], strict=False)]
    replying = [key(account, "reply", *pair) for pair in zip([b"", *own], own, strict=False)]
    hits = known(db, account, {*own, *named, *after, *before, *replying})
    if not hits:
        return [False] * len(talk)
    gone = [
        not hits.isdisjoint((own[i], named[i], replying[i]))
        or (after[i] in hits and distinctive(talk[i - 1]))
        for i in range(len(talk))
    ]
    if live:
        stored = stored_copies(db, account, {d for d, copy in zip(own, gone, strict=True) if copy})
        for i in reversed(range(len(talk))):
            if gone[i] and stored[own[i]] > 0:
                stored[own[i]] -= 1
                gone[i] = False
    for i in range(1, len(talk)):
        answers = talk[i].role == "assistant" and talk[i - 1].role == "user"
        gone[i] |= gone[i - 1] and (answers or after[i] in hits)
    for i in reversed(range(len(talk) - 1)):
        gone[i] |= gone[i + 1] and before[i] in hits
    return gone


def stored_copies(db: Connection, account: Account, digests: Iterable[bytes]) -> Counter[bytes]:
    mine = select(messages.c.digest).where(messages.c.account_id == account.id, messages.c.active)
    return Counter(
        d for some in batches(digests) for d in db.scalars(mine.where(messages.c.digest.in_(some)))
    )
