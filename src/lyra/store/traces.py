"""The record of each turn: its steps, the memories it used, and for a while its prompt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, and_, insert, select, update

from lyra.errors import NotFound
from lyra.store.index.items import COLUMNS, Item
from lyra.store.schema import items, turn_memories, turns

PROMPTS_KEPT = timedelta(days=7)


@dataclass(frozen=True)
class Used:
    item: Item
    score: float
    why: Mapping[str, float]


@dataclass(frozen=True)
class TurnRecord:
    id: str
    session_id: str
    message_id: str
    reply_id: str | None
    at: datetime
    trace: Mapping[str, Any]
    prompt: Sequence[Mapping[str, Any]] | None
    used: Sequence[Used]
    rating: int | None = None


_FIELDS = ("id", "session_id", "message_id", "reply_id", "at", "trace", "prompt", "rating")


def save(db: Connection, account_id: int, turn: TurnRecord) -> None:
    db.execute(insert(turns), {"account_id": account_id} | {f: getattr(turn, f) for f in _FIELDS})
    rows = [
        {
            "account_id": account_id,
            "turn_id": turn.id,
            "rank": rank,
            "ref": used.item.ref,
            "slice": used.item.slice,
            "score": used.score,
            "why": used.why,
        }
        for rank, used in enumerate(turn.used)
    ]
    if rows:
        db.execute(insert(turn_memories), rows)


def load(db: Connection, account_id: int, turn_id: str) -> TurnRecord:
    this = and_(turns.c.account_id == account_id, turns.c.id == turn_id)
    row = db.execute(select(*(turns.c[name] for name in _FIELDS)).where(this)).first()
    if row is None:
        raise NotFound("No turn has that id.")
    source = and_(items.c.ref == turn_memories.c.ref, items.c.slice == turn_memories.c.slice)
    memories = db.execute(
        select(turn_memories.c.score, turn_memories.c.why, *COLUMNS)
        .join_from(turn_memories, items, source)
        .where(turn_memories.c.turn_id == turn_id)
        .order_by(turn_memories.c.rank)
    )
    used = [Used(Item(*item), score, why) for score, why, *item in memories]
    return TurnRecord(**row._asdict(), used=used)


def turns_by_reply(db: Connection, account_id: int, session_id: str) -> dict[str, str]:
    found = select(turns.c.reply_id, turns.c.id).where(
        turns.c.account_id == account_id, turns.c.session_id == session_id
    )
    return {reply: turn for reply, turn in db.execute(found) if reply}


def ratings_by_reply(db: Connection, account_id: int, session_id: str) -> dict[str, int]:
    found = select(turns.c.reply_id, turns.c.rating).filter_by(
        account_id=account_id, session_id=session_id
    )
    return {reply: rating for reply, rating in db.execute(found) if reply and rating}


def drop_old_prompts(db: Connection, account_id: int, now: datetime) -> bool:
    """A rated turn keeps its prompt for good. True if younger ones are left to drop later."""
    passing = and_(
        turns.c.account_id == account_id, turns.c.rating.is_(None), turns.c.prompt.is_not(None)
    )
    db.execute(update(turns).where(passing, turns.c.at < now - PROMPTS_KEPT).values(prompt=None))
    return db.scalar(select(turns.c.id).where(passing).limit(1)) is not None


def drop_prompts_quoting(db: Connection, refs: Any) -> None:
    """`refs` is a list of ids, or a query for one."""
    quoting = select(turn_memories.c.turn_id).where(turn_memories.c.ref.in_(refs))
    db.execute(update(turns).where(turns.c.id.in_(quoting)).values(prompt=None))


def was_taken(db: Connection, account_id: int, session_id: str, message_id: str) -> bool:
    """Whether the message has had a turn already."""
    its = {"account_id": account_id, "session_id": session_id, "message_id": message_id}
    return db.scalar(select(turns.c.id).filter_by(**its).limit(1)) is not None
