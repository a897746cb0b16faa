"""What every backend takes and gives. Wire formats end inside the adapters."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass, field
from typing import Literal, Protocol

from lyra.errors import LyraError


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Sampling:
    """None leaves the choice to the backend."""

    max_tokens: int | None = None
    temperature: float | None = None
    top_p: float | None = None
    stop: tuple[str, ...] = ()


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Message, ...]
    sampling: Sampling = field(default_factory=Sampling)


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0


@dataclass(frozen=True)
class Finish:
    """The last event of a stream that ended properly."""

    reason: Literal["stop", "length", "content_filter"] = "stop"
    usage: Usage | None = None


Event = Text | Finish


@dataclass(frozen=True)
class Limits:
    """What a prompt must be shaped to."""

    context: int  # tokens, prompt and reply together
    small: bool = False  # trusted with nothing but phrasing
    local: bool = True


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


class ContextOverflow(BackendError):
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

    async def close(self) -> None: ...
