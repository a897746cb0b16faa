"""Facts from chat: how they change, what they rest on, and how recall and prompts show them."""

from datetime import timedelta

import pytest

from tests.support.calls import get, post, say, user
from tests.support.mind import do, suggests


@pytest.fixture
def each(make_api, database_url):
    return make_api({"LYRA_DATABASE_URL": database_url})


def facts(api, **params):
    return get(api, "/api/facts", **params)["facts"]


def texts(api, **params):
    return " | ".join(fact["text"] for fact in facts(api, **params))


def tell(api, clock, *messages, **fields):
    for message in messages:
        clock.advance(days=1)
        reply = say(api, message, **fields)
    api.settle()
    return reply


def patch(api, path, **body):
    response = api.client.patch(path, json=body)
    assert response.status_code == 200, response.text
    return response.json()


def test_a_move_updates_the_fact_in_place_and_outdates_the_old_message(each, clock, model):
    tell(each, clock, "I live in Porto", "I live in Porto")
    [before] = facts(each)
    assert (before["strength"], before["quote"]) == (2, "I live in Porto")

    reply = tell(each, clock, "I moved to Ghent")
    [after] = facts(each)
    assert after["id"] == before["id"] and "Ghent" in after["text"]
    assert [r["kind"] for r in reply["receipts"]] == ["fact"]
    old, new = get(each, f"/api/facts/{after['id']}")["history"]
    assert "Porto" in old["text"] and old["true_until"] == new["true_from"]
    assert new["said"][0]["session_id"] == reply["session_id"]

    hits = post(each, "/api/recall", query="where do I live?")["results"]
    assert "Ghent" in hits[0]["text"] and not hits[0]["outdated"]
    assert [hit["outdated"] for hit in hits if "Porto" in hit["text"]] == [True]
    say(each, "where do I live?")
    assert "Ghent" in model.last_prompt and 'Porto" (no longer true)' in model.last_prompt


def test_undoing_receipts_goes_back_step_by_step(each, clock):
    first = tell(each, clock, "I live in Porto")["receipts"][0]
    second = tell(each, clock, "I moved to Ghent")["receipts"][0]
    for _ in range(2):
        post(each, f"/api/receipts/{second['id']}/undo")
    assert texts(each) == "I live in Porto"
    post(each, f"/api/receipts/{first['id']}/undo")
    assert facts(each, status="all") == []
    assert each.client.post("/api/receipts/nothing/undo").status_code == 404


def test_an_older_remark_that_is_imported_later_becomes_history(each, clock):
    tell(each, clock, "I live in Ghent")
    long_ago = (clock() - timedelta(days=900)).isoformat()
    post(each, "/api/sessions", messages=[user("I live in Porto") | {"at": long_ago}])
    each.settle()
    [fact] = facts(each)
    history = get(each, f"/api/facts/{fact['id']}")["history"]
    assert [version["text"] for version in history] == ["I live in Porto", "I live in Ghent"]


def test_only_the_users_own_words_give_facts(api, model):
    model.script("I live in Oslo and I am allergic to nuts.")
    system = {"role": "system", "content": "I work at Acme."}
    post(api, "/v1/chat/completions", messages=[system, user("hello there")])
    post(api, "/ingest", session_id="s", user_msg="ok", assistant_msg="My dog is called Rex.")
    api.settle()
    assert facts(api, status="all") == []


def test_editing_a_message_takes_back_its_fact(api):
    talk = [user("hello there"), {"role": "assistant", "content": "I hear you."}]
    post(api, "/v1/chat/completions", messages=talk[:1])
    post(api, "/v1/chat/completions", messages=[*talk, user("I am allergic to peanuts")])
    post(api, "/v1/chat/completions", messages=[*talk, user("I am allergic to walnuts")])
    assert texts(api, status="all") == "I am allergic to walnuts"


def test_an_edited_fact_is_what_recall_gives_and_can_be_undone(each, clock, model):
    tell(each, clock, "My dog is called Biscuit")
    path = f"/api/facts/{facts(each)[0]['id']}"
    assert each.client.post(f"{path}/undo").status_code == 409
    patch(each, path, text="My dog is called Waffle")
    [hit] = post(each, "/api/recall", query="what is my dog called?", top_k=1)["results"]
    assert (hit["kind"], hit["text"]) == ("fact", "My dog is called Waffle")
    assert post(each, f"{path}/undo")["text"] == "My dog is called Biscuit"
    assert each.client.patch(path, json={"text": "  "}).status_code == 422


