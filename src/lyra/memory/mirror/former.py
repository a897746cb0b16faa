"""Marks that this Lyra used to have.

A restore or an import can give the owner another secret, and so another mark. Nodes that bear the
old one would stay in Neo4j for good, beyond the reach of forgetting.
"""

from collections.abc import Collection

from sqlalchemy import Connection

from lyra.memory.mirror import picture
from lyra.store import accounts, preferences
from lyra.store.accounts import Account

STATE = "neo4j"  # the preference that each run of the mirror writes
_FORMER = "neo4j former marks"


def marks(db: Connection, owner: Account) -> set[str]:
    return set(preferences.get(db, owner, _FORMER) or ()) - {picture.mark(owner)}


def in_use(db: Connection) -> set[str]:
    """All that her nodes may bear."""
    if (owner := accounts.owner(db)) and preferences.get(db, owner, STATE):
        return marks(db, owner) | {picture.mark(owner)}
    return marks(db, owner) if owner else set()


def keep(db: Connection, before: Collection[str]) -> None:
    """`before` is what `in_use` gave before the data was replaced."""
    if (owner := accounts.owner(db)) and (old := set(before) - {picture.mark(owner)}):
        preferences.put(db, owner, _FORMER, sorted(old | marks(db, owner)))


def clear(db: Connection, owner: Account) -> None:
    if marks(db, owner):
        preferences.put(db, owner, _FORMER, [])
