"""Trying a backend, by a real request that holds nothing personal."""

import asyncio
import time
from contextlib import aclosing
from dataclasses import dataclass

from lyra.llm.protocol import (
    Backend,
    BackendError,
    Event,
    Finish,
    Limits,
    Message,
    Prompt,
    Sampling,
    Silent,
    Text,
)

DEADLINE_SECONDS = 120.0  # a server may have to load its model first
PROBE = "Say hello."
_PROMPT = Prompt((Message("user", PROBE),), Sampling(max_tokens=16))


@dataclass(frozen=True)
class Probed:
    model: str
    limits: Limits
    seconds: float  # to the first token


async def probe(backend: Backend, seconds: float | None = None) -> Probed:
    seconds = seconds or DEADLINE_SECONDS
    try:
        async with asyncio.timeout(seconds):
            limits = await backend.limits()
            started = time.monotonic()
            async with aclosing(backend.stream(_PROMPT)) as events:
                waits = [time.monotonic() - started async for event in events if _is_a_token(event)]
    except TimeoutError:
        raise Silent(f"{backend.name} gave no whole answer in {seconds:g} s") from None
    if not waits:
        raise BackendError(f"{backend.name} sent an empty reply")
    return Probed(backend.status().model, limits, waits[0])


def _is_a_token(event: Event) -> bool:
    if isinstance(event, Finish):
        return event.reason == "length"  # the few that were allowed went on hidden thinking
    return not isinstance(event, Text) or bool(event.text.strip())
