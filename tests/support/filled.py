"""An account with every kind of data, made the way a user makes it."""

import json
from datetime import timedelta

from sqlalchemy import insert, select

from lyra.dream import diary
from lyra.store import new_id, schema, tokens
from tests.support.access import Holder, bearer
from tests.support.calls import forget, get, post, say, send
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
        who = Holder(api, tokens.issue(db, account, "token", clock()).secret)
    headers = bearer(who.secret)

    stock(who, word, clock())
    forget(who, "Quentin")
    for day, message in enumerate(STALLED):
        send(who, "PATCH", "/api/dream", enabled=day == 2)
        say(who, message, session_id=f"day{day}")
        _wait(api, headers)
        clock.advance(days=1)
        _wait(api, headers)
    send(who, "PATCH", "/api/dream", enabled=False)
    say(who, "What is my dog called?", session_id="later")
    _wait(api, headers)
    _passing_rows(app, account, clock(), word)
    return headers


def stock(who, word, now):
    """What can be made in one moment. Returns ids, by the names that routes give them."""

    def talk(session, *messages):
        return [say(who, message, session_id=session) for message in messages]

    def upload(name, content):
        answer = who.client.post("/api/imports", params={"name": name}, content=content)
        return answer.raise_for_status().json()["id"]

    def remind(text, **after):
        due = now + timedelta(**after)
        return post(who, "/api/reminders", text=text, due=due.isoformat())["id"]

    (first,) = talk("home", f"My dog is called {word}")
    post(who, f"/api/turns/{first['turn_id']}/rating", value=1)
    talk("home", "My sister Ida lives in Ghent")
    talk("lost", "I went kayaking with Quentin last summer")
    talk("home", f"note that the gate code of {word} is 2291", f"log 200.10 to poker, for {word}")
    talk("work", "start a project called greenhouse", "we decided on polycarbonate")
    talk("work", "actually we're going with glass", f"add buy {word} hinges to greenhouse")
    talk("table", "cash mode", "bought in for 300")
    reminders = [remind(f"Walk {word}", hours=1), remind("Pay rent", days=30)]
    send(who, "PUT", f"/api/projects/greenhouse/reminders/{reminders[0]}")
    send(who, "PUT", "/api/projects/greenhouse/sessions/work")
    note = post(who, "/api/notes", title="../../Packing: a/b", text=NOTE, tags=["travel"])["id"]
    post(who, "/api/modes", name="study", guidance=f"Quiz me about {word}")
    send(who, "PATCH", "/api/self", values=[f"Kindness to {word}"])
    fact = post(who, "/api/facts", text=f"Is allergic to {word} crumbs", pinned=True)["id"]
    send(who, "PATCH", f"/api/marks/{fact}", muted=True)
    ics = calendar(now, f"Vet for {word}", "See Quentin")
    calendar_id = post(who, "/api/calendars", name="Home", ics=ics)["id"]
    imports = [
        upload("chats.json", json.dumps([chat("old", f"{word} was a puppy then", "How sweet.")])),
        upload("memories.json", json.dumps([memory(f"Knits for {word}")])),
        upload("manual.md", f"# Manual\n\nFeed {word} twice a day.\n"),
    ]
    project = get(who, "/api/projects/greenhouse")
    said, task = get(who, "/api/sessions/home")["messages"][0]["id"], project["tasks"][0]["id"]
    return {
        "session_id": ["home"],
        "message_id": [said],
        "turn_id": [first["turn_id"]],
        "receipt_id": [first["receipts"][0]["id"]],
        "fact_id": [fact],
        "memory_id": [fact, said, note],
        "reminder_id": reminders,
        "calendar_id": [calendar_id],
        "project": [project["id"]],
        "task_id": [task],
        "part_id": [task, project["decisions"][0]["id"]],
        "note_id": [note],
        "ledger": [get(who, "/api/ledgers/poker")["id"]],
        "row_id": [get(who, "/api/ledgers/poker/rows")["rows"][0]["id"]],
        "import_id": imports,
    }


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


def calendar(now, *titles):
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