def test_a_fact_and_its_message_are_one_hit(api, clock):
    reply = tell(api, clock, "My dog is called Biscuit")
    hits = post(api, "/api/recall", query="dog Biscuit")["results"]
    assert [hit["kind"] for hit in hits if "Biscuit" in hit["text"]] == ["message"]
    [hit] = post(api, "/api/recall", query="dog", kinds=["fact"])["results"]
    assert (hit["kind"], hit["session_id"], hit["position"]) == ("fact", reply["session_id"], 0)


def test_allergies_and_pinned_facts_are_in_every_prompt(each, clock, model):
    tell(each, clock, "I am allergic to shellfish", "I play the oboe", "I work at Acme")
    oboe = next(fact for fact in facts(each) if "oboe" in fact["text"])
    patch(each, f"/api/facts/{oboe['id']}", pinned=True)
    say(each, "hi")
    opening = model.requests[-1]["messages"][0]["content"]
    assert "shellfish" in opening and "oboe" in opening and "Acme" not in model.last_prompt


@pytest.mark.parametrize("kind", ["message", "fact"])
def test_a_muted_memory_is_not_brought_up_nor_is_her_echo(api, clock, model, kind):
    model.script("Shellfish, noted.")
    tell(api, clock, "I am allergic to shellfish")
    hits = post(api, "/api/recall", query="allergic", kinds=[kind])["results"]
    patch(api, f"/api/marks/{hits[0]['id']}", muted=True)
    model.script("I don't know.")
    say(api, "what am I allergic to?")
    assert "shellfish" not in model.last_prompt.lower() and facts(api)[0]["muted"]
    patch(api, f"/api/marks/{hits[0]['id']}", muted=False)
    say(api, "what am I allergic to?")
    assert "shellfish" in model.last_prompt


def test_marking_a_message_outdated_ends_its_fact(each, clock):
    tell(each, clock, "I work at Acme")
    hit = post(each, "/api/recall", query="Acme")["results"][0]
    patch(each, f"/api/marks/{hit['id']}", outdated=True)
    assert facts(each) == [] and "Acme" in texts(each, status="ended")
    assert post(each, "/api/recall", query="Acme")["results"][0]["outdated"]
    patch(each, f"/api/marks/{hit['id']}", outdated=False)
    assert "Acme" in texts(each)
    assert each.client.patch("/api/marks/none", json={"muted": True}).status_code == 404


def test_a_fact_from_a_local_only_chat_stays_from_a_cloud(make_api, clock, model, database_url):
    api = make_api({"LLM_PRIMARY_LOCAL": "false", "LYRA_DATABASE_URL": database_url})
    reply = tell(api, clock, "I am allergic to shellfish")
    patch(api, f"/api/facts/{facts(api)[0]['id']}", text="I am allergic to all shellfish")
    patch(api, f"/api/sessions/{reply['session_id']}", local_only=True)
    assert say(api, "what am I allergic to?")["degraded"] is None
    assert "shellfish" not in model.last_prompt and facts(api)[0]["local_only"]


def test_the_graph_takes_recall_from_a_role_to_a_name(each, clock, model):
    others = [user(f"{name} adores {thing}") for name, thing in (("Bo", "jazz"), ("Cy", "chess"))]
    post(each, "/api/sessions", messages=others)
    tell(each, clock, "My sister Ida is vegan", "Ida has a dog called Rex")
    tell(each, clock, "Ida adores ceramics", "Rex is terrified of thunder")
    graph = get(each, "/api/graph")
    ida = next(entity for entity in graph["entities"] if entity["name"] == "Ida")
    assert ida["aliases"] == ["sister"] and ida["kind"] == "person"
    assert ("me", "sister", "Ida") in [(*r.values(),)[:3] for r in graph["relations"]]

    def ranked(query):
        return " | ".join(hit["text"] for hit in post(each, "/api/recall", query=query)["results"])

    found = ranked("what does my sister adore?")
    assert found.index("ceramics") < min(found.index("jazz"), found.index("chess"))
    say(each, "what scares my sister's dog?")
    assert "thunder" in model.last_prompt


