"""Uvicorn, set up for Lyra."""

import socket

import uvicorn

from lyra.app import App
from lyra.server import create_app

DRAIN_SECONDS = 10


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
                timeout_graceful_shutdown=DRAIN_SECONDS,
                timeout_keep_alive=75,  # so that clients and proxies close first
            )
        )
        self._lyra = lyra

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._lyra.events.close()  # or a page that waits for a nudge would use up the drain
        await super().shutdown(sockets)
