"""What may be summarised of a session, as it stands now."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from lyra.language.text.gist import READ_CHARS
from lyra.memory import sessions
from lyra.memory.journal import SPOKEN
from lyra.memory.marks import silenced
from lyra.store.accounts import Account
from lyra.store.batches import batches
from lyra.store.schema import messages


class Line(NamedTuple):
    """A message without its words, so that a long session is cheap to hold."""

    id: str
    position: int
    role: str
    digest: bytes
    local_only: bool


@dataclass(frozen=True)
class Talk:
    account: Account
    session_id: str
    local_only: bool  # the session's own setting
    lines: Sequence[Line]

    def before(self, position: int) -> list[Line]:
        return [line for line in self.lines if line.position < position]

    def last_exchanges(self, count: int) -> Sequence[Line]:
        starts = [n for n, line in enumerate(self.lines) if line.role == "user"]
        return self.lines[starts[-count] :] if len(starts) > count else self.lines

    def private(self, lines: Sequence[Line]) -> bool:
        return self.local_only or any(line.local_only for line in lines)


def read(db: Connection, account: Account, session_id: str) -> Talk | None:
    """The active branch, less what is muted and her replies to that. None if there is none."""
    session = sessions.find(db, account, session_id)
    if session is None:
        return None
    muted = silenced(db, account)
    here = messages.c
    rows = db.execute(
        select(here.parent_id, *(here[name] for name in Line._fields))
        .where(here.account_id == account.id, here.session_id == session_id)
        .where(here.active, here.role.in_(SPOKEN))
        .order_by(here.position)
    )
    lines = [
        Line(*row[1:])
        for row in rows
        if row.id not in muted and not (row.role == "assistant" and row.parent_id in muted)
    ]
    return Talk(account, session_id, session.local_only, lines)


def words(db: Connection, lines: Sequence[Line]) -> dict[Line, str]:
    """The start of each one's text, in order."""
    found: dict[str, str] = {}
    for some in batches((line.id for line in lines), 1000):
        these = messages.c.id.in_(some)
        query = select(messages.c.id, func.substr(messages.c.content, 1, READ_CHARS)).where(these)
        found |= {row[0]: row[1] for row in db.execute(query)}
    return {line: found.get(line.id, "") for line in lines}


def stamp(lines: Sequence[Line]) -> bytes:
    """Changes when any of them is edited, rewound, deleted or muted."""
    return hashlib.sha256(b"".join(line.id.encode() + line.digest for line in lines)).digest()[:16]
