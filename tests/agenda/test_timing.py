"""When reminders reach the inbox."""

import pytest

from tests.support.agenda import TZ, Chat, go_to, inbox, live_until, local, reminders
from tests.support.calls import get, post


def add(api, text, due=None, **fields):
    api.app.turns.zone(api.app.owner, TZ)
    return post(api, "/api/reminders", text=text, due=due, **{"tz": TZ} | fields)


def times(api):
    return [item["at"][5:16] for item in inbox(api)]


def prefer(api, **chosen):
    assert api.client.patch("/api/agenda/preferences", json=chosen).status_code == 200


def test_a_relative_time_keeps_its_seconds(api, clock):
    clock.advance(seconds=17)
    Chat(api)("remind me to stir in 90 seconds")
    go_to(api, clock, "2027-03-08 12:01:46")
    assert inbox(api) == []
    go_to(api, clock, "2027-03-08 12:01:47")
    assert len(inbox(api)) == 1


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("I have a dentist appointment on thursday at 3pm", ["03-10T18:00", "03-11T14:00"]),
        (
            "my tax return is due on the 15th",
            ["03-12T09:00", "03-14T09:00", "03-15T09:00"],
        ),
        ("I have to collect the parcel on thursday", ["03-11T09:00", "03-12T09:00"]),
        ("remind me to collect the parcel on thursday at 3am", ["03-11T03:00"]),
        ("I have a flight on thursday at 6am", ["03-10T18:00", "03-11T08:00"]),
    ],
)
def test_each_kind_has_its_lead_time(api, clock, said, expected):
    Chat(api)(said)
    live_until(api, clock, "2027-03-27 12:00")
    assert times(api) == expected


def test_an_appointment_closes_by_itself_and_a_task_becomes_overdue(api, clock):
    add(api, "dentist", "2027-03-09T15:00", kind="appointment")
    add(api, "parcel", "2027-03-09")
    live_until(api, clock, "2027-03-11 12:00")
    assert [r["text"] for r in get(api, "/api/agenda")["overdue"]] == ["parcel"]
    assert [r["text"] for r in reminders(api, "done")] == ["dentist"]


def test_an_undated_thing_that_is_ignored_comes_less_often_and_moves_to_someday(api, clock):
    Chat(api)("I keep meaning to clean out the gutters")
    live_until(api, clock, "2027-08-01 12:00")
    assert times(api) == ["03-11T10:00", "03-18T10:00", "04-01T10:00"]
    assert reminders(api)[0]["someday"] and "gutters" in Chat(api)("show someday")["reply"]


def test_the_cap_holds_back_unasked_nudges_only(api, clock):
    prefer(api, daily_cap=1)
    Chat(api)("I have to collect the parcel tomorrow")
    Chat(api)("I need to pay the electrician tomorrow")
    for text in ("one", "two"):
        add(api, text, "2027-03-09T10:00")
    live_until(api, clock, "2027-03-09 21:00")
    assert times(api) == ["03-09T09:00", "03-09T10:00", "03-09T10:00"]


def test_a_daily_time_holds_across_a_clock_change(api, clock):
    clock.set(local("2027-03-26 12:00"))
    add(api, "pills", "2027-03-27T08:00", rrule="FREQ=DAILY;COUNT=3")
    add(api, "skipped hour", "2027-03-28T01:30")
    live_until(api, clock, "2027-04-05 12:00")
    assert [item["at"][5:] for item in inbox(api)] == [
        "03-27T08:00:00+00:00",
        "03-28T02:30:00+01:00",
        "03-28T08:00:00+01:00",
        "03-29T08:00:00+01:00",
    ]


def test_the_last_day_stands_in_for_the_31st(api, clock):
    add(api, "rent", "2027-03-31T09:00", rrule="FREQ=MONTHLY")
    live_until(api, clock, "2027-06-01 12:00")
    assert times(api) == ["03-31T09:00", "04-30T09:00", "05-31T09:00"]


def test_after_downtime_each_comes_once_also_with_two_workers(make_api, database_url, clock):
    env = {"LYRA_DATABASE_URL": database_url}
    api = make_api(env)
    add(api, "once", "2027-03-09T10:00")
    add(api, "hourly", "2027-03-08T13:00", rrule="FREQ=HOURLY")
    api.stop()
    clock.set(local("2027-03-15 12:30"))
    both = [make_api(env), make_api(env)]
    for api in both:
        api.settle()
    assert ["was due" in item["text"] for item in inbox(api)] == [True, True]
    for api in both:
        api.stop()
    api = make_api(env)
    api.settle()
    assert len(inbox(api)) == 2 and reminders(api)[1]["due"].startswith("2027-03-15T13:00")


