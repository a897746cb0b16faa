"""The stored thumbs and reactions: at most one of each for a reply."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select, update

from lyra.errors import Conflict, InvalidInput, NotFound
from lyra.identity.learning import weights
from lyra.identity.learning.weights import Lesson, Weights
from lyra.store.accounts import Account
from lyra.store.schema import feedback, turn_memories, turns

LATEST = 1000  # so many verdicts shape her manner


def rate(db: Connection, account: Account, turn_id: str, value: int | None, now: datetime) -> None:
    """None takes the rating back."""
    if value not in (1, -1, None):
        raise InvalidInput("A rating is 1 or -1.")
    this = (turns.c.account_id == account.id, turns.c.id == turn_id)
    turn = db.execute(select(turns.c.reply_id).where(*this)).first()
    if turn is None:
        raise NotFound("No turn has that id.")
    if value and turn.reply_id is None:
        raise Conflict("That turn has no reply to rate.")
    change = update(turns).where(*this, turns.c.rating.is_distinct_from(value))
    if db.execute(change.values(rating=value)).rowcount:
        verdict = None if value is None else "up" if value > 0 else "down"
        _put(db, account, turn_id, "thumb", verdict, now)


def react(
    db: Connection, account: Account, reply_id: str, verdict: str, message_id: str, now: datetime
) -> None:
    """A reply that was imported has no turn, and teaches nothing."""
    if turn_id := db.scalar(select(turns.c.id).filter_by(account_id=account.id, reply_id=reply_id)):
        _put(db, account, turn_id, "reaction", verdict, now, message_id)


def reset(db: Connection, account: Account) -> None:
    """The turns go on showing their ratings."""
    db.execute(delete(feedback).filter_by(account_id=account.id))


def current(db: Connection, account: Account) -> Weights:
    latest = (
        select(feedback.c.turn_id, feedback.c.source, feedback.c.verdict)
        .filter_by(account_id=account.id)
        .order_by(feedback.c.at.desc(), feedback.c.turn_id)
        .limit(LATEST)
        .subquery()
    )
    rows = db.execute(
        select(latest, turns.c.trace["manner"])
        .join(turns, turns.c.id == latest.c.turn_id)
        .order_by(turns.c.at, turns.c.id)
    )
    given, manners = defaultdict[str, dict[str, str]](dict), {}
    for turn_id, source, verdict, manner in rows:
        if manner:  # what code says has none
            given[turn_id][source], manners[turn_id] = verdict, manner
    return weights.learned(
        Lesson(verdict, **manners[turn_id])
        for turn_id, by_source in given.items()
        for verdict in weights.verdicts(by_source)
    )


def worth(
    db: Connection, account: Account, refs: Collection[str] | None = None
) -> dict[str, float]:
    """What ratings add to the score of these memories, or of all. Most have no entry."""
    used = (
        select(turn_memories.c.ref, feedback.c.turn_id, feedback.c.source, feedback.c.verdict)
        .join_from(feedback, turn_memories, feedback.c.turn_id == turn_memories.c.turn_id)
        .where(feedback.c.account_id == account.id)
    )
    if refs is not None:
        used = used.where(turn_memories.c.ref.in_(refs))
    given = defaultdict[str, dict[str, dict[str, str]]](dict)
    for ref, turn_id, source, verdict in db.execute(used):
        given[ref].setdefault(turn_id, {})[source] = verdict
    return {
        ref: share
        for ref, by_turn in given.items()
        if (share := weights.worth(v for one in by_turn.values() for v in weights.verdicts(one)))
    }


def _put(
    db: Connection,
    account: Account,
    turn_id: str,
    source: str,
    verdict: str | None,
    now: datetime,
    message_id: str | None = None,
) -> None:
    key = {"account_id": account.id, "turn_id": turn_id, "source": source}
    db.execute(delete(feedback).filter_by(**key))
    if verdict:
        db.execute(insert(feedback).values(**key, verdict=verdict, message_id=message_id, at=now))
