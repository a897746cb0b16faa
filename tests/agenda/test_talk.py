"""Reminders in chat."""

import pytest

from lyra.features.reminders.actions import NO_CHANNEL
from tests.support.agenda import TZ, Chat, go_to, inbox, local, reminders
from tests.support.calls import get, post, say, user


def dues(api):
    return [r["due"] and r["due"][:16] for r in reminders(api)]


def given(reply):
    return [receipt for receipt in reply["receipts"] if receipt["kind"] == "reminder"]


def test_a_passing_remark_is_brought_up_in_time_with_its_quote(
    make_api, database_url, model, clock
):
    api = make_api({"LYRA_DATABASE_URL": database_url})
    model.script("Try risotto.")
    reply = Chat(api)("what can I cook? ugh, and the car's inspection is due on the 12th")
    [receipt] = given(reply)
    assert reply["reply"] == "Try risotto." and NO_CHANNEL in receipt["text"]
    assert "12 Mar" in model.last_prompt

    go_to(api, clock, "2027-03-09 09:00")
    [item] = inbox(api)
    assert "inspection is due on the 12th" in item["text"]
    chat = Chat(api)
    assert item["text"] in chat("hello")["reply"]
    assert "inspection" not in chat("hello again")["reply"]


def test_with_no_model_the_notice_starts_with_what_was_done(make_api, model):
    model.stop()
    reply = Chat(make_api())("remind me to call Ada tomorrow at 4pm")
    assert reply["reply"].startswith("Reminder set: call Ada (tomorrow at 16:00)")


def test_she_asks_for_what_and_when(api, model):
    chat = Chat(api)
    assert "What" in chat("set a reminder")["reply"]
    assert "When" in chat("water the ferns")["reply"]
    assert "tomorrow at 16:00" in chat("tomorrow at 4pm")["reply"]
    assert "What" in chat("remind me on friday at 9am")["reply"]
    chat("to ring the bank")
    assert [r["text"] for r in reminders(api)] == ["water the ferns", "ring the bank"]
    assert dues(api) == ["2027-03-09T16:00", "2027-03-12T09:00"] and model.requests == []


def test_it_can_be_moved_snoozed_and_undone(api, clock):
    chat = Chat(api)
    first = chat("remind me to call Ada on wednesday at 3pm")
    chat("make that 4pm")
    chat("no, make it 9:30")
    assert dues(api) == ["2027-03-10T21:30"]
    chat("remind me at 6 instead")
    assert dues(api) == ["2027-03-10T18:00"]
    chat("actually 4pm")
    assert dues(api) == ["2027-03-10T16:00"]
    moved = chat("move the Ada reminder to thursday")
    assert dues(api) == ["2027-03-11T16:00"]
    post(api, f"/api/receipts/{given(moved)[0]['id']}/undo")

    go_to(api, clock, "2027-03-10 16:00")
    assert "16:20" in Chat(api)("snooze it for 20 minutes")["reply"]
    go_to(api, clock, "2027-03-10 16:20")
    assert len(inbox(api)) == 2
    post(api, f"/api/receipts/{given(first)[0]['id']}/undo")
    assert reminders(api, "all") == inbox(api) == []


def test_mentioning_it_twice_makes_one_and_another_time_makes_two(api):
    Chat(api)("I need to renew the parking permit by friday")
    again = Chat(api)("remind me to renew the parking permit on friday")
    assert len(reminders(api)) == 1 and "Already" in given(again)[0]["text"]
    Chat(api)("remind me to take my pills tomorrow at 8am")
    Chat(api)("remind me to take my pills tomorrow at 8pm")
    assert len(reminders(api)) == 3


def test_a_remark_in_another_chat_closes_it_and_can_be_undone(api):
    Chat(api)("I need to renew the parking permit by friday")
    Chat(api)("still haven't done the permit")
    assert len(reminders(api)) == 1
    [receipt] = given(Chat(api)("Permit's done"))
    assert [r["status"] for r in reminders(api, "all")] == ["done"]
    post(api, f"/api/receipts/{receipt['id']}/undo")
    assert len(reminders(api)) == 1


