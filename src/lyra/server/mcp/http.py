"""MCP over streamable HTTP."""

from fastapi import Response
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from lyra.server.mcp.protocol import Client, server_for


class Exchange(Response):
    """One request, answered by a server of its own: nothing is kept, so any worker will do."""

    def __init__(self, client: Client) -> None:
        super().__init__()
        self._server = server_for(lambda: client)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The SDK's own check of Host and Origin stays off: `identify` has seen to both.
        manager = StreamableHTTPSessionManager(self._server, json_response=True, stateless=True)
        async with manager.run():
            await manager.handle_request(scope, receive, send)
