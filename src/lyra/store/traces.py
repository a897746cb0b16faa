"""The record of each turn: its steps, the memories it used, and for a while its prompt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Select, Text, Update, and_, cast, exists, insert, select, update

from lyra.errors import NotFound
from lyra.store.batches import batches
from lyra.store.database import Store
from lyra.store.index.items import COLUMNS, Item
from lyra.store.schema import items, turn_memories, turns

PROMPTS_KEPT = timedelta(days=7)
SIGNALS_KEPT = timedelta(days=90)  # what made up each memory's score: most of a trace's size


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
            "why": {signal: round(share, 4) for signal, share in used.why.items()},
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


def prune(store: Store, account_id: int, now: datetime) -> bool:
    """True if younger turns are left to prune later. A rated turn stays whole for good.

    Which memories a reply used always stays, since forgetting and privacy follow those links.
    """
    unrated = and_(turns.c.account_id == account_id, turns.c.rating.is_(None))
    # One that was cited, not ranked, has no score, and its `why` is only a label.
    ranked = and_(turn_memories.c.score != 0, cast(turn_memories.c.why, Text) != "{}")
    its = turn_memories.c.turn_id == turns.c.id
    left = False
    for holds, kept, dropping in (
        (turns.c.prompt.is_not(None), PROMPTS_KEPT, _drop_prompts),
        (exists().where(its, ranked), SIGNALS_KEPT, _drop_signals),
    ):
        holding = select(turns.c.id).where(unrated, holds)
        with store.read() as db:
            old = db.scalars(holding.where(turns.c.at < now - kept)).all()
            left |= db.scalar(holding.where(turns.c.at >= now - kept).limit(1)) is not None
        for some in batches(old, 500):
            with store.write() as db:  # one may have been rated meanwhile
                db.execute(dropping(select(turns.c.id).where(unrated, turns.c.id.in_(some))))
    return left


def _drop_prompts(ids: Select[str]) -> Update:
    return update(turns).where(turns.c.id.in_(ids.correlate(None))).values(prompt=None)


def _drop_signals(ids: Select[str]) -> Update:
    theirs = update(turn_memories).where(turn_memories.c.turn_id.in_(ids))
    return theirs.where(turn_memories.c.score != 0).values(why={})


def drop_prompts_quoting(db: Connection, refs: Any) -> None:
    """`refs` is a list of ids, or a query for one."""
    quoting = select(turn_memories.c.turn_id).where(turn_memories.c.ref.in_(refs))
    db.execute(_drop_prompts(quoting))


def was_taken(db: Connection, account_id: int, session_id: str, message_id: str) -> bool:
    """Whether the message has had a turn already."""
    its = {"account_id": account_id, "session_id": session_id, "message_id": message_id}
    return db.scalar(select(turns.c.id).filter_by(**its).limit(1)) is not None
