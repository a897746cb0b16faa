"""How a package lets its data be forgotten. `app/` hands each `Forgettable` to `Forgetting`."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from sqlalchemy import Connection, Table

from lyra.store.accounts import Account


@dataclass(frozen=True)
class Target:
    """Whatever holds the words, has one of the ids, or was made from one of the messages."""

    holds: Callable[..., bool]  # takes any texts, None or JSON values, and reads them as one
    ids: frozenset[str]
    message_ids: frozenset[str]


class Found(NamedTuple):
    kind: str  # a singular noun, shown to the user
    id: str
    text: str


class Forgettable(Protocol):
    @property
    def tables(self) -> Collection[Table]:
        """Those that it answers for. A test fails on a table that nobody names."""

    def find(self, db: Connection, account: Account, target: Target) -> Sequence[Found]:
        """What would go. It changes nothing."""

    def remove(self, db: Connection, account: Account, found: Sequence[Found]) -> None:
        """Remove what `find` gave, in the same transaction and before the messages go.

        The items, receipts, marks, jobs and kept prompts of those ids are removed for it.
        """
