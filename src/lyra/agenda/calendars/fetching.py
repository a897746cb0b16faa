"""Fetching a calendar. Its address is a secret, so no message or log line may hold it."""

import asyncio
import logging
import ssl
from contextvars import ContextVar
from urllib.parse import urlsplit

import httpx2

from lyra.agenda.calendars.reading import MAX_BYTES, TOO_LARGE
from lyra.errors import InvalidInput

SECONDS = 30
MOST_REDIRECTS = 5
MAX_URL = 2000
_fetching = ContextVar("fetching a calendar", default=False)


def checked(url: str) -> str:
    scheme, _, rest = url.strip().partition("://")
    scheme = {"webcal": "https", "webcals": "https"}.get(scheme.lower(), scheme.lower())
    url = f"{scheme}://{rest}"
    try:
        usable = urlsplit(url).port != 0 and httpx2.URL(url).host
    except (ValueError, httpx2.InvalidURL):
        usable = ""
    if scheme not in ("http", "https") or not usable or len(url) > MAX_URL:
        raise InvalidInput(
            "A calendar's address starts with https://, http:// or webcal://, names a host, "
            f"and has up to {MAX_URL:,} characters."
        )
    return url


def host(url: str) -> str:
    return urlsplit(url).hostname or ""


async def fetch(url: str, seconds: float = SECONDS) -> bytes:
    logging.getLogger("httpx2").addFilter(_not_ours)  # it logs each address
    mark = _fetching.set(True)
    try:
        client = await asyncio.to_thread(_client, url)
        async with asyncio.timeout(seconds), client:
            return await _follow(client, url)
    except TimeoutError:
        cause = f"it took over {seconds:g} seconds"
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        cause = _cause(error)
    except InvalidInput as error:
        cause = str(error)
    finally:
        _fetching.reset(mark)
    raise InvalidInput(f"The calendar at {host(url)} cannot be fetched: {cause}.")


def _not_ours(_: logging.LogRecord) -> bool:
    return not _fetching.get()


def _client(url: str) -> httpx2.AsyncClient:
    # Uncompressed, so that the limit on size holds before anything is unpacked.
    headers = {"Accept": "text/calendar, */*", "Accept-Encoding": "identity", "User-Agent": "Lyra"}
    here = host(url) in ("localhost", "127.0.0.1", "::1")
    return httpx2.AsyncClient(headers=headers, timeout=None, trust_env=not here)


async def _follow(client: httpx2.AsyncClient, url: str) -> bytes:
    request = client.build_request("GET", url)
    for _ in range(MOST_REDIRECTS + 1):
        response = await client.send(request, stream=True)
        try:
            if not (following := response.next_request):
                return await _body(response)
        finally:
            await response.aclose()
        if following.url.scheme not in ("https", request.url.scheme):
            raise InvalidInput("it redirects to an address that is not https")
        request = following
    raise InvalidInput(f"it redirects more than {MOST_REDIRECTS} times")


async def _body(response: httpx2.Response) -> bytes:
    if (status := response.status_code) != 200:
        hint = "; copy its secret ICS address again" if status in (401, 403, 404, 410) else ""
        raise InvalidInput(f"the server answered {status}{hint}")
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > MAX_BYTES:
            raise InvalidInput(TOO_LARGE.replace("The calendar", "it").rstrip("."))
    return bytes(body)


def _cause(error: BaseException) -> str:
    inner: BaseException | None = error
    while inner:
        if isinstance(inner, ssl.SSLError):
            return "no trusted TLS connection could be made"
        inner = inner.__cause__ or inner.__context__
    if isinstance(error, httpx2.ConnectError):
        return "no connection could be made"
    return f"its answer was broken ({type(error).__name__})"
