"""Notifications on a loopback webhook, and their links."""

import threading

import pytest

from tests.support.access import bearer, token
from tests.support.agenda import Chat, go_to, inbox, reminders
from tests.support.calls import get, post, say
from tests.support.programs import wait_until
from tests.support.servers import run_lyra
from tests.support.webhook import SECRET, Webhook


@pytest.fixture
def hook():
    with Webhook() as hook:
        yield hook


@pytest.fixture
def start(make_api, hook):
    def started(**env):
        api = make_api({"LYRA_NOTIFY": hook.url, **env})
        api.app.agenda.outbox.serving_at(api.url)
        return api

    return started


def remind(api, text="water the ferns", due="2027-03-08T13:00", **fields):
    return post(api, "/api/reminders", text=text, due=due, tz="Europe/Lisbon", **fields)


def deliveries(api, which=-1):
    return get(api, f"/api/inbox/{inbox(api)[which]['id']}/deliveries")["deliveries"]


def test_two_workers_and_a_restart_send_once(start, hook, clock, database_url):
    first, second = (start(LYRA_DATABASE_URL=database_url) for _ in range(2))
    for number in range(5):
        remind(first, f"errand {number}")
    go_to(first, clock, "2027-03-08 13:00")
    go_to(first, clock, "2027-03-08 13:01")
    first.stop()
    second.stop()
    api = start(LYRA_DATABASE_URL=database_url)
    go_to(api, clock, "2027-03-08 14:00")
    assert sorted(sent["message"][:8] for sent in hook.received) == [
        f"Errand {n}" for n in range(5)
    ]
    assert [(d["state"], d["attempts"]) for d in deliveries(api)] == [("sent", 1)]


def test_a_send_under_way_at_shutdown_is_not_repeated(start, hook, clock):
    api = start()
    hook.open.clear()
    remind(api, due="2027-03-08T12:00")
    wait_until(lambda: hook.received, "the send to begin")
    stopping = threading.Thread(target=api.stop)
    stopping.start()
    stopping.join(1)
    hook.open.set()
    stopping.join()
    go_to(start(), clock, "2027-03-08 12:30")
    assert len(hook.received) == 1


def test_a_refusal_is_retried_shown_and_kept_out_of_the_log(start, hook, clock, caplog):
    api = start(LYRA_NOTIFY=f"{hook.url}?optional=yes")
    hook.status = 503
    remind(api)
    go_to(api, clock, "2027-03-08 13:00")
    (waiting,) = deliveries(api)
    assert (waiting["state"], waiting["sent_at"]) == ("waiting", None)
    assert "503" in waiting["detail"]
    assert get(api, "/health")["jobs"]["retrying"] == 1
    for hour in range(14, 21):
        go_to(api, clock, f"2027-03-08 {hour}:00")
    assert [(d["state"], d["attempts"]) for d in deliveries(api)] == [("failed", 8)]
    assert get(api, "/health")["status"] == "degraded"
    assert "notify gave up" in " ".join(run_lyra("doctor").stdout.split())
    assert "503" in caplog.text
    assert SECRET not in caplog.text and "ferns" not in caplog.text

    hook.status = 200
    remind(api, "feed the cat", "2027-03-08T20:00")
    assert api.settle()["jobs"] == {"pending": 0, "failed": 0}


def test_a_retry_arrives_unless_the_reminder_was_closed(start, hook, clock):
    api = start()
    hook.status = 500
    closed = remind(api, "closed", "2027-03-08T12:30")
    go_to(api, clock, "2027-03-08 12:30")
    remind(api, "wanted", "2027-03-08T12:30")
    api.settle()
    api.client.patch(f"/api/reminders/{closed['id']}", json={"status": "done"})
    hook.status, hook.received = 200, []
    go_to(api, clock, "2027-03-08 12:31")
    assert [sent["message"][:6] for sent in hook.received] == ["Wanted"]
    assert [deliveries(api, n)[0]["state"] for n in (0, 1)] == ["skipped", "sent"]


def test_a_hanging_channel_holds_up_no_other(start, hook, clock):
    with Webhook() as hanging:
        hanging.open.clear()
        api = start(LYRA_NOTIFY=f"{hanging.url}?rto=600, {hook.url}")
        for number in range(8):
            remind(api, f"errand {number}", "2027-03-08T12:00")

        def all_arrived():
            clock.advance(seconds=0.02)
            return len(hook.received) == 8

        wait_until(all_arrived, "the other channel to get all")
        assert len(hanging.received) == 1


def test_a_process_without_the_setting_leaves_sending_to_the_server(start, make_api, hook, clock):
    start().stop()
    command = make_api({})
    remind(command)
    go_to(command, clock, "2027-03-08 13:00")
    command.stop()
    assert hook.received == []
    start().settle()
    assert len(hook.received) == 1


def test_channels_are_added_tested_and_removed_without_showing_their_urls(api, hook, clock):
    channel = post(api, "/api/channels", url=hook.url)
    assert post(api, "/api/channels", url=f" {hook.url}\n") == channel
    assert get(api, "/api/channels")["channels"] == [channel | {"url": "json://…", "fixed": False}]
    post(api, f"/api/channels/{channel['id']}/test")
    assert len(hook.received) == 1
    assert "channel" not in Chat(api)("Remind me to call Ada at 3pm")["receipts"][0]["text"]
    hook.status = 401
    refused = api.client.post(f"/api/channels/{channel['id']}/test")
    assert refused.status_code == 502 and "401" in refused.text
    for bad in (SECRET, f"nosuch://{SECRET}", "json://", f"http://127.0.0.1/{SECRET}", "x" * 3000):
        response = api.client.post("/api/channels", json={"url": bad})
        assert response.status_code == 400 and SECRET not in response.text
    assert api.client.delete(f"/api/channels/{channel['id']}").is_success
    go_to(api, clock, "2027-03-08 15:00")
    assert deliveries(api) == []


