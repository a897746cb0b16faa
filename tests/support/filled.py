"""An account with every kind of data, made the way a user makes it."""

import json
from datetime import timedelta

from sqlalchemy import insert, select

from lyra.dream import diary
from lyra.store import new_id, schema, tokens
from tests.support.imports import chat, memory

NOTE = 'Socks, "quotes", \\N, a tab\t, <script>alert(1)</script>\r\n東京 🧦\n\\.\nend'
STALLED = [
    "I'm stuck on the greenhouse, the frame won't line up.",
    "I still haven't touched the greenhouse.",
    "I keep putting off the greenhouse and it bothers me.",
]


def fill(api, clock, account=None, word="Biscuit"):
    """Leaves a row in every table, and moves the clock by days. `word` is in most kinds of text.

    `api` is a Lyra in a thread. Returns the headers that let `account` in, by default the owner.
    """
    app, account = api.app, account or api.app.owner
    with app.store.write() as db:
        diary.choose(db, account, diary.Choices(enabled=False))
        headers = {"Authorization": f"Bearer {tokens.issue(db, account, 'token', clock()).secret}"}

    def call(method, path, **request):
        response = api.client.request(method, path, headers=headers, **request)
        assert response.is_success, f"{path}: {response.text}"
        return response.json() if response.content else None

    def post(path, **body):
        return call("POST", path, json=body)

    def say(message, session="home"):
        return post("/chat", message=message, session_id=session)

    def upload(name, content):
        call("POST", "/api/imports", params={"name": name}, content=content)

    turn = say(f"My dog is called {word}")["turn_id"]
    post(f"/api/turns/{turn}/rating", value=1)
    say("My sister Ida lives in Ghent")
    say("I went kayaking with Quentin last summer", "lost")
    say(f"note that the gate code of {word} is 2291")
    say(f"log 200.10 to poker, for {word}")
    for message in ("start a project called greenhouse", "we decided on polycarbonate"):
        say(message, "work")
    for message in ("actually we're going with glass", f"add buy {word} hinges to greenhouse"):
        say(message, "work")
    for message in ("cash mode", "bought in for 300"):
        say(message, "table")
    soon = post(
        "/api/reminders", text=f"Walk {word}", due=(clock() + timedelta(hours=1)).isoformat()
    )
    post("/api/reminders", text="Pay rent", due=(clock() + timedelta(days=30)).isoformat())
    call("PUT", f"/api/projects/greenhouse/reminders/{soon['id']}")
    call("PUT", "/api/projects/greenhouse/sessions/work")
    post("/api/notes", title="../../Packing: a/b", text=NOTE, tags=["travel"])
    post("/api/modes", name="study", guidance=f"Quiz me about {word}")
    call("PATCH", "/api/self", json={"values": [f"Kindness to {word}"]})
    fact = post("/api/facts", text=f"Is allergic to {word} crumbs", pinned=True)
    call("PATCH", f"/api/marks/{fact['id']}", json={"muted": True})
    post("/api/calendars", name="Home", ics=_calendar(clock(), f"Vet for {word}", "See Quentin"))
    upload("chats.json", json.dumps([chat("old", f"{word} was a puppy then", "How sweet.")]))
    upload("memories.json", json.dumps([memory(f"Knits for {word}")]))
    upload("manual.md", f"# Manual\n\nFeed {word} twice a day.\n")
    post("/api/forget", text="Quentin", confirm=True)
    for day, message in enumerate(STALLED):
        call("PATCH", "/api/dream", json={"enabled": day == 2})
        say(message, f"day{day}")
        _wait(api, headers)
        clock.advance(days=1)
        _wait(api, headers)
    call("PATCH", "/api/dream", json={"enabled": False})
    say("What is my dog called?", "later")
    _wait(api, headers)
    _passing_rows(app, account, clock(), word)
    return headers


def empty_tables(app, account):
    with app.store.read() as db:
        return [
            table.name
            for table in schema.metadata.sorted_tables
            if "account_id" in table.c
            and not db.execute(select(table).filter_by(account_id=account.id).limit(1)).first()
        ]


def _wait(api, headers):
    """`settle()` needs the details of /health, which a second account puts behind a login."""
    before = api.client.headers.copy()
    api.client.headers.update(headers)
    api.settle()
    api.client.headers = before


def _calendar(now, *titles):
    events = "".join(
        f"BEGIN:VEVENT\nUID:{number}\nDTSTART:{now + timedelta(days=9):%Y%m%dT%H%M%SZ}\n"
        f"SUMMARY:{title}\nEND:VEVENT\n"
        for number, title in enumerate(titles)
    )
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{events}END:VCALENDAR\n"


def _passing_rows(app, account, now, word):
    """Those that last only a moment in use, or that need a model's or a channel's answer."""
    with app.store.write() as db:

        def add(table, **row):
            db.execute(insert(table).values(account_id=account.id, **row))

        def first(table, **which):
            return db.scalar(select(table.c.id).filter_by(account_id=account.id, **which))

        said, scope = first(schema.messages, session_id="home", position=0), {"user_id": "ana"}
        add(schema.questions, message_id=said, kind="which", about={"ids": [said]})
        add(schema.undreamt, message_id=said)
        asked = first(schema.messages, session_id="later", position=0)
        add(schema.unread, message_id=asked, at=now, position=0)
        scope |= {"agent_id": "", "run_id": ""}
        add(schema.submissions, id=new_id(), text=f"Likes {word}", options={}, at=now, **scope)
        summary = {"level": "L5", "text": f"About {word}", "stamp": b"\0\xff"}
        add(schema.summaries, session_id="home", message_id=said, **summary)
        sent = {"channel": "0123456789abcdef", "state": "sent", "attempts": 1, "sent_at": now}
        add(schema.deliveries, id=new_id(), item_id=first(schema.inbox), **sent)
