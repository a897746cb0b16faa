"""What every request gets: an id, a log line, safe headers, and no traceback."""

import logging
import re
import secrets
import time

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lyra.logs import request_id
from lyra.server.failures import error_response

log = logging.getLogger("lyra.http")
_POLLED = ("/health", "/_health", "/api/ui/status", "/api/ui/nudges", "/ui/")
_HEADERS = {
    # Nothing from outside: a remote image in a reply would carry memories away in its address.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; font-src 'self'; manifest-src 'self'; worker-src 'self'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


class Envelope:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        given = Headers(scope=scope).get("x-request-id", "")
        this = given if re.fullmatch(r"[\w.:-]{1,128}", given, re.ASCII) else secrets.token_hex(8)
        request_id.set(this)
        path, started, status = scope["path"], time.perf_counter(), 0

        async def stamped(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                caching = "no-cache" if path.startswith("/ui/") else "no-store"
                extra = {"X-Request-ID": this, "Cache-Control": caching}
                if path == "/ui/worker.js":  # it stands in for `/` while Lyra is out of reach
                    extra["Service-Worker-Allowed"] = "/"
                MutableHeaders(scope=message).update(_HEADERS | extra)
            await send(message)

        try:
            await self._app(scope, receive, stamped)
        except Exception:
            log.exception("The request failed")
            if not status:
                detail = f"Something went wrong inside Lyra. Her log has it under [{this}]."
                await error_response(path, 500, detail)(scope, receive, stamped)
        finally:
            # The route's pattern, since a path or query may hold the user's words.
            route = getattr(scope.get("route"), "path", None) or "(no route)"
            level = logging.DEBUG if path.startswith(_POLLED) and status < 400 else logging.INFO
            millis = (time.perf_counter() - started) * 1000
            log.log(level, "%s %s %s %.0f ms", scope["method"], route, status, millis)
