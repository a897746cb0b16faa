"""Blocking calls that a cancellation must not leave half seen."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


async def to_the_end(call: Callable[..., T], *arguments: object) -> T:
    """A stop waits for it. Otherwise a lease or a lock would stay with someone who has gone."""
    calling = asyncio.ensure_future(asyncio.to_thread(call, *arguments))
    try:
        return await asyncio.shield(calling)
    except asyncio.CancelledError:
        await asyncio.gather(calling, return_exceptions=True)
        raise
