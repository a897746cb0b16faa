"""Giving freed memory back. glibc keeps a heap for each thread, and each at its highest mark."""

import asyncio
import ctypes
import platform

_ARENA_MAX = -8  # M_ARENA_MAX
HEAPS = 2
TRIM_SECONDS = 10


async def keep_small() -> None:
    """Runs until cancelled. Other allocators give memory back by themselves."""
    if platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL("libc.so.6")
    libc.mallopt(_ARENA_MAX, HEAPS)
    while True:
        await asyncio.sleep(TRIM_SECONDS)
        await asyncio.to_thread(libc.malloc_trim, 0)
