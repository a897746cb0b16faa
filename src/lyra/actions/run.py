"""What an action's handler is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol, TypeVar, cast

from sqlalchemy import Connection

from lyra.agenda.saying import Saying, Sourced
from lyra.agenda.source import Source
from lyra.clock import Clock
from lyra.errors import InvalidInput
from lyra.hearing import Heard
from lyra.language.claims import Embed
from lyra.memory.marks import silenced
from lyra.settings import Settings
from lyra.store import Store, receipts
from lyra.store.accounts import Account
from lyra.store.receipts import Receipt

if TYPE_CHECKING:
    from lyra.actions.definition import Call

T = TypeVar("T")
UNCHANGED = "Nothing was changed."
# direct: the user's own hand, by REST, the page or a command. talk: an interpreter's reading of
# a message. tool: the mind, while it drafts a reply. mcp: somebody else's model.
Door = Literal["direct", "talk", "tool", "mcp"]


class Private(Protocol):
    @property
    def local_only(self) -> bool: ...


class Refusal(InvalidInput):
    """An error whose words come from these things."""

    def __init__(self, text: str, *things: Private) -> None:
        super().__init__(text)
        self.local_only = any(thing.local_only for thing in things)


@dataclass(frozen=True)
class Caller:
    account: Account
    now: datetime  # in the user's zone; with a message, when that was said
    door: Door = "direct"
    message: Heard | None = None
    sees_local: bool = True  # what it is told stays on the user's machines
    local_only: bool = False  # so is what it makes
    project_id: str | None = None  # all that its token reaches
    language: str = "en"  # for dates in receipts


@dataclass(frozen=True)
class Question:
    """The one way in which she asks. The next message may answer it."""

    said: Saying
    yes: Sequence["Call[Any]"] = ()  # carried out on a plain yes
    no: str = UNCHANGED  # her answer to a plain no
    lapsed: str = ""  # said if the next message is neither
    unkept: bool = False  # it quotes what is to be forgotten, so the journal must not hold it
    about: Mapping[str, Any] = field(default_factory=dict)  # for rules that read other answers


@dataclass(frozen=True)
class Result(Generic[T]):
    value: T
    said: Saying = field(default_factory=lambda: Saying(""))  # for the user
    receipt: Receipt | None = None
    data: Mapping[str, Any] = field(default_factory=dict)  # for a model or an MCP client


@dataclass
class Services:
    """What handlers work with. `app/` adds each feature's own parts, which are found by type."""

    store: Store
    clock: Clock
    settings: Callable[[], Settings]
    embed: Callable[[], Embed | None]
    voice_warning: Callable[[Account, Sequence[str]], str]  # empty unless one has seen these
    parts: dict[type, object] = field(default_factory=dict)

    def add(self, *parts: object) -> None:
        self.parts |= {type(part): part for part in parts}


@dataclass
class Run:
    """One caller inside one transaction. Interpreters get one that only reads."""

    caller: Caller
    services: Services
    connection: Connection | None
    remarks: list[Saying] = field(default_factory=list)  # for the user, and not for a model
    questions: list[Question] = field(default_factory=list)

    @property
    def db(self) -> Connection:
        assert self.connection is not None, "a standalone action has no transaction"
        return self.connection

    @property
    def account(self) -> Account:
        return self.caller.account

    @property
    def now(self) -> datetime:
        return self.caller.now

    @property
    def door(self) -> Door:
        return self.caller.door

    @property
    def heard(self) -> Heard:
        assert self.caller.message, "this needs a message"
        return self.caller.message

    @property
    def message_id(self) -> str | None:
        return self.caller.message.message_id if self.caller.message else None

    @property
    def by(self) -> Source:
        return Source(self.db, self.account, self.message_id, self.now)

    @cached_property
    def muted(self) -> set[str | None]:
        return silenced(self.db, self.account)

    def use(self, part: type[T]) -> T:
        return cast(T, self.services.parts[part])

    def shows(self, thing: Private) -> bool:
        return self.caller.sees_local or not thing.local_only

    def lists(self, thing: Sourced) -> bool:
        """Whether it may be brought up unasked."""
        return self.shows(thing) and thing.message_id not in self.muted

    def reaches(self, project_id: str | None) -> bool:
        return self.caller.project_id in (None, project_id)

    def receipt(self, kind: str, text: str, ref: str, **undo: Any) -> Receipt:
        return receipts.issue(
            self.db,
            self.account,
            kind,
            text,
            ref=ref,
            undo=undo,
            message_id=self.message_id,
            at=self.services.clock(),
        )

    def receipts(self, message_id: str | None = None) -> list[Receipt]:
        """Those of that message, or of this one."""
        its = message_id or self.message_id
        return receipts.of_message(self.db, self.account, its) if its else []

    def changed_since(self, ref: str) -> bool:
        """Whether this message has changed that thing already, or something later has."""
        return receipts.any_since(self.db, self.account, ref, self.heard.message_id, self.now)

    def lately_changed(self, messages: int) -> list[set[str]]:
        """The ids of what this message changed, and each of so many before it. Latest first."""
        theirs = [said.id for said in self.heard.earlier if said.role == "user"][-messages:]
        given = (self.receipts(id_) for id_ in (self.heard.message_id, *reversed(theirs)))
        return [{receipt.ref for receipt in its if not receipt.undone} for its in given]
