"""Nothing of one account reaches another, and a removed account leaves nothing."""

import itertools
import re
import socket
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
from sqlalchemy import select

from lyra.dream import diary
from lyra.server.access.local import is_loopback
from lyra.store import accounts, schema
from tests.support import mem0
from tests.support.access import Holder, bearer, routes, token
from tests.support.calls import get, post, say, send, user
from tests.support.filled import calendar, stock
from tests.support.imports import upload
from tests.support.mcp_client import over_http
from tests.support.programs import wait_until
from tests.support.remains import holds, in_files, in_tables, remains, rows
from tests.support.servers import run_lyra
from tests.support.webhook import Webhook

WORD, HERS = "Zanzibar", "Tartu"
QUESTION = "Where do I live, and what about the ferry, Ida and the Greenhouse?"


@pytest.fixture
def hook():
    with Webhook() as hook:
        yield hook


@pytest.fixture
def api(make_api, database_url):
    api = make_api({"LYRA_DATABASE_URL": database_url, "DEBUG_PROMPT": "true"})
    api.client.headers.update(bearer(token(api)))
    return api


@pytest.fixture
def ana(api):
    holder = Holder(api, token(api, "ana"))
    with api.app.store.write() as db:
        diary.choose(db, accounts.named(api.app.store, "ana"), diary.Choices(enabled=False))
    return holder


@pytest.fixture
def fill(model, hook, clock):
    """Stocks an account, and puts the word in more places. The clock stays, so nothing changes."""

    def fill(who, word):
        model.default = f"{word} sounds warm."
        channel = post(who, "/api/channels", url=f"{hook.url}/{word}")["id"]
        ids = stock(who, word, clock())
        say(who, f"I live in {word}", session_id="home")
        say(who, f"The greenhouse frame comes from {word}", session_id="work")
        who.settle()
        ids["turn_id"] += [say(who, "Where do I live?", session_id="other")["turn_id"]]
        send(who, "PATCH", "/api/sessions/home", title=f"Life in {word}")
        send(who, "PUT", "/api/modes/sessions/home", mode="study")
        send(who, "PATCH", "/api/projects/greenhouse", aliases=[f"{word} glass"])
        post(who, "/api/projects/greenhouse/decisions", text=f"Build in {word}")
        post(who, "/api/notes", text=f"Packing for {word}", tags=[word], project="greenhouse")
        post(who, "/api/reminders", text=f"Ring {word}", due="2026-03-10T09:00")
        post(who, "/api/calendars", name=word, ics=calendar(clock(), f"Ferry to {word}"))
        send(who, "PUT", "/api/dream/narrative", text=f"They settled in {word}.")
        upload(who, f"# {word}\n\nThe ferry to {word} is slow.", "guide.md", category="trips")
        scope = {"user_id": "me", "agent_id": "bot", "metadata": {"to": word}}
        ids["memory_id"] += [mem0.keep(who, f"Flies to {word}", **scope)]
        get(who, "/debug/summary", session_id="home")
        who.settle()
        return ids | {
            "channel_id": [channel],
            "item_id": [get(who, "/api/inbox")["items"][0]["id"]],
        }

    return fill


def rows_of(app, account):
    with app.store.read() as db:
        return {
            table.name: sorted(
                map(repr, db.execute(select(table).filter_by(account_id=account.id)))
            )
            for table in schema.metadata.sorted_tables
            if "account_id" in table.c
        }


