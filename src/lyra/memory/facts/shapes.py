"""Facts, and the statements that they are made of."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple, Self

from lyra.language.claims import Claim
from lyra.store.accounts import Account

MAX_FACT_CHARS = 100_000


class Scope(NamedTuple):
    """Facts of different scopes never touch each other. A part that is unset is empty."""

    user_id: str = ""
    agent_id: str = ""
    run_id: str = ""
    speaker: str = ""

    @classmethod
    def of_chat(cls, account: Account, speaker: str | None = None) -> Self:
        return cls(account.name, speaker=speaker or "")


@dataclass(frozen=True)
class Source:
    """Where a claim comes from."""

    made_by: Literal["code", "model", "user", "client", "import"]
    said_at: datetime
    message_id: str | None = None
    role: str | None = None
    actor: str | None = None
    details: Mapping[str, Any] | None = None  # a client's metadata, kept with the fact
    expires: str | None = None
    # For one that has no message to tell these.
    import_id: str | None = None
    digest: bytes | None = None
    local_only: bool = False


@dataclass(frozen=True)
class Fact:
    id: str
    user_id: str
    agent_id: str
    run_id: str
    speaker: str
    text: str
    quote: str
    claim: Claim
    version: int
    message_id: str | None
    said_at: datetime
    true_from: datetime
    true_until: datetime | None  # None while it holds
    strength: int  # how often it was said
    pinned: bool
    critical: bool
    local_only: bool
    details: Mapping[str, Any] | None
    expires: str | None
    created_at: datetime
    updated_at: datetime | None
    unconfirmed: bool = False  # only imports have said it

    @property
    def as_of(self) -> int | None:
        """The year in which an unconfirmed one was last said."""
        return self.said_at.year if self.unconfirmed else None


@dataclass(frozen=True)
class Statement:
    id: int
    version: int
    ends: bool
    text: str
    quote: str
    claim: Claim
    message_id: str | None
    made_by: str
    role: str | None
    actor: str | None
    said_at: datetime
    recorded_at: datetime


@dataclass(frozen=True)
class Version:
    """A stretch of time in which a fact said one thing."""

    said: tuple[Statement, ...]  # oldest first
    true_from: datetime
    true_until: datetime | None
    ended_by: Statement | None = None  # set if nothing took its place


@dataclass(frozen=True)
class Change:
    # "history": an older remark, which left the fact as it was.
    event: Literal["added", "repeated", "updated", "ended", "history"]
    fact: Fact
    statement_id: int
    previous: str | None = None  # its text before an update
