"""The switch, the daily cap and the log. None of them holds the user's words."""

from dataclasses import asdict, dataclass
from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from lyra.store import preferences
from lyra.store.accounts import Account
from lyra.store.schema import dream_log, thoughts

KEPT = 500  # lines
_CHOICES, _CALLS = "dream", "dream calls"


@dataclass(frozen=True)
class Choices:
    enabled: bool = True
    daily_calls: int = 8


class Line(NamedTuple):
    at: datetime
    step: str
    text: str
    thought_id: str | None
    topic: str | None


def choices(db: Connection, account: Account) -> Choices:
    return Choices(**preferences.get(db, account, _CHOICES) or {})


def choose(db: Connection, account: Account, new: Choices) -> None:
    preferences.put(db, account, _CHOICES, asdict(new))


def calls(db: Connection, account: Account, today: date) -> int:
    return int((preferences.get(db, account, _CALLS) or {}).get(today.isoformat(), 0))


def count_call(db: Connection, account: Account, today: date) -> None:
    preferences.put(db, account, _CALLS, {today.isoformat(): calls(db, account, today) + 1})


def note(
    db: Connection, account: Account, at: datetime, step: str, text: str, about: str | None = None
) -> None:
    line = {"at": at, "step": step, "text": text, "thought_id": about}
    db.execute(insert(dream_log).values(account_id=account.id, **line))
    mine = select(dream_log.c.id).filter_by(account_id=account.id)
    if last := db.scalar(mine.order_by(dream_log.c.id.desc()).offset(KEPT).limit(1)):
        db.execute(delete(dream_log).filter_by(account_id=account.id).where(dream_log.c.id <= last))


def lines(db: Connection, account: Account, limit: int) -> list[Line]:
    """The latest first."""
    log = dream_log.c
    found = select(log.at, log.step, log.text, log.thought_id, thoughts.c.topic)
    found = found.outerjoin_from(dream_log, thoughts).where(log.account_id == account.id)
    return [Line(*row) for row in db.execute(found.order_by(log.id.desc()).limit(limit))]
