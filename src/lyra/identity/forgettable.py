"""Forgetting what the user wrote into her character, a line at a time."""

from collections.abc import Sequence

from sqlalchemy import Connection

from lyra.identity import character
from lyra.identity.selves import lock
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.store.forgettable import Found, Target
from lyra.store.schema import character_edits


class ForgettableCharacter:
    tables = (character_edits,)

    def __init__(self, store: Store) -> None:
        self._store = store

    def find(self, db: Connection, account: Account, target: Target) -> list[Found]:
        found = []
        for part, lines in character.get(db, account).edits.items():
            each = [_found(part, line) for line in lines if line.strip()]
            going = [one for one in each if one.id in target.ids or target.holds(one.text)]
            left = " ".join(one.text for one in each if one not in going)
            # In the anchor, the words may run over the end of a line.
            found += each if part == "anchor" and target.holds(left) else going
        return found

    def remove(self, db: Connection, account: Account, found: Sequence[Found]) -> None:
        lock(self._store, db, account)
        for part, lines in character.get(db, account).edits.items():
            left = [line for line in lines if _found(part, line) not in found]
            emptied = part == "anchor" and not "".join(left).strip()
            character.put(db, account, part, None if emptied else left)


def _found(part: str, line: str) -> Found:
    return Found("line of her character", f"self/{part}", line)
