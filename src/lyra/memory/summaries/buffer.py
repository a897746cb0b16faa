"""The buffer: a session's last exchanges. It is read from the journal, and kept nowhere else."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, select

from lyra.clock import localize
from lyra.memory.journal import SPOKEN
from lyra.store.accounts import Account
from lyra.store.schema import messages

SIZE = 200  # exchanges
PREVIEW_CHARS = 200


@dataclass(frozen=True)
class Exchange:
    """A message of the user's and her reply, if there is one. Both are cut to a preview."""

    position: int
    at: datetime
    user_msg: str
    assistant_msg: str


def exchanges(db: Connection, account: Account, session_id: str, last: int) -> list[Exchange]:
    here = messages.c
    mine = (here.account_id == account.id, here.session_id == session_id, here.active)
    starts = _starts(db, account, session_id)[-last:]
    if not starts:
        return []
    preview = func.substr(here.content, 1, PREVIEW_CHARS).label("text")
    rows = db.execute(
        select(here.position, here.at, here.tz, here.role, preview)
        .where(*mine, here.role.in_(SPOKEN), here.position >= starts[0])
        .order_by(here.position)
    ).all()
    return [
        Exchange(
            row.position,
            localize(row.at, row.tz),
            row.text,
            after.text if after and after.role == "assistant" else "",
        )
        for row, after in zip(rows, [*rows[1:], None], strict=False)
        if row.role == "user"
    ]


def size(db: Connection, account: Account, session_id: str) -> int:
    return len(_starts(db, account, session_id))


def _starts(db: Connection, account: Account, session_id: str) -> Sequence[int]:
    here = messages.c
    mine = (here.account_id == account.id, here.session_id == session_id, here.active)
    theirs = select(here.position).where(*mine, here.role == "user")
    return db.scalars(theirs.order_by(here.position.desc()).limit(SIZE)).all()[::-1]
