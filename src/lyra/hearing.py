"""How a package listens to live talk. `app/` hands its listener to the turn."""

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
    mode: str | None = None  # asked for off the record, where it is not stored with the session

    @property
    def previous(self) -> Earlier | None:
        """The user's message before this one."""
        return next((said for said in reversed(self.earlier) if said.role == "user"), None)


@dataclass(frozen=True)
class Outcome:
    """What a listener has to say. What it changed, it reports by issuing receipts."""

    reply: str | None = None  # the whole reply, made by code; no later listener hears the message
    kept: bool = True  # whether that reply joins the journal
    tells: bool = False  # beside the command, the message has words that may hold a fact
    aside: str | None = None  # added to her reply, word for word
    local_only: bool = False  # the words come from something that is
    private: bool = False  # the message itself is, so the whole turn must stay local
    background: str | None = None  # for the prompt: what is known on the matter at hand
    caution: str | None = None  # a sign of tilt, in words; said only if tilt is watched
    favoured: Sequence[str] = ()  # ids of the things that recall should lean towards
    sources: Sequence[str] = ()  # the ids of the messages and notes that they come from
    review: Callable[[str], str | None] | None = None  # of a model's reply; gives a correction
    given: Callable[[Connection], object] | None = None  # called once the aside has been shown


class Musing(NamedTuple):
    """Something that she thought while idle, as a turn is given it."""

    id: str
    kind: str  # narrative or thread
    text: str
    edited: bool  # the user wrote it
    local_only: bool
    sources: tuple[str, ...]  # the ids of messages


# Blocking. It opens its own transactions.
Listener = Callable[[Heard], Outcome | None]
