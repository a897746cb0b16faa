"""Filling an account with a word, in every kind of data."""

from tests.support import mem0
from tests.support.calls import get, post, say
from tests.support.imports import chat, upload

ICS = (
    "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nBEGIN:VEVENT\r\nUID:1\r\nDTSTART:20260311T100000Z\r\n"
    "SUMMARY:Ferry to {}\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
)


def fill(who, word, model, hook):
    """Returns the ids, by the names that routes give them."""

    def send(method, path, **body):
        who.client.request(method, path, json=body).raise_for_status()

    model.default = f"{word} sounds warm."
    said = say(who, f"I live in {word}", session_id="home")
    say(who, f"My sister Ida works at {word} Ferries", session_id="home")
    who.settle()
    turn = say(who, "Where do I live?", session_id="other")["turn_id"]
    post(who, f"/api/turns/{turn}/rating", value=1)
    send("PATCH", "/api/sessions/home", title=f"Life in {word}")
    fact = post(who, "/api/facts", text=f"Loves the food of {word}", pinned=True)["id"]
    kept = mem0.keep(who, f"Flies to {word}", user_id="me", agent_id="bot", metadata={"to": word})
    channel = post(who, "/api/channels", url=f"{hook.url}/{word}")["id"]
    reminder = post(who, "/api/reminders", text=f"Ring {word}", due="2026-03-10T09:00")["id"]
    later = post(who, "/api/reminders", text=f"Leave {word}", due="tomorrow at 4pm")["id"]
    calendar = post(who, "/api/calendars", ics=ICS.format(word), name=word)["id"]
    project = post(who, "/api/projects", name="Greenhouse", aliases=[f"{word} glass"])["id"]
    task = post(who, f"/api/projects/{project}/tasks", text=f"Ship to {word}")["id"]
    decision = post(who, f"/api/projects/{project}/decisions", text=f"Build in {word}")["id"]
    send("PUT", f"/api/projects/{project}/sessions/other")
    send("PUT", f"/api/projects/{project}/reminders/{later}")
    say(who, f"The Greenhouse frame comes from {word}", session_id="work")
    say(who, f"Note: the ferry to {word} leaves at noon", session_id="work")
    note = post(who, "/api/notes", text=f"Packing for {word}", tags=[word], project=project)["id"]
    fields = [{"name": "amount", "type": "number"}, {"name": "place", "type": "text"}]
    ledger = post(who, "/api/ledgers", name="Trips", fields=fields)["id"]
    row = post(who, f"/api/ledgers/{ledger}/rows", values={"amount": "5", "place": word})["id"]
    post(who, "/api/modes", name="travel", guidance=f"Think of {word}")
    send("PUT", "/api/modes/sessions/home", mode="travel")
    send("PATCH", "/api/self", anchor=f"You grew up in {word}.")
    send("PUT", "/api/dream/narrative", text=f"They settled in {word}.")
    chats = upload(who, [chat("old", f"I sailed to {word}", "Nice.", title=word)], category="trips")
    document = upload(who, f"# {word}\n\nThe ferry to {word} is slow.", "guide.md")
    messages = [message["id"] for message in get(who, "/api/sessions/home")["messages"]]
    send("PATCH", f"/api/marks/{messages[1]}", outdated=True)
    get(who, "/debug/summary", session_id="home")
    who.settle()
    return {
        "session_id": ["home"],
        "message_id": messages[:1],
        "turn_id": [turn],
        "receipt_id": [said["receipts"][0]["id"]],
        "fact_id": [fact],
        "memory_id": [kept, fact, messages[0], note],
        "reminder_id": [reminder, later],
        "item_id": [get(who, "/api/inbox")["items"][0]["id"]],
        "channel_id": [channel],
        "calendar_id": [calendar],
        "project": [project],
        "task_id": [task],
        "part_id": [task, decision],
        "note_id": [note],
        "ledger": [ledger],
        "row_id": [row],
        "import_id": [chats["id"], document["id"]],
    }
