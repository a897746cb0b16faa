"""Projects."""

import pytest

from tests.support.agenda import Chat, go_to, inbox
from tests.support.calls import forget, get, post, say, send, user
from tests.support.servers import run_lyra


def project(api, name="greenhouse"):
    return get(api, f"/api/projects/{name}")


def standing(api):
    return [d["text"] for d in project(api)["decisions"] if not d["replaced_by"]]


def facts(api):
    api.settle()
    return " ".join(fact["text"] for fact in get(api, "/api/facts")["facts"])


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


@pytest.mark.parametrize("first", ["we decided on polycarbonate", "I chose polycarbonate"])
def test_a_replaced_decision_is_a_fact_no_longer(make_api, database_url, first):
    api = make_api({"LYRA_DATABASE_URL": database_url})
    chat = Chat(api)
    chat("start a project called greenhouse")
    chat(f"{first}. My sister Ida is vegan.")
    assert "polycarbonate" in facts(api)
    changed = chat("actually we're going with glass")
    assert "polycarbonate" not in facts(api) and "vegan" in facts(api)
    undo(api, changed)
    assert "polycarbonate" in facts(api)


def test_a_fact_stays_ended_while_any_successor_stands(api, chat):
    chat("we decided on polycarbonate")
    Chat(api)("we decided on polycarbonate for the car port")
    second = chat("actually we're going with zebrawood")
    third = chat("actually we're going with glass")
    undo(api, second)
    assert facts(api).count("polycarbonate") == 1 and "car port" in facts(api)
    listed = get(api, f"/api/sessions/{chat.id}")["messages"]
    assert "instead of zebrawood" not in str(listed)
    undo(api, third)
    assert facts(api).count("polycarbonate") == 2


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


@pytest.mark.parametrize("naming", ["start a project called apiary", "rename shed to apiary"])
def test_its_name_is_as_local_as_the_chat_that_gave_it(make_api, database_url, model, naming):
    api = make_api({"LLM_PRIMARY_LOCAL": "false", "LYRA_DATABASE_URL": database_url})
    post(api, "/api/projects", name="shed")
    path = f"/api/sessions/{Chat(api)(naming)['session_id']}"
    before, after = Chat(api), Chat(api)
    assert "apiary" in before("list my projects")["reply"]
    send(api, "PATCH", path, local_only=True)
    assert "apiary" in after("list my projects")["reply"]
    for chat in before, after:
        chat("thanks for that")
    assert model.requests and "apiary" not in str(model.requests)
    send(api, "PATCH", path, local_only=False)
    assert not project(api, "apiary")["local_only"]


def test_what_outlives_its_local_only_chat_stays_local(api, chat):
    chat("start a ledger called harvest")
    Chat(api)("add buy hinges to greenhouse")
    Chat(api)("log 3 in harvest")
    send(api, "PATCH", f"/api/sessions/{chat.id}", local_only=True)
    send(api, "DELETE", f"/api/sessions/{chat.id}")
    assert project(api)["local_only"] and get(api, "/api/ledgers/harvest")["local_only"]


def test_it_can_be_released_from_its_local_only_chat(api, chat):
    send(api, "PATCH", f"/api/sessions/{chat.id}", local_only=True)
    assert post(api, "/api/notes", title="seeds", text="basil", project="greenhouse")["local_only"]
    send(api, "PATCH", "/api/projects/greenhouse", local_only=False)
    assert not project(api)["local_only"]


def test_a_chat_that_only_renamed_it_does_not_take_it_along(api):
    post(api, "/api/projects", name="shed")
    undo(api, say(api, "rename shed to apiary", local_only=True))
    assert not project(api, "shed")["local_only"]
    send(api, "DELETE", f"/api/sessions/{Chat(api)('rename shed to barn')['session_id']}")
    assert project(api, "barn")


def test_a_reply_that_was_given_a_task_follows_it_into_local_only(make_api, model):
    api = make_api({"LLM_PRIMARY_LOCAL": "false"})
    post(api, "/api/projects", name="greenhouse")
    added, chat = Chat(api)("add order louvres to greenhouse"), Chat(api)
    model.script("Perhaps the slatted things.")
    chat("any thoughts on the greenhouse?")
    send(api, "PATCH", f"/api/sessions/{added['session_id']}", local_only=True)
    post(api, "/api/projects", name="shed")
    chat("and the shed?")
    assert "shed" in model.last_prompt and "slatted" not in model.last_prompt


def test_a_regenerated_receipt_of_a_local_only_task_stays_from_a_cloud(make_api, model):
    api = make_api({"LLM_PRIMARY_LOCAL": "false"})
    post(api, "/api/projects", name="greenhouse")
    say(api, "add buy hinges in Tavira to greenhouse", local_only=True)
    asked = [user("I bought the hinges")]
    for _ in range(2):
        answer = post(api, "/v1/chat/completions", messages=asked, session_id="s")
    assert "Tavira" in answer["choices"][0]["message"]["content"]
    say(api, "thanks for that", session_id="s")
    assert model.requests and "Tavira" not in str(model.requests)


def test_a_briefing_goes_with_a_project_that_it_lists(api, chat, clock):
    post(api, "/api/reminders", text="pay Bo", due="2027-03-24")
    send(api, "PATCH", "/api/agenda/preferences", briefing_at="07:30")
    go_to(api, clock, "2027-03-24 07:30")
    assert "greenhouse" in inbox(api)[0]["text"]
    ids = [project(api)["id"], get(api, "/api/reminders")["reminders"][0]["id"]]
    assert post(api, "/api/forget", ids=ids)["counts"]["nudge"] == 1
    forget(api, ids=ids[:1])
    assert inbox(api) == []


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
