"""Giving freed memory back. glibc keeps a heap for each thread, and each at its highest mark."""

import asyncio
import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_ARENA_MAX = -8  # M_ARENA_MAX
HEAPS = 2
TRIM_SECONDS = 10


@contextmanager
def kept_small() -> Iterator[None]:
    """Enter it before any thread starts. Other allocators give memory back by themselves."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL("libc.so.6")
    libc.mallopt(_ARENA_MAX, HEAPS)
    trimming = asyncio.create_task(_trim(libc))
    try:
        yield
    finally:
        trimming.cancel()


async def _trim(libc: ctypes.CDLL) -> None:
    while True:
        await asyncio.sleep(TRIM_SECONDS)
        await asyncio.to_thread(libc.malloc_trim, 0)
