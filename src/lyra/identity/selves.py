"""Each account's Self, as it is stored. Blocking."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from sqlalchemy import Connection

from lyra.identity import character, history, mood
from lyra.identity.mood import Levels
from lyra.store import Store, preferences
from lyra.store.accounts import Account

_STATE = "mood"


def lock(store: Store, db: Connection, account: Account) -> None:
    store.engine.lock(db, f"self {account.id}")


def levels(db: Connection, account: Account, now: datetime) -> Levels:
    """Settling is worked out on reading, so it needs no job and goes on while Lyra is off."""
    if state := preferences.get(db, account, _STATE):
        return mood.settled(state["levels"], now - datetime.fromisoformat(state["at"]))
    return mood.AT_REST


def feel(store: Store, account: Account, pushes: Levels, now: datetime) -> Levels:
    with store.write() as db:
        lock(store, db, account)
        moved = mood.moved(levels(db, account, now), pushes)
        preferences.put(db, account, _STATE, {"levels": moved, "at": now.isoformat()})
        history.note(db, account, moved, now)
    return moved


def edit(store: Store, account: Account, parts: Mapping[str, str | Sequence[str] | None]) -> None:
    """All of them or none. `None` brings back a part as it came."""
    with store.write() as db:
        lock(store, db, account)
        for part, new in parts.items():
            character.put(db, account, part, None if new is None else character.checked(part, new))


def reset(store: Store, account: Account) -> None:
    with store.write() as db:
        lock(store, db, account)
        for part in character.PARTS:
            character.put(db, account, part, None)
        _put_at_rest(db, account)


def calm(store: Store, account: Account) -> None:
    """Puts mood and drives at rest, and clears their history."""
    with store.write() as db:
        lock(store, db, account)
        _put_at_rest(db, account)


def _put_at_rest(db: Connection, account: Account) -> None:
    preferences.put(db, account, _STATE, {})
    history.clear(db, account)
