"""What the four wire formats have in common."""

import re
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Sequence
from dataclasses import asdict, dataclass

from lyra.llm.adapters.address import Address
from lyra.llm.adapters.failures import unsupported
from lyra.llm.adapters.http import Http
from lyra.llm.adapters.shaping import Systems
from lyra.llm.adapters.values import dig, objects, text
from lyra.llm.protocol import Event, Prompt, Sampling
from lyra.settings import BackendSettings

_THINKER = re.compile(r"(?<![a-z\d])(r1|qwq|thinking)(?![a-z\d])", re.IGNORECASE)


@dataclass
class Model:
    """What is known of the model behind a server. Where nothing is, we hope for the best."""

    name: str = ""
    context: int = 0
    capped: bool = False  # `context` is what the server is told to use, so no setting lifts it
    forwarded: bool = False  # the server passes prompts on to a cloud
    parameters: int = 0
    thinks: bool = False
    systems: Systems = Systems.ANYWHERE
    tools: bool = True
    vision: bool = True


def named_as_thinker(name: str) -> bool:
    return _THINKER.search(name) is not None


def chosen(sampling: Sampling) -> dict[str, object]:
    return {name: value for name, value in asdict(sampling).items() if value not in (None, ())}


class Adapter(ABC):
    """May raise `Rejection` and `MALFORMED`, which `RemoteBackend` puts into words."""

    def __init__(self, settings: BackendSettings, address: Address, http: Http) -> None:
        self.settings, self.address, self.http = settings, address, http

    @abstractmethod
    async def describe(self) -> Model: ...

    @abstractmethod
    def stream(self, prompt: Prompt, model: Model) -> AsyncGenerator[Event, None]:
        """Ends with `Finish` only if the server said that it had finished."""

    async def models(self) -> list[str]:
        listed = await self.http.fetch(f"{self.address.api}/models")
        return [text(entry.get("id")) for entry in objects(dig(listed, "data"))]

    async def embed(self, model: str | None, texts: Sequence[str]) -> list[list[float]]:
        raise unsupported(self.settings.name, "embeddings")
