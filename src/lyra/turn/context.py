"""What the parts of a turn read and write."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from lyra.llm.gateway import Gateway
from lyra.llm.protocol import Finish, Limits, Prompt, Sampling, Text
from lyra.memory.journal import Entry
from lyra.memory.recall import Memory, Recall
from lyra.settings import Settings
from lyra.store.accounts import Account
from lyra.turn.trace import Trace


@dataclass(frozen=True)
class Said:
    """A message as a client gave it."""

    role: str
    content: str
    name: str | None = None


@dataclass(frozen=True)
class TurnRequest:
    message: str
    session_id: str | None = None
    tz: str | None = None
    earlier: Sequence[Said] = ()  # the history that the client re-sent
    instructions: str = ""  # the client's system prompt
    sampling: Sampling = field(default_factory=Sampling)


@dataclass(frozen=True)
class Started:
    """The user's message is stored."""

    session_id: str
    turn_id: str


@dataclass(frozen=True)
class Quoting:
    """The memories that the reply draws on."""

    memories: Sequence[Memory]


Progress = Started | Quoting | Text
Emit = Callable[[Progress], None]


@dataclass(frozen=True)
class Composed:
    prompt: Prompt
    used: Sequence[Memory]


@dataclass(frozen=True)
class Services:
    settings: Settings
    recall: Recall
    gateway: Gateway


@dataclass
class TurnContext:
    id: str
    account: Account
    request: TurnRequest
    now: datetime  # in the user's zone
    message: Entry
    history: Sequence[Entry]
    services: Services
    emit: Emit
    trace: Trace = field(default_factory=Trace)
    # recall
    recalled: Sequence[Memory] | None = None  # None: memory was not searched
    # compose
    compose_for: Callable[[Limits], Composed] | None = None
    # speak
    prompt: Prompt | None = None
    used: Sequence[Memory] = ()
    reply: str = ""
    finish: Finish | None = None  # None: the model did not reach the end
    notice: str | None = None  # said in place of a reply, and not stored as her words

    @property
    def cut(self) -> bool:
        return bool(self.reply) and self.finish is None

    @property
    def failure(self) -> str | None:
        """Why the reply is a notice, or broke off."""
        if self.notice or self.cut:
            return next(step.degraded for step in self.trace.steps if step.part == "speak")
        return None
