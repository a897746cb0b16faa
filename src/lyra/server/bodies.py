"""Request bodies: bounded, and free of what no database can hold, before any route sees them."""

import json
from typing import Any

from fastapi import HTTPException, Request
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lyra.language.text.clean import clean
from lyra.server.failures import error_response

MAX_BODY_BYTES = 32_000_000
MAX_DEPTH = 64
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
                body = _cleaned_json(body)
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
        value = _cleaned(json.loads(body), MAX_DEPTH)  # finds UTF-16 and a BOM by itself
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


def _cleaned(value: Any, depth: int) -> Any:
    if depth < 0:
        raise RecursionError
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, list):
        return [_cleaned(item, depth - 1) for item in value]
    if isinstance(value, dict):
        return {clean(key): _cleaned(item, depth - 1) for key, item in value.items()}
    return value
