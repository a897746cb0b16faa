"""The official SDK's client, for tests that are not async."""

import json
from contextlib import asynccontextmanager, contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.access import bearer
from tests.support.environment import environment
from tests.support.servers import LYRA


class Tools:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def listed(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def call(self, tool, /, **arguments):
        return self._portal.call(self._client.call_tool, tool, arguments)

    def __call__(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def refusal(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert result.is_error, result.content
        return result.content[0].text


@contextmanager
def _connected(opening):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(opening) as client:
        yield Tools(portal, client)


def over_http(server, secret=None, *, path="/mcp", mode="auto", headers=None):
    @asynccontextmanager
    async def opening():
        sent = (bearer(secret) if secret else {}) | (headers or {})
        async with httpx2.AsyncClient(headers=sent, timeout=300, trust_env=False) as http:
            transport = streamable_http_client(server.url + path, http_client=http)
            async with Client(transport, mode=mode) as client:
                yield client

    return _connected(opening())


def over_stdio(*args, env=None, mode="auto"):
    command = StdioServerParameters(
        command=LYRA[0], args=[*LYRA[1:], "mcp", *args], env=environment(env or {})
    )
    return _connected(Client(command, mode=mode))