def test_done_settles_one_occurrence_and_cancelling_ends_them(api, clock):
    path = f"/api/reminders/{add(api, 'pills', '2027-03-08T22:00', rrule='FREQ=DAILY')['id']}"
    go_to(api, clock, "2027-03-08 22:05")
    assert api.client.patch(path, json={"status": "done"}).json()["due"][:10] == "2027-03-09"
    go_to(api, clock, "2027-03-09 21:00")
    assert api.client.patch(path, json={"status": "done"}).json()["due"][:10] == "2027-03-10"
    api.client.patch(path, json={"status": "cancelled"})
    live_until(api, clock, "2027-03-20 12:00")
    assert len(inbox(api)) == 1


def test_a_briefing_comes_each_morning_that_has_something(api, clock):
    add(api, "parcel", "2027-03-10T15:00", kind="appointment")
    prefer(api, briefing_at="07:30")
    live_until(api, clock, "2027-03-12 12:00")
    [briefing] = [item for item in inbox(api) if not item["reminder_id"]]
    assert briefing["at"].startswith("2027-03-10T07:30") and "15:00 parcel" in briefing["text"]


def test_bad_input_is_named_and_changes_nothing(api):
    kept = add(api, "call Ada", "2027-03-09T10:00")
    for fields, cause in [
        ({"due": "2027-02-30T10:00"}, "not a real date"),
        ({"due": "30 February"}, "February"),
        ({"due": "whenever-ish"}, "not a time"),
        ({"due": "0001-01-01"}, "year"),
        ({"tz": "Mars/Olympus"}, "Unknown time zone"),
        ({"rrule": "FREQ=SECONDLY"}, "FREQ=SECONDLY"),
        ({"rrule": "FREQ=DAILY;INTERVAL=0"}, "INTERVAL=0"),
        ({"rrule": "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"}, "no such day"),
        ({"rrule": "FREQ=DAILY;UNTIL=20200101"}, "no occurrence"),
    ]:
        for response in (
            api.client.post("/api/reminders", json={"text": "x"} | fields),
            api.client.patch(f"/api/reminders/{kept['id']}", json=fields),
        ):
            assert response.status_code in (400, 422) and cause in response.text, fields
    assert reminders(api, "all") == [kept]


def test_lists_come_in_pages(api, clock):
    for number in range(3):
        add(api, f"thing {number}", "2027-03-08T11:00")
    api.settle()
    for path, name in (("/api/reminders", "reminders"), ("/api/inbox", "items")):
        first = get(api, path, limit=2)
        rest = get(api, path, cursor=first["next_cursor"])
        assert len({row["id"] for row in first[name] + rest[name]}) == 3


@pytest.mark.parametrize("apart", [False, True])
def test_a_warning_can_be_asked_for(api, clock, apart):
    chat = Chat(api)
    said = ["I have a dentist appointment today at 6pm.", "Remind me two hours before"]
    for message in said if apart else [" ".join(said)]:
        chat(message)
    live_until(api, clock, "2027-03-08 16:30")
    assert times(api) == ["03-08T16:00"] and len(reminders(api)) == 1


def test_a_nudge_that_waited_is_told_as_things_stand(api, clock):
    add(api, "call Ada", "2027-03-08T15:00")
    add(api, "dentist", "2027-03-08T15:00", kind="appointment")
    moved = add(api, "parcel", "2027-03-08T15:00")
    go_to(api, clock, "2027-03-08 15:00:01")  # no real clock is exact
    api.client.patch(f"/api/reminders/{moved['id']}", json={"due": "2027-03-12T10:00"})
    go_to(api, clock, "2027-03-08 20:00")
    reply = Chat(api)("Tell me about otters")["reply"]
    assert reply.partition("Reminder: ")[2] == "Call Ada (was due Mon 8 Mar at 15:00)."


def test_what_fell_due_in_long_downtime_still_reaches_someday(api, clock):
    Chat(api)("I have to collect the parcel on thursday")
    go_to(api, clock, "2027-03-25 12:00")
    assert not reminders(api)[0]["someday"]
    live_until(api, clock, "2027-04-02 12:00")
    assert reminders(api)[0]["someday"] and len(inbox(api)) == 1


@pytest.mark.parametrize(
    "said", ["I still have to collect the parcel", "that parcel to collect is such a pain"]
)
def test_speaking_of_an_overdue_errand_puts_off_someday(api, clock, said):
    Chat(api)("I have to collect the parcel on thursday")
    Chat(api)("I need to pay the electrician on thursday")
    live_until(api, clock, "2027-03-17 12:00")
    Chat(api)(said)
    live_until(api, clock, "2027-03-24 11:00")
    assert [r["someday"] for r in reminders(api)] == [False, True]
    live_until(api, clock, "2027-03-24 12:00")
    assert [r["someday"] for r in reminders(api)] == [True, True]


def test_a_long_snooze_hides_no_later_time_of_a_repeat(api, clock):
    Chat(api)("I have a physio appointment every Tuesday at 3pm")
    post(api, f"/api/reminders/{reminders(api)[0]['id']}/snooze", until="2027-03-18T10:00")
    live_until(api, clock, "2027-03-18 12:00")
    assert times(api) == ["03-09T14:00", "03-16T14:00", "03-18T10:00"]
