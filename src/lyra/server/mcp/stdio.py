"""MCP on standard input and output."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from mcp.server.stdio import stdio_server

from lyra.agenda.presence import is_running
from lyra.app import App
from lyra.errors import InvalidInput, StoreError
from lyra.server.access.grant import Grant
from lyra.server.mcp.protocol import Client, server_for
from lyra.store import accounts, tokens
from lyra.store.index.items import INDEX_JOB
from lyra.store.work.worker import Worker

LOOK_SECONDS = 2


def clients(
    lyra: App, name: str | None, secret: str | None, *, local: bool
) -> Callable[[], Client]:
    """Whoever can run this can read the data folder, so a token only narrows what a client gets."""

    def grant() -> Grant:
        if secret is None:
            return Grant(accounts.named(lyra.store, name) if name else lyra.owner)
        with lyra.store.read() as db:
            token = tokens.find(db, secret.strip(), lyra.clock())
            if not token or token.kind != "token":
                raise InvalidInput("LYRA_TOKEN is wrong, or was revoked. See: lyra user list")
            return Grant.of(db, token)

    if name and secret is not None:
        raise InvalidInput("Give --user or LYRA_TOKEN, not both: a token has its own account.")
    grant()
    return lambda: Client(lyra, grant(), local)


async def serve(lyra: App, who: Callable[[], Client]) -> None:
    """Until the input ends.

    Lyra's other jobs are left to her server: a client starts this without the user's environment,
    so it may know neither their models nor their notification channels.
    """
    server = server_for(who)
    async with stdio_server() as (heard, said):  # stray output now goes to standard error
        lyra.embedder.start()
        indexing = asyncio.create_task(_index_while_alone(lyra))
        try:
            await server.run(heard, said, server.create_initialization_options())
        finally:
            indexing.cancel()
            await asyncio.gather(indexing, return_exceptions=True)
            await lyra.gateway.close()
            lyra.embedder.close()
            lyra.minilm.close()


async def _index_while_alone(lyra: App) -> None:
    worker = Worker(lyra.jobs, {INDEX_JOB: lyra.indexer.run})
    while True:
        await asyncio.sleep(LOOK_SECONDS)
        with suppress(StoreError):  # the next call of a tool reports it
            while not is_running(lyra.settings.home) and await worker.run_one():
                pass