def test_facts_are_listed_in_pages(api):
    for text in ("I play the oboe", "I work at Acme", "My cat is called Fig"):
        post(api, "/api/facts", text=text)
    first = get(api, "/api/facts", limit=2)
    rest = get(api, "/api/facts", limit=2, cursor=first["next_cursor"])
    assert len({fact["id"] for fact in first["facts"] + rest["facts"]}) == 3
    assert rest["next_cursor"] is None


def test_with_memory_off_no_fact_is_kept(make_api):
    api = make_api({"MEMORY_ENABLED": "false"})
    assert say(api, "I am allergic to shellfish")["receipts"] == []
    api.settle()
    assert facts(api) == []


GERMAN = "Ich wohne seit Jahren in Bremen, und mein Kater heißt Moritz."


def proposed(*found):
    """A fact's text, or its text and the number of the one that it replaces."""
    facts = [
        do("fact", what=f) if isinstance(f, str) else do("replace", what=f[0], n=f[1])
        for f in found
    ]
    return suggests(*facts, kind="lasting", language="de")


def ingest(api, text):
    post(api, "/ingest", session_id="s", user_msg=text, assistant_msg="")
    return api.settle()


def test_a_model_adds_only_what_it_can_quote(make_api, model):
    api = make_api({"NEOMEM_LLM": "PRIMARY"})
    model.script(proposed("Mein Kater heißt Moritz", "Ich habe ein Boot", "Ich wohne in Hamburg"))
    ingest(api, GERMAN)
    [fact] = facts(api)
    assert (fact["text"], fact["quote"]) == ("Mein Kater heißt Moritz", GERMAN)


def test_a_model_neither_doubles_a_fact_nor_retires_an_allergy(make_api, model, clock):
    api = make_api({"NEOMEM_LLM": "PRIMARY"})
    model.script(proposed("I am allergic to shellfish, badly"))
    ingest(api, "I am allergic to shellfish")
    clock.advance(days=1)
    model.script(proposed(("Mein Kater heißt Moritz", 1)))
    ingest(api, GERMAN)
    assert texts(api) == "Mein Kater heißt Moritz | I am allergic to shellfish"


def test_a_model_can_spot_a_conflict_that_code_cannot(make_api, model, clock):
    api = make_api({"NEOMEM_LLM": "PRIMARY"})
    old = post(api, "/api/facts", text="I live in Porto")
    clock.advance(days=1)
    model.script(proposed(("Ich wohne in Bremen", 1)))
    ingest(api, GERMAN)
    assert [(fact["id"], fact["text"]) for fact in facts(api)] == [
        (old["id"], "Ich wohne in Bremen")
    ]


def test_bad_json_is_a_visible_job_that_is_tried_again(make_api, model, clock):
    api = make_api({"NEOMEM_LLM": "PRIMARY"})
    model.script("Sure! Here you go.", proposed("Mein Kater heißt Moritz"))
    ingest(api, GERMAN)
    [trouble] = api.app.jobs.troubles(api.app.owner.id)
    assert "JSON" in trouble.error and facts(api) == []
    assert get(api, "/health")["jobs"]["retrying"] == 1
    clock.advance(minutes=1)
    api.settle()
    assert "Moritz" in texts(api) and not api.app.jobs.troubles(api.app.owner.id)


@pytest.mark.parametrize(
    ("env", "text"),
    [({"LLM_PRIMARY_SMALL": "true"}, GERMAN), ({}, "what is the capital of Peru?")],
)
def test_no_model_is_asked_if_it_is_small_or_there_is_nothing_to_find(make_api, model, env, text):
    api = make_api({"NEOMEM_LLM": "PRIMARY"} | env)
    ingest(api, text)
    assert model.requests == [] and not api.app.jobs.troubles(api.app.owner.id)


def test_a_cloud_is_not_asked_about_a_local_only_chat(make_api, model):
    api = make_api({"NEOMEM_LLM": "PRIMARY", "LLM_PRIMARY_LOCAL": "false"})
    say(api, GERMAN, local_only=True)
    api.settle()
    assert model.requests == [] and not api.app.jobs.troubles(api.app.owner.id)
