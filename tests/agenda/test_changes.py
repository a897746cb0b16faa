"""Changing reminders later on, and from elsewhere."""

from datetime import timedelta

import pytest

from tests.support.agenda import TZ, Chat, go_to, inbox, live_until, local, reminders
from tests.support.calls import get, post, send, user

AWAY = "America/Los_Angeles"


def dues(api):
    return [r["due"] and r["due"][:16] for r in reminders(api)]


@pytest.mark.parametrize("change", ["make that 9am", "cancel that reminder"])
def test_a_repeat_goes_on_after_a_late_undo(api, clock, change):
    chat = Chat(api)
    chat("remind me to water the ferns every day at 8am")
    [receipt] = chat(change)["receipts"]
    live_until(api, clock, "2027-03-11 12:00")
    post(api, f"/api/receipts/{receipt['id']}/undo")
    live_until(api, clock, "2027-03-12 08:00")
    assert "12 Mar at 08:00" in inbox(api)[-1]["text"]


def test_a_reopened_repeat_goes_on(api, clock):
    Chat(api)("remind me to water the ferns every day at 8am")
    path = f"/api/reminders/{reminders(api)[0]['id']}"
    api.client.patch(path, json={"status": "cancelled"})
    go_to(api, clock, "2027-03-11 12:00")
    api.client.patch(path, json={"status": "open"})
    live_until(api, clock, "2027-03-12 08:00")
    assert len(inbox(api)) == 1


def test_a_change_is_read_in_the_zone_where_it_is_said(api, clock):
    Chat(api)("remind me to call Ada tomorrow at 8pm")
    away = Chat(api, AWAY)
    assert "tomorrow at 16:00" in away("move Ada to 4pm")["reply"]
    Chat(api)("remind me to pay Bo tomorrow at 8pm")
    away("snooze Bo for 20 minutes")
    clock.set(clock() + timedelta(minutes=20))
    api.settle()
    assert "Bo" in inbox(api)[0]["text"]


def test_a_day_with_no_time_stays_that_day_abroad(api):
    Chat(api, "Asia/Tokyo")("remind me to pay Ada on 12 March")
    assert Chat(api, AWAY)("what's on 12 March?")["reply"] == "Fri 12 Mar:\n- pay Ada"
    Chat(api, AWAY)("remind me to pay Ada on 12 March")
    assert len(reminders(api)) == 1


def test_a_snooze_holds_as_the_clocks_go_back(api, clock):
    clock.set(local("2027-10-31 01:50"))
    chat = Chat(api)
    chat("remind me to take the loaf out in 5 minutes")
    chat("snooze it for 20 minutes")
    for minutes, count in (19, 0), (1, 1):
        clock.set(clock() + timedelta(minutes=minutes))
        api.settle()
        assert len(inbox(api)) == count


@pytest.mark.parametrize(
    ("said", "due"),
    [
        ("push it back by an hour", "2027-03-27T16:00"),
        ("push it back 12 hours", "2027-03-28T04:00"),
        ("delay Ada by 2 days", "2027-03-29T15:00"),
        ("delay Ada by 2.5 days", "2027-03-30T04:00"),
        ("bring it forward 30 minutes", "2027-03-27T14:30"),
    ],
)
def test_it_can_be_moved_by_an_amount(api, said, due):
    chat = Chat(api)
    chat("remind me to call Ada on 27 March at 3pm")
    chat(said)
    assert dues(api) == [due]


@pytest.mark.parametrize("said", ["stop the server", "change the server to 2"])
def test_an_order_about_something_else_changes_none(api, model, said):
    Chat(api)("remind me to renew the server lease on 20 March at 9am")
    assert Chat(api)(said)["reply"].startswith(model.default)
    assert dues(api) == ["2027-03-20T09:00"]


@pytest.mark.parametrize("said", ["thanks", "actually, tell me a joke"])
def test_talk_that_moves_on_is_no_answer(api, said):
    chat = Chat(api)
    chat("set a reminder")
    chat(said)
    assert reminders(api) == []


@pytest.mark.parametrize(("answer", "left"), [("yes", 0), ("no", 2), ("all but Ada", 2)])
def test_cancelling_all_takes_a_yes(api, answer, left):
    for text in "call Ada", "pay Bo":
        post(api, "/api/reminders", text=text)
    chat = Chat(api)
    assert "Which" in chat("snooze it")["reply"]
    assert "(2)" in chat("cancel all my reminders")["reply"]
    chat(answer)
    assert len(reminders(api)) == left


def test_a_month_is_listed_whole(api):
    Chat(api)("remind me to vote on 20 April")
    assert "vote" in Chat(api)("what's on in April?")["reply"]


def test_a_second_warning_says_which_it_replaces(api):
    chat = Chat(api)
    chat("remind me to call Ada on 20 March at 3pm")
    chat("remind me 2 days before")
    assert "in place of Thu 18 Mar" in chat("remind me 10 minutes before")["receipts"][0]["text"]


