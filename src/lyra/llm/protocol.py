"""What every backend takes and gives. Wire formats end inside the adapters."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from lyra.errors import LyraError

SMALL_PARAMETERS = 2_900_000_000  # a model with fewer is `small`


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Mapping[str, Any]  # a JSON schema


@dataclass(frozen=True)
class ToolCall:
    """Always whole: adapters join the fragments, and make up an id where there is none."""

    id: str
    name: str
    arguments: str  # JSON, as the model wrote it


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    images: tuple[str, ...] = ()  # data: or http(s): URLs. Lyra never fetches one
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str | None = None
    local_only: bool = False  # the gateway keeps it from every cloud


@dataclass(frozen=True)
class Sampling:
    """None leaves the choice to the backend. Adapters drop what theirs would refuse."""

    max_tokens: int | None = None
    temperature: float | None = None
    top_p: float | None = None
    stop: tuple[str, ...] = ()
    top_k: int | None = None
    min_p: float | None = None
    seed: int | None = None
    presence_penalty: float | None = None
    frequency_penalty: float | None = None


@dataclass(frozen=True)
class Prompt:
    """System messages may stand anywhere, and roles need not alternate: adapters see to both."""

    messages: tuple[Message, ...]
    sampling: Sampling = field(default_factory=Sampling)
    tools: tuple[Tool, ...] = ()
    tool_choice: str | None = None  # auto, none, required, or the name of a tool
    schema: Mapping[str, Any] | None = None  # the reply should be JSON of this schema


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Working:
    """A sign of life with nothing to show: hidden reasoning, or part of a tool call."""


@dataclass(frozen=True)
class Retract:
    """All text so far has turned out to be thinking."""


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int = 0  # cached ones included
    completion_tokens: int = 0
    cached_tokens: int = 0


@dataclass(frozen=True)
class Finish:
    """The last event of a stream that ended properly."""

    reason: Literal["stop", "length", "tool_calls", "content_filter"] = "stop"
    usage: Usage | None = None


Event = Text | Working | ToolCall | Finish


@dataclass(frozen=True)
class Limits:
    """What a prompt must be shaped to."""

    context: int  # tokens, prompt and reply together
    small: bool = False  # trusted with nothing but phrasing
    local: bool = True
    thinks: bool = False  # its text may start inside thinking, with no opening tag
    tools: bool = True  # false once it is known to take no tool calls
    trained: bool = False  # small, but trained on the mouth's prompts
    private: bool = False  # it has learnt from what is local only, so its words are too


@dataclass(frozen=True)
class Status:
    """How a model is doing, for health checks and the page."""

    state: Literal["ok", "loading", "unavailable"]
    model: str = ""
    detail: str = ""  # a sentence for the user: what is happening, or what went wrong
    advice: str = ""  # how to get another or a better model
    starter: bool = False  # the small built-in model
    done_bytes: int = 0
    total_bytes: int = 0  # 0 unless a download is running


class BackendError(LyraError):
    """A backend gave no usable answer. The message holds no key and no user text."""

    def __init__(self, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after  # seconds; set only where trying again can help


class Silent(BackendError):
    """A deadline passed. Finding that out again would cost the same wait."""


class Refused(BackendError):
    """The backend is well, but will not take this request."""


class Unsupported(Refused):
    def __init__(self, message: str, feature: Literal["tools", "images", "embeddings"]) -> None:
        super().__init__(message)
        self.feature = feature


class ContextOverflow(Refused):
    """The prompt was too long. The figures are the server's, where it gave them."""

    def __init__(
        self, message: str, *, context: int | None = None, prompt_tokens: int | None = None
    ) -> None:
        super().__init__(message)
        self.context = context
        self.prompt_tokens = prompt_tokens


class Backend(Protocol):
    """Failures are `BackendError`, whatever the vendor."""

    @property
    def name(self) -> str: ...

    @property
    def local(self) -> bool: ...

    def status(self) -> Status:
        """What is known now, without any waiting or network call."""

    async def limits(self) -> Limits: ...

    def stream(self, prompt: Prompt) -> AsyncGenerator[Event, None]:
        """Closing the generator stops the model."""

    async def embed(self, model: str | None, texts: Sequence[str]) -> list[list[float]]:
        """One vector a text, in order. None means the backend's own model."""

    async def close(self) -> None: ...
