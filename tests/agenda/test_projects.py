"""Projects."""

import pytest

from tests.support.agenda import Chat
from tests.support.calls import get, post, say
from tests.support.servers import run_lyra


def project(api, name="greenhouse"):
    return get(api, f"/api/projects/{name}")


def standing(api):
    return [d["text"] for d in project(api)["decisions"] if not d["replaced_by"]]


def undo(api, reply):
    [receipt] = [r for r in reply["receipts"] if r["kind"] == "project"]
    post(api, f"/api/receipts/{receipt['id']}/undo")


@pytest.fixture
def chat(api):
    chat = Chat(api)
    chat("start a project called greenhouse")
    return chat


def test_coming_back_costs_one_question(make_api, database_url, model, clock):
    model.stop()
    env = {"LYRA_DATABASE_URL": database_url}
    chat = Chat(make_api(env))
    for message in (
        "start a project called greenhouse",
        "we decided on polycarbonate",
        "add buy hinges to greenhouse",
        "actually we're going with glass",
    ):
        assert "project" in [receipt["kind"] for receipt in chat(message)["receipts"]]
    chat.api.stop()
    clock.advance(days=30)
    api = make_api(env)
    reply = Chat(api)("where was I on the greenhouse?")["reply"]
    assert "Last activity: Mon 8 Mar" in reply and "Decided:\n- glass (Mon 8 Mar)\n\n" in reply
    assert "Open:\n- buy hinges" in reply and "Earlier decisions:\n- polycarbonate" in reply
    assert "greenhouse (nothing for 30 days)" in Chat(api)("briefing")["reply"]


@pytest.mark.parametrize(
    "message",
    [
        "New project: Greenhouse",
        "let's start a new project named “Greenhouse”.",
        "can you create a project for the Greenhouse?",
        "start a Greenhouse project",
    ],
)
def test_ways_to_start_one(api, message):
    Chat(api)(message)
    assert project(api)["name"] == "Greenhouse"


def test_ordinary_talk_sets_nothing_off(api, chat, model):
    for message in (
        "add salt to the soup",
        "we decided on pizza for dinner",
        "should we go with glass?",
        "if we decided on glass, it would cost more",
        "where was I on Tuesday?",
        "I'm going with my sister",
        "how do I start a project in Django?",
    ):
        assert chat(message)["reply"].startswith(model.default), message
    Chat(api)("we decided on Spain")
    assert standing(api) == project(api)["tasks"] == []
    assert len(get(api, "/api/projects")["projects"]) == 1


def test_a_decision_replaces_only_its_rival_and_can_be_undone(api, chat, model):
    chat("we decided on polycarbonate for the roof")
    chat("I'm going with gravel for the floor")
    changed = chat("let's go with glass for the roof")
    assert standing(api) == ["gravel for the floor", "glass for the roof"]
    assert "Decided: glass for the roof" in model.last_prompt
    [hit] = [
        h for h in post(api, "/api/recall", query="polycarbonate")["results"] if "poly" in h["text"]
    ]
    assert hit["outdated"]
    undo(api, changed)
    chat("we chose brick instead of gravel")
    assert standing(api) == ["polycarbonate for the roof", "brick"]


def test_tasks_reminders_aliases_and_status(api, chat):
    chat("add buy hinges to the greenhouse project")
    chat("the greenhouse is also called the glasshouse")
    Chat(api)("remind me to measure the glasshouse tomorrow")
    done = Chat(api)("I bought the hinges")
    state = project(api, "glasshouse")
    assert [task["status"] for task in state["tasks"]] == ["done"] and len(state["sessions"]) == 3
    assert [r["text"] for r in state["reminders"]] == ["measure the glasshouse"]
    undo(api, done)
    paused = chat("put the greenhouse on hold")
    assert project(api)["status"] == "paused" and project(api)["tasks"][0]["status"] == "open"
    undo(api, paused)
    assert "greenhouse (active)" in chat("list my projects")["reply"]
    assert "has that name" in chat("start a project called Glasshouse")["reply"]


def test_recall_favours_a_project_without_hiding_the_rest(api):
    for name in ("shed", "boat"):
        post(api, "/api/projects", name=name)
        said = Chat(api)(f"The paint we want is {'green' if name == 'shed' else 'white'}")
        assert api.client.put(f"/api/projects/{name}/sessions/{said['session_id']}").is_success
    api.settle()
    for name, colours in (("shed", ["green", "white"]), ("boat", ["white", "green"])):
        hits = post(api, "/api/recall", query="which paint do we want?", project=name)["results"]
        assert [h["text"].split()[-1] for h in hits if "paint" in h["text"]] == colours


