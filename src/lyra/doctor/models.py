"""Checks of language models and the embedder, by real requests that hold nothing personal."""

import asyncio
import time
from contextlib import closing

from lyra.doctor.finding import Finding
from lyra.llm.adapters import connect
from lyra.llm.adapters.adapter import named_as_thinker
from lyra.llm.embedded import EmbeddedBackend, choice
from lyra.llm.embedded.source import Source
from lyra.llm.embedders.minilm import MiniLM
from lyra.llm.embedders.protocol import Passage
from lyra.llm.probe import DEADLINE_SECONDS, PROBE, probe
from lyra.llm.protocol import Backend, BackendError, Silent
from lyra.settings import EMBEDDED, BackendSettings, Settings


async def server(settings: BackendSettings, *, speaks: bool = False) -> Finding:
    backend = connect(settings)
    try:
        facts = await _try(backend, settings.timeout or DEADLINE_SECONDS)
        facts = f"{backend.provider or 'provider unknown'}, {facts}"
        if speaks and ((await backend.limits()).thinks or named_as_thinker(backend.status().model)):
            warning = (
                "Warning: a reasoning model is the mouth, so every reply waits for its thinking."
            )
            mend = "Give SPEAK_LLM a model that does not reason, and use this one as EXECUTIVE_LLM."
            return Finding("note", settings.name, f"{facts}. {warning}", mend)
        return Finding("ok", settings.name, facts)
    except BackendError as error:
        return Finding("failed", settings.name, str(error), _mend(settings, error))
    finally:
        await backend.close()


async def embedded(settings: Settings) -> Finding:
    chosen = settings.embedded_model
    names = (chosen,) if chosen else choice.default_models(choice.this_machine())
    ready = next((name for name in names if Source(name, settings.cache).at_hand()), None)
    if ready is None:
        detail = f"{names[0]} is not tested: Lyra will download it to {settings.cache} at start."
        return Finding("note", EMBEDDED, detail)
    backend = EmbeddedBackend(ready, settings.cache)  # by name, or it might fetch a better one
    try:
        return Finding("ok", EMBEDDED, await _try(backend, DEADLINE_SECONDS))
    except BackendError as error:
        return Finding("failed", EMBEDDED, str(error), choice.CHOOSE_ANOTHER)
    finally:
        await backend.close()


async def embedder(settings: Settings) -> Finding:
    if settings.embed_backend:
        return await _remote_embedder(
            settings.backends[settings.embed_backend], settings.embed_model
        )
    with closing(MiniLM(settings.cache)) as model:
        model.start()
        deadline = time.monotonic() + DEADLINE_SECONDS
        while model.status().state == "loading" and time.monotonic() < deadline:
            await asyncio.sleep(0.02)
        if (status := model.status()).state != "ok":
            mend = "Let this machine reach the Hugging Face hub once, or set EMBED_LLM."
            return Finding("failed", "embedder", status.detail, mend)
        vector = (await model.embed([Passage(PROBE)], live=True))[0].plain
        return Finding("ok", "embedder", f"{model.model}, built in, {len(vector)} dimensions")


async def _remote_embedder(settings: BackendSettings, model: str | None) -> Finding:
    backend = connect(settings)
    mend = (
        f"Check that {settings.name} runs and that EMBED_MODEL is an embedding model there "
        "(llama-server needs --embeddings), or unset EMBED_LLM to use the built-in embedder."
    )
    try:
        async with asyncio.timeout(settings.timeout or DEADLINE_SECONDS):
            (vector,) = await backend.embed(model, [PROBE])
    except (BackendError, TimeoutError) as error:
        return Finding("failed", "embedder", str(error) or "No answer came in time.", mend)
    finally:
        await backend.close()
    where = f"{model or settings.model or 'its own model'} at {settings.name}"
    return Finding("ok", "embedder", f"{where}, {len(vector)} dimensions")


async def _try(backend: Backend, seconds: float) -> str:
    probed = await probe(backend, seconds)
    facts = [
        probed.model,
        f"context {probed.limits.context:,}",
        "local" if backend.local else "cloud",
        "small" if probed.limits.small else "",
        f"first token in {probed.seconds:.2f} s",
    ]
    return ", ".join(filter(None, facts))


def _mend(settings: BackendSettings, error: BackendError) -> str:
    prefix = f"LLM_{settings.name}_"
    if prefix in str(error):  # it says what to change already
        return ""
    if isinstance(error, Silent):
        return f"If the model is only slow, raise {prefix}TIMEOUT. Else see the server's log."
    if error.retry_after is not None:
        return "Try again in a while."
    return f"Check that the server on {settings.host} is well, then {prefix}URL and {prefix}MODEL."