def test_an_old_message_does_not_move_a_newer_reminder(api):
    Chat(api)("I have a dentist appointment on 25 March at 3pm")
    said = "my dentist appointment is now on 20 March at 10am"
    post(
        api,
        "/ingest",
        session_id="s",
        user_msg=said,
        assistant_msg="ok",
        at="2027-03-01T10:00:00",
        tz=TZ,
    )
    api.settle()
    assert dues(api) == ["2027-03-25T15:00"]


def test_history_sent_again_with_her_asides_sets_nothing_twice(api):
    history = []
    for said in "remind me to call Ada tomorrow at 4pm", "make that 5pm", "lovely weather":
        history.append(user(said))
        history.append(post(api, "/v1/chat/completions", messages=history)["choices"][0]["message"])
    assert len(reminders(api, "all")) == 1 and dues(api)[0].endswith("17:00")
    assert len(get(api, "/api/sessions")["sessions"]) == 1


def test_quiet_hours_are_those_of_where_the_user_is(api, clock):
    Chat(api)("the car's inspection is due on the 12th")
    Chat(api, AWAY)("hello")
    live_until(api, clock, "2027-03-09 07:59", AWAY)
    assert inbox(api) == []
    live_until(api, clock, "2027-03-09 08:00", AWAY)
    assert len(inbox(api)) == 1


def test_editing_the_message_replaces_its_reminder(api):
    history = [user("hello"), {"role": "assistant", "content": "Hi."}]
    for hour in 4, 6:
        said = user(f"remind me to call Ada tomorrow at {hour}pm")
        post(api, "/v1/chat/completions", messages=[*history, said], session_id="s")
    assert [due[11:] for due in dues(api)] == ["18:00"]


@pytest.mark.parametrize(
    ("lead", "warned"),
    [
        ("an hour and a half", "2027-03-20T13:30"),
        ("2.5 days", "2027-03-18T03:00"),
        ("the week", "2027-03-13T15:00"),
        ("the evening", "2027-03-19T15:00"),
        ("some time", None),
        ("9999 years", None),
    ],
)
def test_a_warning_is_no_reminder_of_its_own(api, lead, warned):
    Chat(api)(f"I have the dentist on 20 March at 3pm, remind me {lead} before")
    [dentist] = reminders(api)
    assert dentist["due"].startswith("2027-03-20T15:00")
    assert (dentist["snoozed_until"] and dentist["snoozed_until"][:16]) == warned


def test_an_errand_to_move_something_is_not_moved_by_its_own_word(api):
    Chat(api)("remind me to move the car on Thursday at 8am")
    Chat(api)("remind me to move the car on Friday at 8am")
    assert dues(api) == ["2027-03-11T08:00", "2027-03-12T08:00"]


@pytest.mark.parametrize(
    ("said", "edit", "due", "status"),
    [
        ("make that 5pm", {"status": "done"}, "2027-03-20T15:00", "done"),
        ("cancel that reminder", {"due": "2027-03-25T10:00"}, "2027-03-25T10:00", "open"),
    ],
)
def test_undo_leaves_what_was_edited_since(api, clock, said, edit, due, status):
    chat = Chat(api)
    chat("remind me to call Ada on 20 March at 3pm")
    [receipt] = chat(said)["receipts"]
    send(api, "PATCH", f"/api/reminders/{reminders(api, 'all')[0]['id']}", text="ring Bo", **edit)
    post(api, f"/api/receipts/{receipt['id']}/undo")
    [now] = reminders(api, "all")
    assert (now["text"], now["due"][:16], now["status"]) == ("ring Bo", due, status)
    live_until(api, clock, "2027-03-25 12:00")
    assert [item["at"][:16] for item in inbox(api)] == ([due] if status == "open" else [])


def test_undoing_a_move_reopens_an_appointment_that_closed_by_itself(api, clock):
    chat = Chat(api)
    chat("I have a dentist appointment on Friday at 3pm")
    [receipt] = chat("move the dentist to tomorrow")["receipts"]
    live_until(api, clock, "2027-03-10 12:00")
    assert dues(api) == []
    post(api, f"/api/receipts/{receipt['id']}/undo")
    assert dues(api) == ["2027-03-12T15:00"]


@pytest.mark.parametrize("in_chat", [True, False])
def test_a_counted_repeat_gains_nothing_from_a_new_time(api, clock, in_chat):
    rule = "FREQ=DAILY;COUNT=4"
    made = post(api, "/api/reminders", text="pills", due="2027-03-09T08:00", rrule=rule, tz=TZ)
    live_until(api, clock, "2027-03-10 12:00")
    if in_chat:
        Chat(api)("move the pills to 9am")
    else:
        send(api, "PATCH", f"/api/reminders/{made['id']}", due="2027-03-11T09:00")
    live_until(api, clock, "2027-03-20 12:00")
    assert [item["at"][8:13] for item in inbox(api)] == ["09T08", "10T08", "11T09", "12T09"]