def requests(route, theirs, own, hook):
    """The route with the other account's ids in every place, also below her own things."""
    every = [id_ for ids in theirs.values() for id_ in ids]
    in_path = theirs | {
        **{name: theirs[name] + own[name] for name in ("project", "ledger")},
        **{"name": ["study"], "number": ["1"], "action": ["done", "snooze"]},
        **{"kind": ["user"], "entity_id": ["me"], "file": ["index.html"]},
    }
    given = {
        **dict.fromkeys(("message", "user_prompt", "user_msg", "query", "text"), QUESTION),
        **{name: theirs[name][0] for name in ("session_id", "message_id", "project")},
        **{"messages": [user(QUESTION)], "assistant_msg": "I wonder.", "user_id": "me"},
        **{"q": "ferry", "focus": "Ida", "name": "Ferry", "category": "trips", "mode": "study"},
        **{"ids": every, "confirm": True, "replaces": theirs["part_id"][1], "base": 1},
        **{"value": -1, "read": True, "muted": True, "pinned": False, "watch_tilt": False},
        **{"status": "done", "until": "friday at 9am", "values": {"amount": "1"}, "url": hook.url},
        **{"csv": "date,amount\n2026-03-01,2\n", "token": "wrong", "by": "month", "infer": False},
    }
    special = {
        "/api/calendars": {
            "ics": calendar(datetime(2026, 3, 10, tzinfo=UTC), HERS),
            "name": "Ferry",
        },
        "/api/ui/phone/ntfy": {"server": f"http://{urlsplit(hook.url).netloc}", "topic": "ana"},
        "/api/self": {"anchor": "Be brief."},
        "/api/learning/experiment": {"kind": "mouths", "backends": ["PRIMARY", "PRIMARY"]},
        "/api/ui/chat": {"message": QUESTION, "session_id": "home"}
        | {"replaces": theirs["message_id"][0]},
        "/chat": {"message": QUESTION, "session_id": "home"},
        "/api/forget": {"ids": every[1:], "confirm": True},
        "/api/projects/{project}": {"status": "paused"},
        "/api/ledgers/{ledger}/csv": {"csv": given["csv"]},
    }
    query = {name: given[name] for name in route.query if name in given and name != "status"}
    body = None
    if route.body is not None:
        body = special.get(route.path) or {n: given[n] for n in route.body if n in given}
    names = re.findall(r"{(\w+)", route.path)
    for values in itertools.product(*(in_path.get(name, every) for name in names)):
        path = re.sub(r"{.*?}", "{}", route.path).format(*values)
        yield {"method": route.method, "url": path, "params": query, "json": body}


