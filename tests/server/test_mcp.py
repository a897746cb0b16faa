"""MCP, through the official SDK's client."""

import json
import subprocess
import sys

import pytest
from sqlalchemy import func, select

from lyra.store import Store, schema, tokens
from tests.support.access import Holder, bearer, token
from tests.support.calls import get, post, save, say
from tests.support.mcp_client import over_http, over_stdio
from tests.support.programs import wait_until
from tests.support.remains import rows
from tests.support.servers import run_lyra

READING = {"recall", "list_reminders", "read_notes", "read_projects"}


def texts(answer):
    return [hit["text"] for hit in answer["results"]]


def test_no_stream_is_held_open(api):
    with api.client.stream("GET", "/mcp", headers={"Accept": "text/event-stream"}) as answer:
        assert answer.status_code == 405


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_an_agent_shares_her_memory_behind_a_public_address(make_api, model, mode):
    api = make_api({"LYRA_PUBLIC_URL": "https://lyra.example"})
    api.client.headers.update(bearer(secret := token(api)))
    say(api, "My dog is called Biscuit")
    api.settle()
    proxied = {"Host": "lyra.example", "X-Forwarded-Proto": "https"}
    with over_http(api, secret, mode=mode, headers=proxied) as use:
        listed = use.listed()
        assert {n for n, tool in listed.items() if tool.annotations.read_only_hint} == READING
        assert texts(use("recall", query="What is my dog called?"))[0] == "My dog is called Biscuit"

        fact = use("remember", fact="I live in Ghent")
        assert use("remember", fact="I live in Ghent") == fact | {"change": "repeated"}

        reminder = use("set_reminder", text="call Ada", when="tomorrow at 4pm")
        assert reminder["due"].startswith("2026-03-11T16:00")
        assert use("set_reminder", text="call Ada", when="2026-03-11T16:00") == reminder
        assert use("list_reminders")["reminders"] == [reminder]
        assert use("complete_reminder", id=reminder["id"])["status"] == "done"

        use("start_project", name="Greenhouse")
        old = use("record_decision", project="greenhouse", text="Use glass")
        use("record_decision", project="greenhouse", text="Use foil", replaces=old["id"])
        task = use("add_task", project="Greenhouse", text="Buy bolts")
        use("add_task", project="Greenhouse", text="Level the ground")
        use("complete_task", project="Greenhouse", id=task["id"])
        note = use("save_note", title="Sizes", text="é" * 20_000, project="Greenhouse")
        use("append_note", id=note["id"], text="<b>3 m</b>")
        first = use("read_notes", id=note["id"])
        rest = use("read_notes", id=note["id"], offset=first["next_offset"])
        assert first["text"] + rest["text"] == "é" * 20_000 + "\n\n<b>3 m</b>"
        state = use("read_projects", project="Greenhouse")
        parts = [part["text"] for part in state["decisions"] + state["tasks"]]
        assert parts == ["Use foil", "Level the ground"]
        assert state["notes"] == [{"id": note["id"], "title": "Sizes"}]

        assert "query: Field required" in use.refusal("recall")
        assert "query" in use.refusal("recall", query=" ")
        assert "top_k" in use.refusal("recall", query="dog", top_k=0)
        assert "not a time" in use.refusal("set_reminder", text="x", when="whenever")
        assert "has passed" in use.refusal("set_reminder", text="x", when="2020-01-01")
        assert "done already" in use.refusal("complete_reminder", id=reminder["id"])
        assert "No project" in use.refusal("add_task", project="Shed", text="x")
        assert "no such tool" in use.refusal("forget", text="dog")
    assert get(api, f"/api/reminders/{reminder['id']}")["status"] == "done"
    say(api, "Where do I live?")
    assert "Ghent" in model.last_prompt


def test_extreme_arguments_break_no_tool(api):
    times = ["0001-01-01", "9999-12-31T23:59-23:59", "2026-W54", "in 9999 years", "\0"]
    calls = [("set_reminder", {"text": "a\0b", "when": when}) for when in times]
    calls += [
        ("recall", {"query": '"\0 OR *', "kinds": []}),
        ("recall", {"query": "dog", "top_k": 10**30}),
        ("read_notes", {"id": "\0x", "offset": 1_000_000}),
        ("read_projects", {"project": "%\0"}),
        ("remember", {"fact": "?\0"}),
        ("save_note", {"title": "#", "text": "\ufeff", "tags": ["#\0"]}),
    ]
    with over_http(api) as use:
        for tool, arguments in calls:
            assert "went wrong" not in use.call(tool, **arguments).content[0].text, arguments


