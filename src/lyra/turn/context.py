"""What the parts of a turn read and write."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from sqlalchemy import Connection

from lyra.hearing import Heard, Musing, Outcome
from lyra.identity.bearing import Bearing
from lyra.identity.modes import Mode
from lyra.language.claims import Embed
from lyra.language.moments import Moment
from lyra.llm.gateway import Gateway
from lyra.llm.gateway.lane import Lane
from lyra.llm.protocol import Limits, Prompt, Retract, Text
from lyra.memory.facts import Fact
from lyra.memory.journal import Entry
from lyra.memory.recall import Memory, Recall
from lyra.memory.summaries import Earlier, Intake, Shown
from lyra.settings import Settings
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.turn.acting import Acting, heard_of
from lyra.turn.answer import Answer
from lyra.turn.noticed import Noticed
from lyra.turn.request import TurnRequest
from lyra.turn.thought import Route, Thought, Trial
from lyra.turn.trace import Trace
from lyra.understand.gate import Gate


@dataclass(frozen=True)
class Started:
    """The user's message is stored."""

    session_id: str
    turn_id: str
    message: Entry
    off_the_record: bool


@dataclass(frozen=True)
class Quoting:
    """The memories that the reply draws on."""

    memories: Sequence[Memory]
    cloud: bool = False  # whether the turn has used one so far


@dataclass(frozen=True)
class Thinking:
    """A slow part has begun."""

    part: str
    doing: str


Progress = Started | Thinking | Quoting | Text | Retract
Emit = Callable[[Progress], None]


@dataclass(frozen=True)
class Composed:
    prompt: Prompt
    used: Sequence[Memory]
    from_local_only: bool  # so the reply is local only too, whatever its session is
    summary: Shown | None = None
    musings: Sequence[Musing] = ()


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    acting: Acting
    recall: Recall
    gateway: Gateway
    intake: Intake
    minilm: Callable[[], Embed | None]
    musings: Callable[[Connection, Account, str, datetime], Sequence[Musing]]
    often_said: Callable[[Connection, Account, datetime], Sequence[Fact]]
    voice: Callable[[Account], tuple[Lane, bool] | None]  # and whether it speaks outside a test


@dataclass
class TurnContext:
    id: str
    account: Account
    request: TurnRequest
    now: datetime  # in the user's zone
    message: Entry
    history: Sequence[Entry]
    local_only: bool
    services: Services
    emit: Emit
    trace: Trace = field(default_factory=Trace)
    stored: int = 0  # how many messages its session had, up to this one
    # perceive
    moment: Moment = field(default_factory=Moment)
    gate: Gate = field(default_factory=Gate)
    # act
    noticed: Noticed = field(default_factory=Noticed)
    # recall
    recalled: Sequence[Memory] | None = None  # None: memory was not searched
    profile: Sequence[Fact] = ()
    musings: Sequence[Musing] = ()
    earlier: Earlier | None = None
    # sense
    bearing: Bearing | None = None
    mode: Mode = field(default_factory=Mode)
    # route
    route: Route = field(default_factory=Route)
    mouths: tuple[str, ...] | None = None  # None: the role's chain
    trial: Trial | None = None
    # reflect, plan, draft, refine
    reflection: Thought | None = None
    wants_plan: bool = False
    plan: Thought | None = None
    first_draft: Thought | None = None
    findings: Thought | None = None  # what its tools gave
    draft: Thought | None = None
    mind_is_private: bool = False  # the tools were called with something local only in view
    changes: set[str] = field(default_factory=set)  # the calls that made or proposed one
    # compose
    compose_for: Callable[[Limits], Composed] | None = None
    # speak
    composed: Composed | None = None  # what the backend that answered was given
    used: Sequence[Memory] = ()
    answer: Answer = field(default_factory=Answer)
    asides_given: Sequence[Outcome] = ()

    @property
    def heard(self) -> Heard:
        off = self.request.off_the_record
        heard = heard_of(self.account, self.message, self.history, local_only=self.local_only)
        return replace(heard, off_the_record=off, mode=self.request.mode if off else None)