def test_nothing_of_one_account_reaches_another(api, ana, fill, model, hook, monkeypatch, tmp_path):
    theirs = fill(api, WORD)
    post(api, "/api/ui/tokens", label=WORD)
    theirs["token_id"] = [each["id"] for each in get(api, "/api/ui/tokens")]
    first, everything = rows_of(api.app, api.app.owner), rows(api.app)
    assert in_tables(api.app, WORD) >= {
        *("messages", "sessions", "items", "turns", "receipts", "facts", "relations"),
        *("reminders", "inbox", "calendars", "projects", "tasks", "decisions", "note_revisions"),
        *("ledger_rows", "modes", "character_edits", "thoughts", "sources", "passages"),
    }
    prompts, sent, strangers = len(model.requests), len(hook.received), []

    def clean(text, where):
        assert not holds(str(text).encode(), WORD), where

    # While she has nothing, a search for the word itself finds nothing.
    for path in ("/api/recall", "/rag/search"):
        assert post(ana, path, query=WORD)["results"] == []
    for filters in (
        *(
            {"user_id": "me"},
            {"user_id": "me", "agent_id": "*"},
            {"agent_id": "bot"},
            {"user_id": "me", "to": WORD},
        ),
        {"user_id": "me", "OR": [{"to": "*"}, {"cups": "*"}]},
    ):
        assert post(api, "/search", query=WORD, filters=filters)["results"], filters
        assert post(ana, "/search", query=WORD, filters=filters)["results"] == [], filters
    assert get(ana, "/memories", user_id="me")["results"] == []
    for path in ("/api/ui/session-search", "/api/ui/facts", "/api/ui/graph/names"):
        assert WORD in str(get(api, path, q=WORD))
        clean(get(ana, path, q=WORD), path)
    clean(post(ana, "/api/forget", text=WORD, confirm=True), "forgetting")

    own = fill(ana, HERS)
    resolve = socket.getaddrinfo

    def at_home(host, *rest, **more):
        """A new route must not make this walk call out."""
        if not is_loopback(host.decode() if isinstance(host, bytes) else host):
            strangers.append(host)
            raise socket.gaierror
        return resolve(host, *rest, **more)

    monkeypatch.setattr(socket, "getaddrinfo", at_home)
    for path in ("fast", "deep"):
        turn = say(ana, QUESTION, session_id="home", path=path)["turn_id"]
        trace = get(ana, f"/api/turns/{turn}")
        assert HERS in str(trace)
        clean(trace, path)

    with over_http(api, ana.secret, path="/mcp?local=true") as use:
        given = {"query": QUESTION, "fact": "I live in Ghent", "name": "Shed"}
        given |= {"text": "More", "title": "More"}
        ids = [theirs[name][0] for name in ("note_id", "reminder_id", "task_id")]
        for name, tool in use.listed().items():
            for id_, project in itertools.product([*ids, None], [*theirs["project"], "Greenhouse"]):
                asked = given | {"id": id_, "project": project, "replaces": theirs["part_id"][1]}
                fitting = {k: v for k, v in asked.items() if k in tool.input_schema["properties"]}
                clean(use.call(name, **fitting), name)
        assert HERS in str(use("recall", query=QUESTION))

    export = tmp_path / "export"
    env = {"LYRA_DATABASE_URL": api.settings.database_url}
    done = run_lyra("export", export, "--account", "ana", env=env)
    assert done.returncode == 0, done.stderr
    assert in_files(export, HERS)
    assert in_files(export, WORD) == set()

    unread = set()
    # Her own things go last, so that the routes below them have something to work on.
    for route in sorted(routes(api), key=lambda r: (r.method == "DELETE", -len(r.path))):
        for request in requests(route, theirs, own, hook):
            answer = ana.client.request(**request)
            clean(answer.text + str(answer.headers), request)
            assert answer.status_code < 500, (request, answer.text)
            if answer.status_code == 422:
                unread.add((route.method, route.path, answer.text))
    assert not unread, "`requests` lacks a value for:\n" + "\n".join(map(str, unread))
    api.settle()

    clean(model.requests[prompts:], "a prompt")
    clean(hook.received[sent:], "a notification")
    clean(rows_of(api.app, accounts.named(api.app.store, "ana")), "her rows")
    assert rows_of(api.app, api.app.owner) == first
    after = rows(api.app)
    for name in set(after) - set(first) - {"accounts"}:
        assert set(everything[name]) <= set(after[name]), name
    assert strangers == []


def test_a_removed_account_leaves_nothing(api, ana, fill, home, database_url):
    say(api, f"I live in {HERS}")
    ids = fill(ana, WORD)
    account, feed = accounts.named(api.app.store, "ana"), get(ana, "/api/agenda/feed")["url"]
    # As an import that is still running leaves it.
    api.app.library.upload_path(ids["import_id"][0]).write_text(WORD)
    mine = rows_of(api.app, api.app.owner)
    assert account.id in api.app.recall._catalogs

    done = run_lyra("user", "remove", "ana", "--yes", env={"LYRA_DATABASE_URL": database_url})
    assert done.returncode == 0, done.stderr

    assert remains(api, WORD) == set()
    assert not any(rows_of(api.app, account).values())
    left = rows_of(api.app, api.app.owner)
    # On PostgreSQL the purge leaves the owner a job that builds the vector indexes again.
    assert set(left.pop("jobs")) >= set(mine.pop("jobs"))
    assert left == mine
    wait_until(lambda: account.id not in api.app.recall._catalogs, "her cache to go")
    assert ana.client.get("/api/sessions").status_code == 401
    assert api.client.get(feed).status_code == 403
    assert post(Holder(api, token(api, "ana")), "/api/recall", query=WORD)["results"] == []
