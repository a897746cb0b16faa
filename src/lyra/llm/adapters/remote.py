"""A model server as a `Backend`: finds out what it is, and puts its failures into words."""

from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing, contextmanager
from dataclasses import replace

from lyra.llm.adapters.adapter import Adapter, Model
from lyra.llm.adapters.address import Address
from lyra.llm.adapters.anthropic import Anthropic
from lyra.llm.adapters.failures import Rejection, unsupported
from lyra.llm.adapters.http import Http
from lyra.llm.adapters.llamacpp import LlamaCpp
from lyra.llm.adapters.ollama import Ollama
from lyra.llm.adapters.openai import OpenAI
from lyra.llm.adapters.shaping import calls_as_text
from lyra.llm.adapters.values import MALFORMED, dig, well_formed
from lyra.llm.protocol import (
    SMALL_PARAMETERS,
    BackendError,
    ContextOverflow,
    Event,
    Finish,
    Limits,
    Prompt,
    Refused,
    Status,
    Text,
    Unsupported,
)
from lyra.settings import BackendSettings

LOCAL_CONTEXT = 4096
CLOUD_CONTEXT = 32_768
EMBED_BATCH = 128
MAX_LISTED = 1000
_ADAPTERS: dict[str, type[Adapter]] = {
    "openai": OpenAI,
    "llamacpp": LlamaCpp,
    "ollama": Ollama,
    "anthropic": Anthropic,
}
_SIGNS = (
    ("llamacpp", "/props", "default_generation_settings"),
    ("ollama", "/api/version", "version"),
)


class RemoteBackend:
    def __init__(self, settings: BackendSettings) -> None:
        self.name, self.local = settings.name, settings.local
        self._settings = settings
        self._address = Address.parse(settings.url)
        self._http = Http(settings, self._address)
        self._adapter: Adapter | None = None
        self._known: tuple[Adapter, Model] | None = None
        self._ceiling: int | None = None  # the context, as an overflow gave it
        self._shown = settings.model or settings.name

    @property
    def provider(self) -> str | None:
        """None until the server has been recognised."""
        return next((n for n, kind in _ADAPTERS.items() if type(self._adapter) is kind), None)

    def status(self) -> Status:
        """Whether the server is up is for the gateway to track."""
        return Status("ok", self._shown)

    async def limits(self) -> Limits:
        with self._explained():
            _, model = await self._meet()
        usual = LOCAL_CONTEXT if self.local else CLOUD_CONTEXT
        stated = None if model.capped else self._settings.context
        context = stated or model.context or self._ceiling or usual
        small = self._settings.small
        return Limits(
            min(context, self._ceiling or context),
            0 < model.parameters < SMALL_PARAMETERS if small is None else small,
            self.local,
            model.thinks,
        )

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Event, None]:
        with self._explained():
            adapter, model = await self._meet()
            half = ""  # of a surrogate pair
            async with aclosing(adapter.stream(self._fit(prompt, model), model)) as events:
                async for event in events:
                    if isinstance(event, Text):
                        words = half + event.text
                        half = words[-1] if "\ud800" <= words[-1:] <= "\udbff" else ""
                        if words := well_formed(words.removesuffix(half)):
                            yield Text(words)
                        continue
                    yield event
                    if isinstance(event, Finish):
                        return
            raise BackendError(f"{self.name} ended its stream early.")

    async def embed(self, model: str | None, texts: Sequence[str]) -> list[list[float]]:
        found: list[list[float]] = []
        with self._explained(chat=False):
            for start in range(0, len(texts), EMBED_BATCH):
                adapter, batch = await self._detect(), texts[start : start + EMBED_BATCH]
                found += await adapter.embed(model or self._settings.model, batch)
        return found

    async def models(self) -> list[str]:
        """The names that the server lists."""
        with self._explained(chat=False):
            names = await (await self._detect()).models()
        return sorted({well_formed(name) for name in names if name})[:MAX_LISTED]

    async def close(self) -> None:
        await self._http.close()

    def _fit(self, prompt: Prompt, model: Model) -> Prompt:
        """Refuse what the server would drop without a word."""
        if not model.vision and any(message.images for message in prompt.messages):
            raise unsupported(self.name, "images")
        if model.tools:
            return prompt
        if prompt.tools and prompt.tool_choice != "none":
            raise unsupported(self.name, "tools")
        return replace(prompt, tools=(), messages=tuple(calls_as_text(prompt.messages)))

    async def _meet(self) -> tuple[Adapter, Model]:
        if self._known:
            return self._known
        adapter = await self._detect()
        model = await adapter.describe()
        self._shown = well_formed(model.name) or self._shown
        self.local = self._settings.local and not model.forwarded
        if adapter is self._adapter:
            self._known = adapter, model
        return adapter, model

    async def _detect(self) -> Adapter:
        if self._adapter:
            return self._adapter
        provider, sure = self._settings.provider or self._address.provider, True
        if provider is None and self.local:
            provider, sure = await self._probe()
        adapter = _ADAPTERS[provider or "openai"](self._settings, self._address, self._http)
        if sure:
            self._adapter = adapter
        return adapter

    async def _probe(self) -> tuple[str | None, bool]:
        """The provider, and whether the answer will hold: a server that is starting gives 503."""
        sure = True
        for provider, route, sign in _SIGNS:
            try:
                reply = await self._http.fetch(self._address.root + route)
            except Rejection as rejection:
                sure &= rejection.status not in (429, 502, 503, 504)
            except MALFORMED:
                continue
            else:
                # Other servers have an /api/version too, but only Ollama lists models like this.
                if dig(reply, sign) and (provider != "ollama" or await self._lists_tags()):
                    return provider, True
        return None, sure

    async def _lists_tags(self) -> bool:
        tags = await self._http.ask(f"{self._address.root}/api/tags")
        return isinstance(tags, dict) and "models" in tags

    @contextmanager
    def _explained(self, *, chat: bool = True) -> Iterator[None]:
        try:
            yield
            return
        except Rejection as rejection:
            error = rejection.explain(self.name)
        except BackendError as raised:
            error = raised
        except MALFORMED:
            error = BackendError(
                f"{self.name} sent something that is not a model's reply: "
                f"check LLM_{self.name}_URL and LLM_{self.name}_PROVIDER."
            )
        if chat and isinstance(error, ContextOverflow):
            self._ceiling = error.context or self._ceiling
        elif chat and isinstance(self._adapter, LlamaCpp) and _may_restart(error):
            self._known = self._ceiling = None
        raise error from None


def _may_restart(error: BackendError) -> bool:
    """Whether the server may come back with another model: it fell, or was found to be blind."""
    blind = isinstance(error, Unsupported) and error.feature == "images"
    return blind or not isinstance(error, Refused)
