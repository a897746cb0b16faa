"""What Lyra has brought up by herself."""

import re
from collections.abc import Collection
from dataclasses import asdict, dataclass, fields
from datetime import datetime, time
from typing import Protocol

from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, update

from lyra.agenda.reminders.book import IS_LOCAL
from lyra.errors import NotFound
from lyra.store.accounts import Account
from lyra.store.forgettable import Found, Target
from lyra.store.schema import inbox, reminders
from lyra.store.work.events import announce, inbox_topic


@dataclass(frozen=True)
class Item:
    id: str
    reminder_id: str | None  # None for a briefing
    text: str
    at: datetime
    asked: bool
    told: bool = False
    read: bool = False
    local_only: bool = False
    due: datetime | None = None  # the occurrence that it is about
    answered: bool = False  # with Done or Snooze


class Outbox(Protocol):
    """Takes items further, to the channels that the user has set."""

    def has_channels(self, db: Connection, account: Account) -> bool: ...

    def queue(self, db: Connection, account: Account, item: Item) -> None: ...


_LOCAL = inbox.c.local_only | exists().where(reminders.c.id == inbox.c.reminder_id, IS_LOCAL)
_COLUMNS = [_LOCAL if f.name == "local_only" else inbox.c[f.name] for f in fields(Item)]


def add(db: Connection, account: Account, item: Item) -> None:
    db.execute(insert(inbox).values(**asdict(item), account_id=account.id))
    announce(db, inbox_topic(account.id))


def where(
    db: Connection, account: Account, *conditions: ColumnElement[bool], limit: int | None = None
) -> list[Item]:
    """Newest first."""
    found = select(*_COLUMNS).where(inbox.c.account_id == account.id, *conditions)
    newest = found.order_by(inbox.c.at.desc(), inbox.c.id.desc()).limit(limit)
    return [Item(*row) for row in db.execute(newest)]


def find(db: Connection, account: Account, item_id: str) -> Item | None:
    return next(iter(where(db, account, inbox.c.id == item_id)), None)


def get(db: Connection, account: Account, item_id: str) -> Item:
    if found := find(db, account, item_id):
        return found
    raise NotFound("Nothing in the inbox has that id.")


def has_later(db: Connection, item: Item) -> bool:
    """Its reminder has been brought up again since."""
    later = exists().where(inbox.c.reminder_id == item.reminder_id, inbox.c.at > item.at)
    return bool(item.reminder_id and db.scalar(select(later)))


def mark(db: Connection, account: Account, ids: Collection[str], **values: bool) -> int:
    """Set `read` or `told`. Gives how many there were."""
    these = update(inbox).where(inbox.c.account_id == account.id, inbox.c.id.in_(ids))
    announce(db, inbox_topic(account.id))
    return db.execute(these.values(values)).rowcount


def need_no_telling(db: Connection, reminder_id: str) -> None:
    """The user has just spoken of it themselves."""
    db.execute(update(inbox).filter_by(reminder_id=reminder_id).values(told=True))


def unasked_today(db: Connection, account: Account, now: datetime) -> int:
    midnight = datetime.combine(now.date(), time(), now.tzinfo)
    today = select(func.count()).where(inbox.c.account_id == account.id, inbox.c.at >= midnight)
    return db.scalar(today.where(~inbox.c.asked)) or 0


def briefings_listing(
    db: Connection, account: Account, going: Collection[str], target: Target
) -> list[Found]:
    """Those that repeat one of these texts, and that the target's words do not find anyway."""
    lines = {" ".join(text.split()) for text in going} - {""}
    return [
        Found("nudge", item.id, item.text)
        for item in (where(db, account, inbox.c.reminder_id.is_(None)) if lines else ())
        if any(_lists(item.text, line) for line in lines)
        and not (item.id in target.ids or target.holds(item.text))
    ]


def _lists(briefing: str, line: str) -> bool:
    return line in briefing and bool(re.search(rf"(?<!\w){re.escape(line)}(?!\w)", briefing))


def remove(db: Connection, account: Account, found: Collection[Found]) -> None:
    for thing in found:
        if thing.kind == "nudge":
            db.execute(delete(inbox).filter_by(account_id=account.id, id=thing.id))
