"""Uvicorn, set up for Lyra."""

import asyncio
import logging
import os
import signal
import socket
import threading

import uvicorn

from lyra.app import App
from lyra.server import create_app
from lyra.server.live import cut_short

log = logging.getLogger(__name__)
DRAIN_SECONDS = 10  # for replies under way
STOP_SECONDS = 25  # for everything


class Server(uvicorn.Server):
    def __init__(self, lyra: App, *, exposed: bool) -> None:
        super().__init__(
            uvicorn.Config(
                create_app(lyra, exposed=exposed),
                log_config=None,
                access_log=False,
                server_header=False,
                proxy_headers=False,
                ws="none",
                timeout_graceful_shutdown=DRAIN_SECONDS + 5,
                timeout_keep_alive=75,  # so that clients and proxies close first
            )
        )
        self._lyra = lyra

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        # Uvicorn raises the signal again at its end, which by default would kill the process.
        signal.signal(signal.SIGTERM, lambda *_: setattr(self, "should_exit", True))
        super().run(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._lyra.events.close()  # or a page that waits for a nudge would use up the drain
        asyncio.get_running_loop().call_later(DRAIN_SECONDS, cut_short)
        deadline = threading.Timer(STOP_SECONDS, _leave)
        deadline.daemon = True
        deadline.start()
        await super().shutdown(sockets)


def _leave() -> None:
    """A thread cannot be cancelled. Its work is safe to kill, as all work is."""
    log.warning("Some work did not end in time. It goes on at the next start.")
    os._exit(0)
