"""A filled Lyra to send generated requests to, which can aim her at nothing outside the test."""

import json
import re
import socket
import warnings
from collections import Counter
from urllib.parse import quote, urlencode

from fastapi.openapi.utils import get_openapi
from fastapi.routing import APIRoute, RouteContext, iter_route_contexts
from sqlalchemy import select

from lyra.store import schema
from tests.support.filled import fill
from tests.support.model_server import Status

ZONES = ["UTC", "Pacific/Kiritimati", "Etc/GMT+12", "Australia/Lord_Howe", "Europe", "Mars", ""]
FILES = ["a.json", "a.jsonl", "a.md", "a.zip", "a.pdf", "a.docx", "a.epub", "a.html", "a"]
# A field with such a name must be pinned, or be known to be no address.
SUSPECT = re.compile(r"url|uri|server|host|address|model|path|file|folder|dir|tz|zone")
NO_ADDRESS = {"path"}  # of a turn: fast or deep
TABLES = {
    **{"turn_id": "turns", "receipt_id": "receipts", "session_id": "sessions", "ids": "messages"},
    **{"import_id": "imports", "memory_id": "facts", "fact_id": "facts", "item_id": "inbox"},
    **{"reminder_id": "reminders", "calendar_id": "calendars", "note_id": "notes"},
    **{"project": "projects", "task_id": "tasks", "part_id": "decisions", "ledger": "ledgers"},
    **{"row_id": "ledger_rows", "message_id": "messages", "token_id": "tokens"},
}


class _Shown(RouteContext):
    include_in_schema = True


def whole_spec(asgi):
    """The OpenAPI spec, with the page's private routes too."""
    routes = [
        _Shown(**vars(route))
        for route in iter_route_contexts(asgi.routes)
        if isinstance(route.original_route, APIRoute)
    ]
    with warnings.catch_warnings(action="ignore"):  # one function serves several methods
        return get_openapi(title="Lyra", version="0", routes=routes)


class Target:
    """`faults` gathers each 500."""

    def __init__(self, api, clock, model, webhook, faults):
        self.api, self.faults, self.accepted = api, faults, Counter()
        api.client.headers.update(fill(api, clock))
        api.client.headers["Origin"] = api.url
        self.spec = whole_spec(api.asgi)
        self._webhook = webhook.url
        # Without it, asking a backend for its models is rightly a 503.
        model.routes["/v1/models"] = Status(200, {"data": [{"id": "scripted"}]})
        self.pins = {"url": model.url, "server": model.url, "model": "scripted"}
        self.pins["image_url"] = {"url": "data:image/png;base64,AAAA"}
        self.rows = self._rows()

    def _rows(self):
        with self.api.app.store.read() as db:

            def first(name, *conditions):
                table = schema.metadata.tables[name]
                return db.scalar(select(table.c.id).where(*conditions).order_by(table.c.id))

            rows = {field: first(table) for field, table in TABLES.items()}
            said = schema.messages.c
            rows["message_id"] = first("messages", said.session_id == "home", said.position == 0)
            rows["row_id"] = first("ledger_rows", schema.ledger_rows.c.ledger_id == rows["ledger"])
        # A token that the requests do not need themselves.
        self.api.client.post("/api/ui/tokens", json={"label": "spare"}).raise_for_status()
        tokens = self.api.client.get("/api/ui/tokens").json()
        rows["token_id"] = next(each["id"] for each in tokens if not each["in_use"])
        channel = self.api.client.post("/api/channels", json={"url": self._webhook}).json()
        return rows | {"session_id": "home", "channel_id": channel["id"], "ids": [rows["ids"]]}

    def send(self, method, route, named, query, body=None):
        """`body` is bytes, or a list that holds the one value to send as JSON."""
        query = self._pinned(route, query)
        if route == "/api/imports" and "name" in query:
            query["name"] = _one_of(FILES, query["name"])
        if isinstance(body, bytes) and route != "/api/imports":
            body = b"?" + body  # never JSON, which would get round the pins
        if isinstance(body, list):
            body = json.dumps(self._pinned(route, body[0]), default=repr)
        steps = {name: quote(_bytes(value), safe="") for name, value in named.items()}
        path = route.format(**{n: step.replace(".", "%2E") for n, step in steps.items()})
        pairs = [
            (_bytes(name), _bytes(each))
            for name, value in query.items()
            for each in (value if isinstance(value, list) else [value])
        ]
        address = f"{path}?{urlencode(pairs)}"[:30_000]
        self.faults.after = f"{method} {address[:300]} {str(body)[:600]}"
        response = self.api.client.request(method, address, content=body)
        self.api.client.cookies.clear()
        if response.is_success:
            self.accepted[method, route] += 1
        elif response.status_code in (500, 503):
            self.faults.add(f"{response.status_code} {method} {route}", response.text)
        return response

    def _pinned(self, route, value):
        if isinstance(value, list):
            return [self._pinned(route, each) for each in value]
        if not isinstance(value, dict):
            return value
        pins = self.pins | ({"url": self._webhook} if route == "/api/channels" else {})
        if route == "/api/ui/settings/embedded":
            pins["model"] = "none"
        zone = value.get("tz")
        pins["tz"] = zone if zone in (None, *ZONES) else _one_of(ZONES[:4], zone)
        return {
            name: pins[name] if name in pins else self._pinned(route, inner)
            for name, inner in value.items()
        }


def _one_of(choices, value):
    return value if value in choices else choices[len(repr(value)) % len(choices)]


def _bytes(value):
    return str(value).encode("utf-8", "surrogatepass")


def keep_to(monkeypatch, ports):
    """Under the pins, a net: any other connection fails. Returns a list of those that did."""
    strays, connect = [], socket.socket.connect

    def guarded(self, address):
        if address[0] != "127.0.0.1" or address[1] not in ports:
            strays.append(address)
            raise ConnectionRefusedError
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", guarded)
    return strays
