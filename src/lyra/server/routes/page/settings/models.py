"""Backends, roles and the built-in model, for the settings page. No secret is ever sent back."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from lyra.app import App
from lyra.errors import NotFound
from lyra.llm.adapters import connect
from lyra.llm.adapters.remote import RemoteBackend
from lyra.llm.embedded import choice
from lyra.llm.embedded.source import Source
from lyra.llm.probe import Probed, probe
from lyra.server.access import Lyra
from lyra.server.shapes import Name
from lyra.settings import EMBEDDED, BackendSettings, Role, Settings
from lyra.settings.editing import EMBEDDED_MODEL, Draft, Editor, edit, shown_url

router = APIRouter(prefix="/api/ui/settings", include_in_schema=False)
Long = Annotated[str, Field(max_length=4000)]
_TYPED = ("provider", "context", "timeout", "local", "small")


class Change(BaseModel):
    consent: bool = False  # to a cloud getting text that it did not get before


class Typed(Change):
    name: Name
    new: bool
    url: Long
    api_key: Long | None = None
    model: Long = ""
    provider: Name = ""
    context: Name = ""
    timeout: Name = ""
    local: Name = ""
    small: Name = ""

    def put(self, editor: Editor) -> BackendSettings:
        return editor.put_backend(Draft(**self.model_dump(exclude={"consent"})))


class Assignment(Change):
    roles: list[Role] = Field(max_length=len(Role))
    chain: list[Name] = Field(max_length=10)


class BuiltIn(Change):
    model: Long


class Outcome(BaseModel):
    saved: bool
    clouds: dict[str, list[Role]]  # if not saved: the roles that each host would gain


@router.get("")
async def read(lyra: Lyra) -> dict[str, Any]:
    await lyra.reconfigure()
    return await asyncio.to_thread(_shown, lyra)


@router.put("/backends")
async def put_backend(body: Typed, lyra: Lyra) -> Outcome:
    return await _apply(lyra, body, body.put)


@router.post("/backends/{name}/remove")
async def remove_backend(name: str, body: Change, lyra: Lyra) -> Outcome:
    return await _apply(lyra, body, lambda editor: editor.remove_backend(name))


@router.put("/roles")
async def assign(body: Assignment, lyra: Lyra) -> Outcome:
    return await _apply(lyra, body, lambda editor: editor.assign(body.roles, body.chain))


@router.put("/embedded")
async def choose_embedded(body: BuiltIn, lyra: Lyra) -> Outcome:
    return await _apply(lyra, body, lambda editor: editor.choose_embedded(body.model))


@router.post("/models")
async def list_models(body: Typed, lyra: Lyra) -> dict[str, list[str]]:
    async with _connected(await _drafted(lyra, body)) as backend:
        return {"models": await backend.models()}


@router.post("/test")
async def test_draft(body: Typed, lyra: Lyra) -> Probed:
    return await _test(await _drafted(lyra, body))


@router.post("/backends/{name}/test")
async def test_backend(name: str, lyra: Lyra) -> Probed:
    if name not in lyra.settings.backends:
        raise NotFound(f"There is no backend called {name}.")
    return await _test(lyra.settings.backends[name])


async def _apply(lyra: App, body: Change, change: Callable[[Editor], object]) -> Outcome:
    clouds = await asyncio.to_thread(edit, lyra.settings, change, consent=body.consent)
    await lyra.reconfigure()
    return Outcome(saved=not clouds, clouds=clouds)


async def _drafted(lyra: App, body: Typed) -> BackendSettings:
    """Under the same rules as a save."""
    return await asyncio.to_thread(lambda: body.put(Editor(lyra.settings)))


async def _test(settings: BackendSettings) -> Probed:
    async with _connected(settings) as backend:
        return await probe(backend, settings.timeout)


@asynccontextmanager
async def _connected(settings: BackendSettings) -> AsyncIterator[RemoteBackend]:
    backend = connect(settings)
    try:
        yield backend
    finally:
        await backend.close()


def _shown(lyra: App) -> dict[str, Any]:
    services = lyra.turns.services  # settings and a gateway that belong together
    settings, gateway, editor = services.settings, services.gateway, Editor(services.settings)
    declared = editor.declared()
    backends = [
        {
            "name": name,
            "url": shown_url(backend.url),
            "host": backend.host,
            "model": backend.model or "",
            "has_key": bool(backend.api_key),
            "has_login": shown_url(backend.url) != backend.url,
            "cloud": not gateway.backends[name].local,
            "embeds": name == settings.embed_backend,
            "locked": editor.lock_on(name),
            "status": gateway.status_of(name),
            "typed": {what: declared.text(name, what.upper()) or "" for what in _TYPED},
        }
        for name, backend in settings.backends.items()
    ]
    roles = {
        role: {"chain": chain, "chosen": declared.listed_in(role), "locked": editor.locked(role)}
        for role, chain in settings.roles.items()
    }
    embedded = _embedded(settings) | {
        "locked": editor.locked(EMBEDDED_MODEL),
        "status": gateway.status_of(EMBEDDED) if EMBEDDED in gateway.backends else None,
    }
    return {
        "backends": backends,
        "roles": roles,
        "embedded": embedded,
        "file": str(settings.origin.file),
        "problem": lyra.watch.problem,
    }


def _embedded(settings: Settings) -> dict[str, Any]:
    offers = [
        {
            "model": model,
            "bytes": size,
            "unconverted_bytes": choice.UNCONVERTED_BYTES.get(model),
            "at_hand": Source(model, settings.cache).at_hand(),
        }
        for model, size in choice.DOWNLOAD_BYTES.items()
    ]
    suited = choice.default_models(choice.this_machine())[0]
    return {"model": settings.embedded_model or "", "suited": suited, "offers": offers}
