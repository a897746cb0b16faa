"""A live message as features read it, and what they have to say about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection

from lyra.store.accounts import Account


class Earlier(NamedTuple):
    id: str
    role: str
    text: str
    local_only: bool = False
    position: int = 0


@dataclass(frozen=True)
class Heard:
    """A message of the user's, just stored. A regeneration makes the same one heard again."""

    account: Account
    session_id: str
    message_id: str
    text: str
    at: datetime  # when it was said, in the user's zone
    earlier: Sequence[Earlier]  # the messages just before it
    local_only: bool
    answered: bool = False  # it took place elsewhere, so nothing can be said back
    off_the_record: bool = False
    mode: str | None = None  # asked for off the record, where it is not stored with the session

    @property
    def previous(self) -> Earlier | None:
        """The user's message before this one."""
        return next((said for said in reversed(self.earlier) if said.role == "user"), None)


@dataclass(frozen=True)
class Outcome:
    """What code has to say about a message. What it changed is in the receipts."""

    reply: str | None = None  # the whole reply, made by code
    kept: bool = True  # whether that reply joins the journal
    aside: str | None = None  # added to her reply, word for word
    local_only: bool = False  # the words come from something that is
    private: bool = False  # the message itself is, so the whole turn must stay local
    background: str | None = None  # for the prompt: what is known on the matter at hand
    caution: str | None = None  # a sign of tilt, in words; said only if tilt is watched
    favoured: Sequence[str] = ()  # ids of the things that recall should lean towards
    sources: Sequence[str] = ()  # the ids of the messages and notes that they come from
    asks: bool = False  # the aside is a question about this message
    refused: str | None = None  # for the prompt: why something was not done
    given: Callable[[Connection], object] | None = None  # called once the aside has been shown


class Musing(NamedTuple):
    """Something that she thought while idle, as a turn is given it."""

    id: str
    kind: str  # narrative or thread
    text: str
    edited: bool  # the user wrote it
    local_only: bool
    sources: tuple[str, ...]  # the ids of messages
