"""Accounts, tokens, and every route of a Lyra in a thread."""

from typing import NamedTuple

import httpx2
from fastapi.routing import iter_route_contexts

from lyra.store import accounts, tokens


def token(api, name="me", kind="token", **limits):
    """A new secret. The account is made if need be."""
    account = accounts.ensure(api.app.store, name, api.app.clock())
    with api.app.store.write() as db:
        return tokens.issue(db, account, kind, api.app.clock(), **limits).secret


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


class Holder:
    """The server as the holder of a token sees it, for the functions in `calls`."""

    def __init__(self, api, secret):
        self.url, self.secret, self.settle = api.url, secret, api.settle
        # It shares the server's connections, which close with it.
        self.client = httpx2.Client(
            base_url=api.url, headers=bearer(secret), timeout=300, transport=api.client._transport
        )


class Route(NamedTuple):
    method: str
    path: str
    query: tuple[str, ...] = ()
    body: tuple[str, ...] | None = None


def routes(api):
    """From the app itself, so that a new route is covered, private or not."""
    for route in iter_route_contexts(api.asgi.routes):
        if not route.methods:
            yield Route("GET", f"{route.path}/{{file}}")
            continue
        asked, body = getattr(route, "dependant", None), getattr(route, "body_field", None)
        query = tuple(each.alias for each in asked.query_params) if asked else ()
        fields = body and tuple(getattr(body.field_info.annotation, "model_fields", ()))
        for method in sorted(route.methods):
            yield Route(method, route.path, query, fields)
