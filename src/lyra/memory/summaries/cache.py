"""The `summaries` table. A row counts only while the talk that it covers is as it was."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, and_, delete, insert, select

from lyra.memory.summaries.summary import Summary
from lyra.memory.summaries.talk import Line, Talk, stamp
from lyra.store.accounts import Account
from lyra.store.schema import messages, summaries


@dataclass(frozen=True)
class Level:
    exchanges: int
    tokens: int


LEVELS = {
    "L1": Level(1, 80),
    "L5": Level(5, 160),
    "L10": Level(10, 260),
    "L20": Level(20, 420),
    "L30": Level(30, 600),
}
# These two cover a session from its first message.
ROLLING = "rolling"
SHOWN = "shown"  # what the last prompt held


@dataclass(frozen=True)
class Kept:
    summary: Summary
    covers: Sequence[Line]
    history_start: int | None = None  # of the prompt that showed it


def load(db: Connection, talk: Talk) -> dict[str, Kept]:
    found = {}
    for row in db.execute(select(summaries).where(_of(talk))):
        if row.level in LEVELS:
            covers = talk.last_exchanges(LEVELS[row.level].exchanges)
        else:
            ends = (n + 1 for n, line in enumerate(talk.lines) if line.id == row.message_id)
            covers = talk.lines[: next(ends, 0)]
        if covers and stamp(covers) == row.stamp:
            found[row.level] = Kept(Summary.parse(row.text), covers, row.history_start)
    return found


def save(db: Connection, talk: Talk, level: str, kept: Kept) -> bool:
    """False if what it covers has changed. `talk` must be read under the session's lock."""
    start = kept.covers[0].position if level in LEVELS else 0
    now = [line for line in talk.before(kept.covers[-1].position + 1) if line.position >= start]
    if stamp(now) != stamp(kept.covers):
        return False
    db.execute(delete(summaries).where(_of(talk), summaries.c.level == level))
    db.execute(
        insert(summaries).values(
            account_id=talk.account.id,
            session_id=talk.session_id,
            level=level,
            message_id=now[-1].id,
            stamp=stamp(now),
            history_start=kept.history_start,
            text=kept.summary.stored,
        )
    )
    return True


def drop_near(db: Connection, account: Account, message_ids: Collection[str]) -> None:
    """Every summary of the sessions that hold these messages."""
    theirs = select(messages.c.session_id).where(messages.c.id.in_(message_ids))
    mine = summaries.c.account_id == account.id
    db.execute(delete(summaries).where(mine, summaries.c.session_id.in_(theirs)))


def _of(talk: Talk) -> ColumnElement[bool]:
    return and_(
        summaries.c.account_id == talk.account.id, summaries.c.session_id == talk.session_id
    )
