"""When the mind is asked, what it is shown, and what happens when it fails."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from lyra.turn.parts import act
from tests.support.agenda import reminders
from tests.support.calls import complete, forget, get, post, say, step
from tests.support.mind import do, mind_env, suggests, todo
from tests.support.model_server import Gate, Status

REMARK = "got roped into judging the bake-off, friday. why me"
JUDGING = suggests(todo("judging the bake-off", "friday"), kind="upcoming")


@pytest.mark.parametrize(
    "said", ["morning!", "what's the capital of Peru?", "haha that's brilliant"]
)
def test_small_talk_and_questions_cost_one_call(talk, model, mind, said):
    talk(said)
    assert (len(model.requests), len(mind.requests)) == (1, 0)


@pytest.mark.parametrize("fault", [Status(500), "Sure thing!", '{"actions": 3}', "slow"])
def test_if_the_mind_fails_the_rules_answer_and_the_trace_says_so(api, mind, monkeypatch, fault):
    monkeypatch.setattr(act, "PATIENCE", 2.0 if fault == "slow" else 120)
    mind.script(Gate() if fault == "slow" else fault)
    said = say(api, "remind me to descale the kettle")
    assert [r["text"] for r in reminders(api)] == ["descale the kettle"] and said["receipts"]
    trace = step(api, said["turn_id"], "act")
    assert trace["by"] == "rules" and "the rules answered" in trace["degraded"]


def test_a_remark_is_read_after_the_reply_and_delays_nothing(api, mind):
    mind.script(held := Gate(JUDGING))
    said = say(api, REMARK)
    assert held.reached.wait(120) and said["reply"] == "I hear you." and not reminders(api)
    assert get(api, "/health")["jobs"]["pending"]
    held.release.set()
    api.settle()
    [receipt] = get(api, f"/api/sessions/{said['session_id']}")["messages"][0]["receipts"]
    assert receipt["text"].startswith("Reminder set: judging the bake-off")


def test_a_client_without_receipts_is_told_of_a_late_one_once(api, mind):
    mind.script(JUDGING)
    complete(api, history := [], REMARK)
    api.settle()
    for _ in range(2):
        complete(api, history, "thanks")
    assert ["[Reminder set: judging" in m["content"] for m in history[1::2]] == [False, True, False]


def test_a_correction_waits_for_the_remark_that_it_corrects(api, mind):
    mind.script(held := Gate(), JUDGING, suggests(do("move", n=1, when="saturday")))
    chat = say(api, REMARK)["session_id"]
    assert held.reached.wait(120)
    say(api, "please move the bake-off to saturday actually", session_id=chat)
    mind.default = JUDGING
    api.settle()
    assert [r["due"][:10] for r in reminders(api)] == ["2026-03-14"]


def test_what_is_forgotten_while_the_mind_thinks_is_not_kept(api, mind):
    mind.script(held := Gate(JUDGING))
    say(api, REMARK)
    assert held.reached.wait(120)
    forget(api, "bake-off")
    held.release.set()
    api.settle()
    assert not reminders(api)


def test_a_question_that_holds_forgotten_words_goes_too(api, model, mind):
    chats = [
        say(api, text)
        for text in (
            "I worked on the canoe all weekend",
            "the canoe needs more varnish than I thought",
            "made good progress on the canoe",
        )
    ]
    assert "project?" in chats[-1]["reply"]
    forget(api, "canoe")
    say(api, "yes", session_id=chats[-1]["session_id"])
    assert get(api, "/api/projects")["projects"] == []


def test_a_cloud_mind_is_shown_nothing_local_only(make_api, mind):
    api = make_api(mind_env(mind, LOCAL="false"))
    say(api, "remind me about the clinic results", local_only=True)
    say(api, REMARK, local_only=True)
    api.settle()
    assert not mind.requests and reminders(api)
    say(api, "pencil in a chat about the results for 7am")
    assert mind.requests and "clinic" not in str(mind.requests)


def test_a_small_model_is_never_the_mind(make_api, mind):
    api = make_api(mind_env(mind, SMALL="true"))
    said = say(api, "remind me to descale the kettle")
    assert say(api, "I have the dentist on Friday at 2pm")["receipts"] and said["receipts"]
    api.settle()
    assert not mind.requests and not step(api, said["turn_id"], "act")["degraded"]


def test_off_the_record_asks_no_mind(api, mind):
    say(api, "set an alarm for 7am", off_the_record=True)
    api.settle()
    assert not mind.requests and not reminders(api)


@pytest.mark.parametrize(
    ("env", "chain"),
    [
        ({"CORTEX_LLM": "MIND"}, ("MIND",)),
        ({"CORTEX_LLM": "MIND", "NEOMEM_LLM": "PRIMARY"}, ("PRIMARY",)),
        ({"CORTEX_LLM": "MIND", "NEOMEM_LLM": "none"}, ()),
        ({"ACT_LLM": "none"}, ()),
    ],
)
def test_the_role_follows_the_mind_unless_facts_have_a_reader(make_api, mind, env, chain):
    api = make_api(mind_env(mind) | {"ACT_LLM": None, "NEOMEM_LLM": None} | env)
    assert api.app.settings.roles["ACT_LLM"] == chain


def test_perceive_stays_the_rules_reading(api, mind):
    assert post(api, "/api/perceive", text="set an alarm for 7am")["dates"] and not mind.requests


def test_a_null_in_the_answer_spoils_nothing(talk, api):
    talk("remind me about stamps", do("todo", what="stamps", when=None, n=None))
    assert api.app.acting.model_works and len(reminders(api)) == 1


def test_what_is_forgotten_while_a_turn_asks_the_mind_justifies_nothing(talk, api, mind):
    talk("Zorblat is the name of a good podiatrist, apparently")
    mind.script(held := Gate(suggests(todo("podiatrist Zorblat", "friday 3pm"))))
    with ThreadPoolExecutor() as pool:
        saying = pool.submit(say, api, "can you pencil that in for friday 3pm", session_id=talk.id)
        assert held.reached.wait(120)
        forget(api, "Zorblat")
        held.release.set()
        saying.result()
    api.settle()
    assert "Zorblat" not in str(reminders(api))


def test_a_second_try_does_not_overrule_what_was_said_since(api, mind, clock):
    post(api, "/api/reminders", text="dentist", due="2026-03-12T10:00")
    mind.default = "rubbish"
    say(api, "could you switch my dentist over to friday, if possible")
    api.settle()
    clock.advance(seconds=2)
    say(api, "move the dentist to saturday")
    mind.default, asked = suggests(do("move", n=1, when="friday")), len(mind.requests)
    clock.advance(minutes=10)
    api.settle()
    assert len(mind.requests) > asked and reminders(api)[0]["due"][:10] == "2026-03-14"


@pytest.mark.parametrize(
    ("said", "suggested"),
    [
        ("pencil in the bake-off for friday 3pm", todo("bake-off", "friday 3pm")),
        ("Soy celíaca desde hace años", do("fact", what="Soy celíaca")),
    ],
)
def test_regenerating_does_not_bring_back_what_was_undone(talk, api, said, suggested):
    [receipt] = talk(said, suggested, reply="I'll remind you.", language="es")["receipts"]
    post(api, f"/api/receipts/{receipt['id']}/undo")
    message = get(api, f"/api/sessions/{talk.id}")["messages"][0]
    api.client.post(
        "/api/ui/chat", json={"message": said, "session_id": talk.id, "replaces": message["id"]}
    )
    api.settle()
    assert reminders(api) == get(api, "/api/facts")["facts"] == []
