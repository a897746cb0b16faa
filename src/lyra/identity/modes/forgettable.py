"""Forgetting the modes that a user wrote."""

from collections.abc import Sequence

from sqlalchemy import Connection

from lyra.identity.modes import catalog
from lyra.store.accounts import Account
from lyra.store.forgettable import Found, Target
from lyra.store.schema import modes, session_modes


class ForgettableModes:
    tables = (modes, session_modes)

    def find(self, db: Connection, account: Account, target: Target) -> list[Found]:
        return [
            Found("mode", mode.id, f"{mode.name}: {mode.guidance}")
            for mode in catalog.every(db, account)
            if not mode.built_in
            and (mode.id in target.ids or target.holds(mode.name, mode.guidance))
        ]

    def remove(self, db: Connection, account: Account, found: Sequence[Found]) -> None:
        for thing in found:
            catalog.remove(db, account, catalog.get(db, account, thing.id))
