"""HTTP to one model server, with bounds on what it may send back."""

import base64
import json
import ssl
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import Any

import anyio
import httpx2

from lyra.llm.adapters.address import Address
from lyra.llm.adapters.failures import Rejection
from lyra.llm.protocol import BackendError, Refused, Silent
from lyra.settings import BackendSettings

CONNECT_SECONDS = 5.0
PROBE_SECONDS = 8.0  # longer than connecting may take, so that the two can be told apart
EMBED_SECONDS = 120.0
MAX_ERROR_BYTES = 64 * 2**10
MAX_LINE_BYTES = 4 * 2**20
MAX_BODY_BYTES = 64 * 2**20
DONE: dict[str, Any] = {}  # stands for `data: [DONE]`; compare with `is`


class SlowAnswer(Silent):
    """The server took the connection, but did not answer in time."""


class Http:
    def __init__(self, settings: BackendSettings, address: Address) -> None:
        self._settings, self._address = settings, address
        self._client: httpx2.AsyncClient | None = None
        self.headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
        if address.login:
            login = base64.b64encode(":".join(address.login).encode()).decode()
            self.headers["Authorization"] = f"Basic {login}"
        if key := settings.api_key:
            if address.login or (settings.provider or address.provider) == "anthropic":
                self.headers["X-API-Key"] = key
            else:
                self.headers["Authorization"] = f"Bearer {key}"

    async def fetch(self, path: str, body: object = None, seconds: float | None = None) -> Any:
        """GET, or POST if there is a body."""
        seconds = seconds or PROBE_SECONDS
        with anyio.move_on_after(seconds):
            async with self._open(path, body) as response:
                raw = await _read(response, MAX_BODY_BYTES)
            return json.loads(raw)
        raise SlowAnswer(f"{self._settings.name} did not answer within {seconds:g} seconds.")

    async def ask(self, path: str, body: object = None) -> Any:
        """For a route that the server need not have: None if it gives no JSON."""
        try:
            return await self.fetch(path, body)
        except (Rejection, ValueError, RecursionError):
            return None

    async def events(self, path: str, body: object) -> AsyncGenerator[dict[str, Any], None]:
        """The objects of a reply, be it server-sent events, JSON lines or one JSON document."""
        async with self._open(path, body) as response, aclosing(_lines(response)) as lines:
            async for line in lines:
                field, _, data = line.partition(b":")
                if field in (b"data", b"error"):
                    if data.strip() == b"[DONE]":
                        yield DONE
                    elif field == b"error":  # llama.cpp of 2025
                        raise Rejection(None, json.loads(data))
                    elif data.strip():
                        yield _event(data)
                elif line.startswith(b"{"):
                    try:
                        event = _event(line)
                    except json.JSONDecodeError:
                        event = _event(await _rest(line, lines))
                    yield event
                elif field not in (b"", b"event", b"id", b"retry"):
                    raise ValueError("not a stream")

    async def close(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.aclose()

    @asynccontextmanager
    async def _open(self, path: str, body: object) -> AsyncIterator[httpx2.Response]:
        name, url = self._settings.name, self._address.url(path)
        method, content = ("GET", None) if body is None else ("POST", self._encode(body))
        where = f"{name} is unreachable at {self._address.origin}"
        mend = f"check that it is running, and LLM_{name}_URL"
        try:
            client = self._client = self._client or self._new_client()
            async with client.stream(method, url, content=content, headers=self.headers) as reply:
                if reply.status_code != 200:
                    raw = await _read(reply, MAX_ERROR_BYTES)
                    raise Rejection(reply.status_code, _loosely(raw), reply.headers)
                yield reply
        except httpx2.ConnectTimeout:
            raise Silent(f"{where} (no connection in {CONNECT_SECONDS:g} s): {mend}.") from None
        except (httpx2.ConnectError, httpx2.ProxyError, httpx2.InvalidURL) as error:
            if "certificate" in str(error).lower():
                mend = "its certificate is not trusted. Name its authority in SSL_CERT_FILE"
            raise BackendError(f"{where}: {mend}.") from None
        except (httpx2.HTTPError, OSError) as error:
            raise BackendError(f"{name} broke the connection ({type(error).__name__}).") from None

    def _encode(self, body: object) -> bytes:
        try:
            return json.dumps(body, ensure_ascii=False, allow_nan=False).encode(errors="replace")
        except (ValueError, RecursionError):
            raise Refused(f"The request for {self._settings.name} is not valid JSON.") from None

    def _new_client(self) -> httpx2.AsyncClient:
        local, tls = self._settings.local, self._address.origin.startswith("https")
        keep = not local and self._settings.provider != "llamacpp"
        try:
            return httpx2.AsyncClient(
                # Loading certificates is slow, and plain HTTP needs none.
                verify=httpx2.create_ssl_context()
                if tls
                else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
                timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
                # llama.cpp drops some streams on a reused connection.
                limits=httpx2.Limits(max_keepalive_connections=8 if keep else 0),
                follow_redirects=False,
                # A proxy from the environment must not see what is meant for a local server.
                trust_env=not local,
            )
        except (OSError, ValueError, ImportError, httpx2.InvalidURL):
            raise BackendError(
                f"Cannot set up a connection to {self._settings.name}: "
                "check SSL_CERT_FILE and the proxy variables."
            ) from None


def _event(data: bytes | bytearray) -> dict[str, Any]:
    event = json.loads(data.decode(errors="replace"))
    if not isinstance(event, dict):
        raise TypeError("not an object")
    if event.get("error"):
        raise Rejection(None, event)
    return event


def _loosely(raw: bytes) -> Any:
    try:
        return json.loads(raw)
    except (ValueError, RecursionError):
        return raw.decode(errors="replace")


async def _read(response: httpx2.Response, limit: int) -> bytes:
    """At most `limit` bytes. JSON that is cut there will not parse."""
    raw = bytearray()
    async for piece in response.aiter_bytes():
        raw += piece
        if len(raw) >= limit:
            break
    return bytes(raw[:limit])


async def _rest(first: bytes, lines: AsyncIterator[bytes]) -> bytearray:
    whole = bytearray(first)
    async for line in lines:
        whole += line
        if len(whole) > MAX_LINE_BYTES:
            raise ValueError("too long")
    return whole


async def _lines(response: httpx2.Response) -> AsyncGenerator[bytes, None]:
    """Split as bytes: text would also split at U+2028, which JSON may hold unescaped."""
    held, size = bytearray(), 0
    async for piece in response.aiter_bytes():
        held += piece
        size += len(piece)
        if len(held) > MAX_LINE_BYTES or size > MAX_BODY_BYTES:
            raise ValueError("too long")
        if b"\n" in piece:
            *lines, held = held.split(b"\n")
            for line in lines:
                yield bytes(line).strip()
    yield bytes(held).strip()
