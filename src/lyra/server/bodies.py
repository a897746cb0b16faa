"""Request bodies: bounded, and free of what no database can hold, before any route sees them."""

import asyncio
import json
from typing import Any

from fastapi import HTTPException, Request
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lyra.language.text.clean import clean
from lyra.language.text.json_size import holds_over
from lyra.server.failures import error_response

MAX_BODY_BYTES = 32_000_000
MAX_DEPTH = 64
MAX_VALUES = 1_000_000
MAX_ITEMS = 200_000  # of all lists. Each wrong one costs a kilobyte, as an error of validation
_QUICK_BYTES = 100_000  # a longer body is read in a thread, so that streams flow meanwhile
UPLOAD = ("POST", "/api/imports")  # a file, which its route streams to disk


class CleanBodies:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            if "\0" in scope["path"] or b"%00" in scope["query_string"]:
                raise HTTPException(400, "The address holds a NUL character.")
            if (scope["method"], scope["path"]) == UPLOAD:
                return await self._app(scope, receive, send)
            body = await _read(Request(scope, receive))
            if body:
                quick = len(body) <= _QUICK_BYTES
                body = (
                    _cleaned_json(body) if quick else await asyncio.to_thread(_cleaned_json, body)
                )
                # Every body here is JSON, whatever `curl -d` calls it.
                described = {"content-type": "application/json", "content-length": str(len(body))}
                MutableHeaders(scope=scope).update(described)
        except HTTPException as error:
            response = error_response(scope["path"], error.status_code, error.detail)
            return await response(scope, receive, send)
        except ClientDisconnect:
            return None
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, replay, send)


async def _read(request: Request) -> bytes:
    too_large = HTTPException(413, f"The request body is over {MAX_BODY_BYTES:,} bytes.")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise too_large
    return bytes(body)


def _cleaned_json(body: bytes) -> bytes:
    try:
        text = body.decode(json.detect_encoding(body), "surrogatepass")  # UTF-16 and a BOM too
        if holds_over(text, MAX_VALUES):
            raise HTTPException(413, f"The request body holds over {MAX_VALUES:,} values.")
        value = _Cleaning().of(json.loads(text), MAX_DEPTH)
        return json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except json.JSONDecodeError as error:
        cause = f"{error.msg} at line {error.lineno}, column {error.colno}"
    except UnicodeDecodeError as error:
        cause = f"byte {error.start} is not {error.encoding.upper()}"
    except RecursionError:
        cause = f"it is nested more than {MAX_DEPTH} levels deep"
    except ValueError:
        cause = "it holds a number that is infinite, NaN or too long"
    raise HTTPException(400, f"The request body is not usable JSON: {cause}.")


class _Cleaning:
    def __init__(self) -> None:
        self._items = 0

    def of(self, value: Any, depth: int) -> Any:
        if depth < 0:
            raise RecursionError
        if isinstance(value, str):
            return clean(value)
        if isinstance(value, list):
            self._items += len(value)
            if self._items > MAX_ITEMS:
                raise HTTPException(413, f"The request's lists hold over {MAX_ITEMS:,} items.")
            return [self.of(item, depth - 1) for item in value]
        if isinstance(value, dict):
            return {clean(key): self.of(item, depth - 1) for key, item in value.items()}
        return value