def test_a_bad_setting_is_named_by_its_place(hook):
    ended = run_lyra("serve", env={"LYRA_NOTIFY": f"{hook.url},nosuch://{SECRET}"})
    assert ended.returncode and "LYRA_NOTIFY, URL 2 of 2" in ended.stderr
    assert SECRET not in ended.stdout + ended.stderr


def test_text_stays_text(start, hook):
    api = start(LYRA_NOTIFY=f"{hook.url}?format=html {hook.url}?format=markdown")
    remind(api, "<b>x</b> [y](z) @everyone", "2027-03-08T12:00")
    api.settle()
    html, markdown = sorted((s["message"] for s in hook.received), key=lambda m: "&lt;" not in m)
    assert "&lt;b&gt;" in html and "<b>" not in html
    assert "[y](z)" not in markdown and "@everyone" not in markdown
    assert {sent["title"] for sent in hook.received} == {"Lyra"}


def test_discreet_and_local_only_say_nothing_of_it(start, hook, clock):
    api = start()
    session = post(api, "/api/sessions", messages=[], local_only=True)["id"]
    say(api, "Remind me to water the ferns in 5 minutes", session_id=session)
    go_to(api, clock, "2027-03-08 12:06")
    pages = [api.client.get(hook.link("Done")).text]
    api.client.patch("/api/agenda/preferences", json={"discreet": True})
    remind(api, "repot the ferns")
    go_to(api, clock, "2027-03-08 13:00")
    pages.append(api.client.get(hook.link("Done")).text)
    assert len(hook.received) == 2 and all("Mark as done" in page for page in pages)
    assert "ferns" not in f"{hook.received}{pages}"


def test_a_link_acts_only_on_a_post_and_only_as_signed(start, hook, clock):
    api = start()
    remind(api, "water <b>ferns")
    go_to(api, clock, "2027-03-08 13:00")
    done, snooze = hook.link("Done"), hook.link("Snooze")
    page = api.client.get(done, headers={"X-Forwarded-For": "127.0.0.1"})
    assert "Water &lt;b&gt;ferns" in page.text
    assert (page.headers["Cache-Control"], page.headers["Referrer-Policy"]) == (
        "no-store",
        "no-referrer",
    )
    changed = done[:-1] + ("1" if done[-1] == "0" else "0")
    for forged in (changed, done[:-1], f"{done[:-1]}é", snooze.replace("snooze", "done")):
        assert api.client.post(forged).status_code == 404
    assert reminders(api)[0]["due"].startswith("2027-03-08T13:00")

    assert "Snoozed until today at 14:00" in api.client.post(snooze).text
    go_to(api, clock, "2027-03-08 13:30")
    api.client.post(snooze)
    assert reminders(api)[0]["due"].startswith("2027-03-08T14:00")
    assert [api.client.post(done).status_code for _ in range(2)] == [200, 200]
    assert len(reminders(api, "done")) == 1
    go_to(api, clock, "2027-03-15 13:01")
    assert api.client.post(done).status_code == 410


@pytest.mark.parametrize("rule", ["FREQ=DAILY", "FREQ=DAILY;COUNT=2"])
def test_an_old_link_leaves_later_occurrences_alone(start, hook, clock, rule):
    api = start(LYRA_PUBLIC_URL="https://lyra.example/")
    api.client.headers.update(bearer(token(api)))
    remind(api, rrule=rule)
    go_to(api, clock, "2027-03-08 13:00")
    done, snooze = (hook.link(a).removeprefix("https://lyra.example") for a in ("Done", "Snooze"))
    assert done.startswith("/links/")
    go_to(api, clock, "2027-03-09 12:50")
    assert api.client.post(done).is_success
    go_to(api, clock, "2027-03-09 13:00")
    assert len(hook.received) == 2
    assert all("come round again" in api.client.post(link).text for link in (done, snooze))
    assert [item["read"] for item in inbox(api)] == [True, False]


def test_answering_a_warning_settles_one_occurrence_and_moves_no_deadline(start, hook, clock):
    api = start()
    remind(api, "rent", "2027-03-15", kind="deadline", rrule="FREQ=MONTHLY")
    go_to(api, clock, "2027-03-12 10:00")
    api.client.post(hook.link("Snooze"))
    assert reminders(api)[0]["due"].startswith("2027-03-15")
    for _ in range(2):
        api.client.post(hook.link("Done"))
        assert reminders(api)[0]["due"].startswith("2027-04-15")


def test_what_became_of_an_item_is_kept_for_90_days(start, clock):
    api = start()
    for day, kept in (("03-08", 1), ("06-05", 1), ("06-07", 0)):
        reminder = remind(api, due=f"2027-{day}T13:00")
        go_to(api, clock, f"2027-{day} 13:00")
        api.client.patch(f"/api/reminders/{reminder['id']}", json={"status": "done"})
        assert (len(deliveries(api, 0)), len(deliveries(api, -1))) == (kept, 1)