def test_local_only_and_muted_things_are_withheld(api):
    save(api, "I live in Zanzibar", "Noted.", local_only=True)
    say(api, "Remind me to book Zanzibar tomorrow at 9", local_only=True)
    post(api, "/api/projects", name="Zanzibar move", aliases=["The move"], local_only=True)
    note = post(api, "/api/notes", title="Zanzibar", text="Where to live", local_only=True)
    post(api, "/api/projects", name="Garden")
    say(api, "For the Garden project we decided to plant Zanzibar cloves", local_only=True)
    muted = post(api, "/api/notes", title="Tartu", text="Where I used to live")
    api.client.patch(f"/api/marks/{muted['id']}", json={"muted": True}).raise_for_status()
    api.settle()
    [reminder] = get(api, "/api/reminders")["reminders"]
    calls = [
        ("recall", {"query": "Where do I live? Zanzibar or Tartu?", "top_k": 50}),
        ("recall", {"query": "Where do I live?", "kinds": ["fact"]}),
        ("read_notes", {"id": note["id"]}),
        ("read_projects", {"project": "The move"}),
        ("read_projects", {"project": "Garden"}),
        *((tool, {}) for tool in sorted(READING - {"recall"})),
    ]
    with over_http(api) as cloud, over_http(api, path="/mcp?local=true") as local:
        for tool, arguments in calls:
            seen, all_ = (use.call(tool, **arguments).content[0].text for use in (cloud, local))
            assert "Zanzibar" in all_ and "Zanzibar" not in seen, tool
            assert "Tartu" not in seen + all_, tool
        assert "No note" in cloud.refusal("append_note", id=note["id"], text="x")
        assert "No reminder" in cloud.refusal("complete_reminder", id=reminder["id"])
        assert "Zanzibar" not in cloud.refusal("start_project", name="The move")
        local("remember", fact="I am allergic to cloves")
        local("save_note", title="Digest", text="Made from private cloves")
        assert texts(cloud("recall", query="cloves")) == []
        assert cloud("remember", fact="I live in Zanzibar")["change"] == "added"


def test_a_limited_token_gets_fewer_tools_and_only_its_project(api):
    ours, other = (post(api, "/api/projects", name=name) for name in ("Greenhouse", "Zanzibar"))
    post(api, "/api/notes", text="The frame is cedar", project=ours["id"])
    hidden = post(api, "/api/notes", text="The Zanzibar frame is teak", project=other["id"])
    loose = post(api, "/api/notes", text="A frame for the Zanzibar photo")
    api.settle()
    reading, its = token(api, read_only=True), token(api, project_id=ours["id"])
    before = rows(api.app)
    with over_http(api, reading) as use:
        assert set(use.listed()) == READING
        assert len(texts(use("recall", query="frame"))) == 3
        assert "no such tool" in use.refusal("save_note", title="x", text="x")
    with over_http(api, its) as use:
        assert not {"remember", "list_reminders", "start_project"} & set(use.listed())
        assert "no such tool" in use.refusal("list_reminders")
        assert texts(use("recall", query="Zanzibar frame")) == ["The frame is cedar"]
        assert [p["name"] for p in use("read_projects")["projects"]] == ["Greenhouse"]
        assert [n["title"] for n in use("read_notes")["notes"]] == ["The frame is cedar"]
        for note in (hidden, loose):
            assert "No note" in use.refusal("read_notes", id=note["id"])
            assert "No note" in use.refusal("append_note", id=note["id"], text="x")
        for tool, arguments in {
            "recall": {"query": "frame"},
            "read_notes": {},
            "read_projects": {},
            "save_note": {"title": "x", "text": "x"},
            "add_task": {"text": "x"},
            "record_decision": {"text": "x"},
            "complete_task": {"id": "x"},
        }.items():
            assert "No project" in use.refusal(tool, project="Zanzibar", **arguments)
        assert rows(api.app) == before
        assert use("save_note", title="Bolts", text="M8")["project_id"] == ours["id"]


def test_stdio_beside_a_server_follows_its_token(api):
    ana = Holder(api, token(api, "ana"))
    api.client.headers.update(bearer(token(api)))
    say(api, "My dog is called Biscuit")
    say(ana, "My dog is called Pepper")
    api.settle()
    with over_stdio(env={"LYRA_TOKEN": ana.secret}, mode="legacy") as use:
        found = texts(use("recall", query="What is my dog called?"))
        assert "My dog is called Pepper" in found and "Biscuit" not in str(found)
        assert "warning" not in use("set_reminder", text="buy\0 food")
        assert [r["text"] for r in get(ana, "/api/reminders")["reminders"]] == ["buy food"]
        with api.app.store.write() as db:
            db.execute(schema.tokens.delete())
        assert "revoked" in use.refusal("recall", query="dog")


def test_stdio_with_no_server_indexes_and_says_that_reminders_wait(home):
    with over_stdio("--user", "me") as use:
        use("save_note", title="Pets", text="The hound is called Biscuit")
        store = Store.open(home)

        def indexed():
            with store.read() as db:
                return db.scalar(select(func.count()).select_from(schema.vectors))

        wait_until(indexed, "the note to be indexed", seconds=480)
        store.close()
        assert "Biscuit" in texts(use("recall", query="my dog"))[0]
        assert "not running" in use("set_reminder", text="buy food")["warning"]


def test_standard_output_holds_only_protocol():
    client = {"name": "test", "version": "1"}
    params = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    hello = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params})
    done = run_lyra("mcp", input=f"not JSON\n{hello}\n", env={"VERBOSE_DEBUG": "true"})
    assert done.returncode == 0, done.stderr
    said = [json.loads(line) for line in done.stdout.splitlines()]
    assert said[-1]["result"]["serverInfo"]["name"] == "lyra"

    wrong = "lyra_" + "0" * 64
    assert tokens.SHAPE.fullmatch(wrong)
    for secret in (wrong, ""):
        refused = run_lyra("mcp", input=f"{hello}\n", env={"LYRA_TOKEN": secret})
        assert (refused.returncode, refused.stdout) == (1, "")
        assert "LYRA_TOKEN is wrong" in refused.stderr


def test_the_server_starts_without_loading_the_sdk():
    code = "import sys, lyra.server; sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
