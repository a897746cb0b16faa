"""How a package listens to live talk. `app.py` hands its listener to the turn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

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


@dataclass(frozen=True)
class Outcome:
    """What a listener has to say. What it changed, it reports by issuing receipts."""

    reply: str | None = None  # the whole reply, made by code; no later listener hears the message
    kept: bool = True  # whether that reply joins the journal
    aside: str | None = None  # added to her reply, word for word
    local_only: bool = False  # the words come from something that is


# Blocking. It opens its own transactions.
Listener = Callable[[Heard], Outcome | None]