def test_she_offers_once_to_make_a_project(api):
    replies = [
        Chat(api)("I worked on the canoe all weekend")["reply"],
        Chat(api)("the canoe needs more varnish than I thought")["reply"],
        (chat := Chat(api))("made good progress on the canoe")["reply"],
        Chat(api)("more work on the canoe, it was fun")["reply"],
    ]
    assert ["project?" in reply for reply in replies] == [False, False, True, False]
    chat("yes please")
    assert len(project(api, "canoe")["sessions"]) == 4


def test_a_local_only_project_stays_from_a_cloud(make_api, model):
    api = make_api({"LLM_PRIMARY_LOCAL": "false"})
    post(api, "/api/projects", name="greenhouse")
    Chat(api)("the greenhouse will be for orchids")
    api.client.patch("/api/projects/greenhouse", json={"local_only": True})
    model.requests.clear()
    chat = Chat(api)
    assert chat("the greenhouse needs vents")["degraded"]
    chat("we decided on louvres")
    assert Chat(api)("what do I know about orchids and vents?")["degraded"] is None
    assert not any(word in str(model.requests) for word in ("greenhouse", "louvres"))


def test_off_the_record_talk_of_a_local_only_project_stays_from_a_cloud(make_api, model):
    api = make_api({"LLM_PRIMARY_LOCAL": "false"})
    post(api, "/api/projects", name="greenhouse", local_only=True)
    first = say(api, "the greenhouse needs vents", off_the_record=True)
    say(api, "what do you think?", session_id=first["session_id"])
    assert "vents" not in str(model.requests)


@pytest.mark.parametrize(
    ("opening", "aside"),
    [
        ("the greenhouse needs vents", "the brass door hinges look pricey"),
        ("the greenhouse needs vents", "I bought the brass door hinges"),
        ("this chat is about the greenhouse", "the shed is next to it"),
    ],
)
def test_another_project_in_passing_does_not_end_local_only_talk(make_api, model, opening, aside):
    api = make_api({"LLM_PRIMARY_LOCAL": "false"})
    post(api, "/api/projects", name="shed")
    post(api, "/api/projects/shed/tasks", text="buy brass door hinges")
    post(api, "/api/projects", name="greenhouse", local_only=True)
    chat = Chat(api)
    for message in (opening, aside, "it will be for orchids"):
        chat(message)
    assert model.requests == []


def test_what_is_added_to_a_local_only_projects_note_stays_from_a_cloud(make_api, model):
    api = make_api({"LLM_PRIMARY_LOCAL": "false"})
    its = post(api, "/api/projects", name="greenhouse", local_only=True)
    post(api, "/api/notes", title="seeds", text="- basil", project=its["id"])
    assert "Added to" in Chat(api)("add ghost orchids to my seeds note")["reply"]
    api.settle()
    Chat(api)("what did I say about orchids?")
    assert model.requests and "ghost" not in str(model.requests)


def test_forgetting_covers_it(api, chat, home):
    chat("we decided on polycarbonate")
    chat("actually we're going with zebrawood")
    Chat(api)("where was I on the greenhouse?")
    post(api, "/api/forget", text="zebrawood", confirm=True)
    assert standing(api) == ["polycarbonate"]
    post(api, "/api/forget", text="greenhouse", confirm=True)
    stored = b"".join(path.read_bytes().lower() for path in home.rglob("*") if path.is_file())
    assert b"zebrawood" not in stored and b"greenhous" not in stored


def test_routes_change_it_with_receipts(api):
    post(api, "/api/projects", name="greenhouse")
    first = post(api, "/api/projects/greenhouse/decisions", text="plastic")
    second = post(api, "/api/projects/greenhouse/decisions", text="glass", replaces=first["id"])
    task = post(api, "/api/projects/greenhouse/tasks", text="dig")
    assert standing(api) == ["glass"]
    post(api, f"/api/receipts/{second['receipt']['id']}/undo")
    assert api.client.delete(f"/api/projects/greenhouse/tasks/{task['id']}").is_success
    assert standing(api) == ["plastic"] and project(api)["tasks"] == []
    assert api.client.post("/api/projects", json={"name": "The Greenhouse"}).status_code == 409
    assert "1 to 80" in api.client.post("/api/projects", json={"name": " "}).text
    assert api.client.delete("/api/projects/greenhouse").is_success
    assert api.client.get("/api/projects/greenhouse").status_code == 404


def test_the_terminal():
    for words in ("start shed", "add shed buy nails", "decide shed tin roof"):
        assert run_lyra("project", *words.split()).returncode == 0
    shown = run_lyra("project", "show", "shed").stdout
    assert "- tin roof" in shown and "- buy nails" in shown
    assert "No open task" in run_lyra("project", "done", "shed", "screws").stderr