def test_when_it_could_be_either_she_asks(api):
    for text in ("renew the parking permit", "collect the building permit"):
        post(api, "/api/reminders", text=text)
    chat = Chat(api)
    assert "Which" in chat("Permit's done")["reply"] and len(reminders(api)) == 2
    chat("the parking one")
    assert [r["text"] for r in reminders(api)] == ["collect the building permit"]


def test_a_clash_is_pointed_out(api):
    Chat(api)("I have a dentist appointment on thursday at 3pm")
    assert "clashes" in Chat(api)("I have a job interview on thursday at 3:30pm")["reply"]
    assert "clashes" not in Chat(api)("I have a haircut appointment on thursday at 6pm")["reply"]


def test_the_week_is_listed_by_code(api, model):
    post(api, "/api/reminders", text="bins", due="2027-03-09T07:00", rrule="FREQ=WEEKLY", tz=TZ)
    post(api, "/api/reminders", text="tax", due="2027-03-01", tz=TZ)
    post(api, "/api/reminders", text="far off", due="2027-05-01", tz=TZ)
    week = Chat(api)("what's on this week?")["reply"]
    assert week == "Overdue:\n- tax (Mon 1 Mar)\n\nTomorrow:\n- 07:00 bins"
    assert Chat(api)("what's on next week?")["reply"] == "Tue 16 Mar:\n- 07:00 bins"
    assert "far off" in Chat(api)("show my reminders")["reply"] and model.requests == []


@pytest.mark.parametrize(
    "message",
    [
        "what's on TV tonight?",
        "what is tomorrow",
        "done",
        "cancel my gym membership",
        "make it shorter",
    ],
)
def test_ordinary_talk_is_no_command(api, model, message):
    post(api, "/api/reminders", text="call Ada", due="2027-03-20")
    assert Chat(api)(message)["reply"] == model.default and len(reminders(api)) == 1


def test_a_reminder_that_the_model_only_claims_is_corrected(api, model):
    model.script("Sure, I'll remind you tomorrow!", "Shall I set a reminder?", "I'll remind you.")
    assert "no reminder was set" in Chat(api)("the soup was good")["reply"]
    assert "no reminder" not in Chat(api)("the soup was good")["reply"]
    assert "no reminder" not in Chat(api)("remind me to buy leeks tomorrow")["reply"]


def test_another_client_gets_one_plain_line_and_no_second_reminder_on_regenerating(api, model):
    asked = {"messages": [user("remind me to call Ada tomorrow at 4pm")], "session_id": "s"}
    for _ in range(2):
        content = post(api, "/v1/chat/completions", **asked)["choices"][0]["message"]["content"]
        reply, line = content.split("\n\n")
        assert reply == model.default and line.startswith("[Reminder set: call Ada")
    assert len(reminders(api, "all")) == 1


def test_old_messages_set_no_stale_reminders(api):
    def ingest(text, at):
        post(api, "/ingest", session_id="s", user_msg=text, assistant_msg="ok", at=at, tz=TZ)

    ingest("remind me to call Ada tomorrow at 4pm", "2027-03-01T10:00:00")
    ingest("I keep meaning to fix the gate", "2026-03-01T10:00:00")
    post(api, "/api/sessions", messages=[user("remind me to feed the cat tomorrow")])
    ingest("remind me to vote on 20 March", "2027-03-01T10:00:00")
    api.settle()
    assert [r["text"] for r in reminders(api, "all")] == ["vote"]


def test_an_impossible_date_is_named_and_nothing_is_lost(api):
    chat = Chat(api)
    assert "February" in chat("remind me to pay Ada on 30 February")["reply"]
    assert dues(api) == [None]
    chat("28 March")
    assert dues(api) == ["2027-03-28T09:00"]


