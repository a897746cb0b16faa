"""Which mode a session is in, and whether the account wants tilt watched."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection, insert, select, update

from lyra.identity.modes import catalog
from lyra.identity.modes.shapes import TALK, Mode, built_in
from lyra.store import preferences
from lyra.store.accounts import Account
from lyra.store.schema import session_modes

_WATCH = "watch_tilt"


def current(db: Connection, account: Account, session_id: str, asked: str | None = None) -> Mode:
    """`asked` is for talk off the record, whose choice is stored nowhere."""
    stored = select(session_modes.c.mode).filter_by(account_id=account.id, session_id=session_id)
    mode = catalog.find(db, account, asked or db.scalar(stored) or TALK) or built_in()[TALK]
    return replace(mode, watch_tilt=watches_tilt(db, account))


def switch(db: Connection, account: Account, session_id: str, mode: Mode) -> None:
    its = {"account_id": account.id, "session_id": session_id}
    if not db.execute(update(session_modes).filter_by(**its).values(mode=mode.id)).rowcount:
        db.execute(insert(session_modes).values(**its, mode=mode.id))


def watches_tilt(db: Connection, account: Account) -> bool:
    return preferences.get(db, account, _WATCH) is not False


def watch_tilt(db: Connection, account: Account, *, on: bool) -> None:
    preferences.put(db, account, _WATCH, on)


def cautioned_at(db: Connection, account: Account, session_id: str) -> datetime | None:
    last = select(session_modes.c.cautioned_at)
    at: datetime | None = db.scalar(last.filter_by(account_id=account.id, session_id=session_id))
    return at


def note_caution(db: Connection, account: Account, session_id: str, at: datetime) -> None:
    its = update(session_modes).filter_by(account_id=account.id, session_id=session_id)
    db.execute(its.values(cautioned_at=at))
