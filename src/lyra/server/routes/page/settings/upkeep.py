"""How each part is doing, and the background work that failed, for the settings page."""

import asyncio
from typing import Any

from fastapi import APIRouter

from lyra.server.access import Lyra, Who
from lyra.settings import Role

router = APIRouter(prefix="/api/ui/settings/health", include_in_schema=False)


@router.get("")
def health(lyra: Lyra, account: Who) -> dict[str, Any]:
    backup = lyra.nightly.standing()
    return {
        "store": lyra.store.engine.description,
        "model": lyra.gateway.status(Role.SPEAK),
        "embedder": lyra.embedder.status(),
        "backup": backup and {"state": backup.state, "detail": backup.in_words()},
        "pending": lyra.jobs.counts()["pending"],
        "troubles": lyra.jobs.troubles(account.id),
        "notes": [*filter(None, [lyra.watch.problem]), *lyra.settings.notes],
    }


@router.post("/retry", status_code=204)
async def retry(lyra: Lyra, account: Who) -> None:
    """Failed work, and a built-in model that could not be fetched or started."""
    if lyra.embedded:
        lyra.embedded.start()
    await asyncio.to_thread(lyra.jobs.retry, account.id)