def test_an_undated_thing_comes_up_when_its_topic_returns(api):
    chat = Chat(api)
    chat("next time we talk about the greenhouse, remind me to ask about the vents")
    assert "Reminder:" not in chat("the greenhouse is warm")["reply"]
    assert "Reminder:" not in Chat(api)("what is the capital of Peru?")["reply"]
    assert "vents" in Chat(api)("I was out in the greenhouse again")["reply"]
    assert "Reminder:" not in Chat(api)("the greenhouse is so warm")["reply"]


def test_a_local_only_reminder_stays_from_a_cloud(make_api, model, clock):
    api = make_api({"LLM_PRIMARY_LOCAL": "false"})
    say(api, "remind me to call the clinic in 5 minutes", local_only=True)
    clock.advance(minutes=5)
    api.settle()
    chat = Chat(api)
    assert "clinic" in chat("hello")["reply"]
    chat("what's on today?")
    chat("thanks for that")
    assert model.requests and "clinic" not in str(model.requests)


@pytest.mark.parametrize("said", ["move the clinic to Friday", "I called the clinic"])
def test_a_regenerated_receipt_of_a_local_only_reminder_stays_from_a_cloud(make_api, model, said):
    api = make_api({"LLM_PRIMARY_LOCAL": "false"})
    say(api, "remind me to call the clinic in Tavira tomorrow", local_only=True)
    asked = [user(said)]
    for _ in range(2):
        answer = post(api, "/v1/chat/completions", messages=asked, session_id="s")
    assert "Tavira" in answer["choices"][0]["message"]["content"]
    say(api, "thanks for that", session_id="s")
    assert model.requests and "Tavira" not in str(model.requests)


def test_off_the_record_sets_none_and_says_so(api):
    reply = say(api, "remind me to call Ada tomorrow", off_the_record=True)
    assert "No reminder was set" in reply["reply"] and reminders(api, "all") == []


@pytest.mark.parametrize("how", ["words", "session"])
def test_forgetting_takes_the_reminder_and_all_that_repeats_it(api, clock, home, how):
    post(api, "/api/reminders", text="feed the cat", due="2027-03-20")
    api.client.patch("/api/agenda/preferences", json={"briefing_at": "18:30"})
    said = Chat(api)("remind me to call Zebulon today at 6pm")
    clock.set(local("2027-03-08 18:30"))
    api.settle()
    assert len(inbox(api)) == 2 and "Zebulon" in Chat(api)("hello")["reply"]
    if how == "words":
        assert post(api, "/api/forget", text="Zebulon", confirm=True)["counts"]["reminder"] == 1
    else:
        api.client.delete(f"/api/sessions/{said['session_id']}")
    assert [r["text"] for r in reminders(api, "all")] == ["feed the cat"]
    assert not [p for p in home.rglob("*") if p.is_file() and b"zebulon" in p.read_bytes().lower()]


def test_perceive_shows_what_would_be_set_and_stores_nothing(api):
    text, now = "remind me to stretch every morning at 6:30", "2027-01-21T15:33:00-03:00"
    seen = post(api, "/api/perceive", text=text, now=now, tz="America/Sao_Paulo")
    [found] = seen["reminders"]
    assert seen["wants_reminder"] and found["explicit"] and "DAILY" in found["rrule"]
    assert (found["text"], found["date"], found["time"]) == ("stretch", "2027-01-22", "06:30")
    assert reminders(api, "all") == get(api, "/api/sessions")["sessions"] == []


def test_only_a_word_of_moving_moves_what_is_named_loosely(api):
    Chat(api)("I have the dentist on thursday at 3pm")
    Chat(api)("actually I have lunch with the dentist on friday at 1pm")
    assert dues(api) == ["2027-03-11T15:00", "2027-03-12T13:00"]
