"""Tests each part of an installation, and says how to mend what fails."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from lyra.agenda.delivery import channels, sending
from lyra.doctor import models, neo4j, storage
from lyra.doctor.finding import Finding
from lyra.errors import LyraError
from lyra.settings import EMBEDDED, Role, Settings
from lyra.settings.summary import role_lines

__all__ = ["Finding", "examine"]

log = logging.getLogger(__name__)


def examine(settings: Settings) -> Iterator[Finding]:
    """Findings as they are made. One failure does not keep the other checks from running."""
    yield from (Finding("ok", "settings", line) for line in role_lines(settings))
    yield from (Finding("note", "settings", note) for note in settings.notes)
    if not settings.roles[Role.SPEAK]:
        mend = "Set LLM_PRIMARY_URL or SPEAK_LLM, or unset LYRA_EMBEDDED_MODEL."
        yield Finding("failed", "model", "No language model is set up to speak.", mend)
    yield from _guarded("folder", lambda: storage.folder(settings.home))
    yield from _guarded("store", lambda: storage.database(settings))
    if graph := settings.neo4j:
        yield from _guarded("neo4j", lambda: [asyncio.run(neo4j.server(graph))])
    yield from _guarded("channels", lambda: _channels(settings))
    yield from _guarded("embedder", lambda: [asyncio.run(models.embedder(settings))])
    working = {name for chain in settings.roles.values() for name in chain}
    for name in settings.backends:
        if name in working or name != settings.embed_backend:
            yield from _guarded(name, partial(_backend, settings, name))
    if EMBEDDED in working:
        yield from _guarded(EMBEDDED, lambda: [asyncio.run(models.embedded(settings))])


def _channels(settings: Settings) -> Iterator[Finding]:
    if settings.notify:
        channels.check_setting(settings.notify)
        shown = ", ".join(map(sending.hidden, settings.notify))
        yield Finding("ok", "channels", f"{shown}: well formed; nothing was sent")


def _backend(settings: Settings, name: str) -> Iterator[Finding]:
    speaks = settings.roles[Role.SPEAK][:1] == (name,)
    yield asyncio.run(models.server(settings.backends[name], speaks=speaks))


def _guarded(subject: str, check: Callable[[], Iterable[Finding]]) -> Iterator[Finding]:
    try:
        yield from check()
    except (LyraError, OSError) as error:
        yield Finding("failed", subject, str(error))
    except Exception as error:
        log.exception("The check of %s broke", subject)
        yield Finding("failed", subject, f"The check itself broke ({type(error).__name__}).")
