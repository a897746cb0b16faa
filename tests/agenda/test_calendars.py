"""The feed, and reading the user's calendars. The clock starts on Monday 1 March 2027."""

import base64
import logging
import threading
from datetime import UTC, datetime, time, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice

import icalendar
import pytest
from dateutil.rrule import rrulestr

from lyra.agenda.calendars import fetching, keeping, reading
from lyra.agenda.reminders import book, repeats
from lyra.clock import localize, zone
from lyra.errors import InvalidInput
from tests.support.agenda import TZ, Chat, go_to, inbox, local
from tests.support.calls import forget, get, post

NOW = local("2027-03-01T08:00")
LISBON = f"TZID={TZ}"


def event(title, *lines, uid=None):
    return "\n".join(
        ["BEGIN:VEVENT", f"UID:{uid or title}", f"SUMMARY:{title}", *lines, "END:VEVENT"]
    )


def ics(*parts):
    return "\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *parts, "END:VCALENDAR", ""])


def expanded(data):
    return keeping.expand(
        reading.read(data if isinstance(data, bytes) else data.encode(), "@own"), NOW
    )


def starts(data):
    return sorted(
        f"{s.start:%m-%d %H:%M} {e.text}" for e, spans in expanded(data).events for s in spans
    )


def week(api, **params):
    entries = get(api, "/api/agenda", **{"tz": TZ} | params)["entries"]
    return [f"{e['start'][5:16] if e['timed'] else e['start'][5:10]} {e['text']}" for e in entries]


MEETING = event("Review with Zoë", f"DTSTART;{LISBON}:20270303T150000", "DURATION:PT1H")


@pytest.fixture(autouse=True)
def monday(clock):
    clock.set(NOW)


@pytest.fixture
def site():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.reached.set()
            server.release.wait()
            self.send_response(server.status)
            self.send_header("Location", self.path)
            self.end_headers()
            self.wfile.write(server.body.encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.status, server.body = 200, ics(MEETING)
    server.reached, server.release = threading.Event(), threading.Event()
    server.release.set()
    server.url = f"http://127.0.0.1:{server.server_port}/s3cret.ics"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.release.set()
    server.shutdown()
    server.server_close()


def test_a_series_follows_its_exceptions_and_the_clocks():
    data = ics(
        event("Late", "RECURRENCE-ID:20270322T090000Z", "DTSTART:20270323T120000Z", uid="s"),
        event(
            "Standup",
            f"DTSTART;{LISBON}:20270301T090000",
            "RRULE:FREQ=WEEKLY;UNTIL=20270329T080000Z",
            f"EXDATE;{LISBON}:20270308T090000",
            "RDATE;VALUE=PERIOD:20270304T100000Z/PT2H",
            "BEGIN:VALARM\nSUMMARY:Ring\nEND:VALARM",
            uid="s",
        ),
        event("Off", f"RECURRENCE-ID;{LISBON}:20270315T090000", "STATUS:CANCELLED", uid="s"),
    )
    assert starts(data) == [
        "03-01 09:00 Standup",
        "03-04 10:00 Standup",
        "03-23 12:00 Late",
        "03-29 08:00 Standup",
    ]


def test_zones_by_windows_name_and_by_definition():
    def custom(offset):
        body = f"DTSTART:16010101T000000\nTZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}"
        defined = f"BEGIN:VTIMEZONE\nTZID:Mine\nBEGIN:STANDARD\n{body}\nEND:STANDARD\nEND:VTIMEZONE"
        return starts(ics(event("A", "DTSTART;TZID=Mine:20270303T120000"), defined))

    windows = event("A", 'DTSTART;TZID="Pacific Standard Time":20270303T120000')
    assert starts(ics(windows)) == ["03-03 20:00 A"]
    assert (custom("+0300"), custom("-0100")) == (["03-03 09:00 A"], ["03-03 13:00 A"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\n\r\n"])
def test_files_as_people_save_them(encoding, newline):
    data = ics(MEETING).replace("with", "wi\n th").replace("\n", newline).encode(encoding)
    assert starts(data) == ["03-03 15:00 Review with Zoë"]


def test_a_fold_inside_a_character():
    assert starts(ics(MEETING).encode().replace(b"\xc3", b"\xc3\r\n ")) == starts(ics(MEETING))


def test_broken_and_endless_events_are_counted_and_the_rest_is_read():
    start = "DTSTART:20270302T100000Z"
    found = expanded(
        ics(
            event("a", "DTSTART:20270230T100000Z"),
            event("b"),
            event("c", "DTSTART;TZID=Nowhere:20270302T100000"),
            event("d", start, "RRULE:FREQ=SECONDLY"),
            event("e", start, "RRULE:FREQ=HOURLY"),
            event("f", start, "RRULE:FREQ=DAILY;INTERVAL=0"),
            event("g", start, "RRULE:FREQ=SOMETIMES"),
            "BEGIN:VEVENT\nSUMMARY:h",
            event("never again", start, "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"),
            MEETING,
        )
    )
    assert [(e.text, len(spans)) for e, spans in found.events] == [
        ("never again", 1),
        ("Review with Zoë", 1),
    ]
    assert found.skipped == {
        "a date cannot be read": 1,
        "it has no start": 1,
        "its time zone is unknown": 1,
        "it repeats too often": 2,
        "its repeat rule cannot be used": 2,
        "it has no END:VEVENT": 1,
    }


def test_events_reach_the_week_the_briefing_and_clashes(api):
    data = ics(
        MEETING,
        event("Fair", "DTSTART;VALUE=DATE:20270228", "DTEND;VALUE=DATE:20270303"),
        event("Yoga", "DTSTART:20270304T070000", "DTEND:20270304T080000"),
        event("Talk", "DTSTART:20270305T150000Z", "DURATION:PT1H", "TRANSP:TRANSPARENT"),
    )
    added = post(api, "/api/calendars", ics_base64=base64.b64encode(data.encode("utf-16")).decode())
    assert week(api, tz="Asia/Tokyo") == [
        "03-01 Fair (continued)",
        "03-02 Fair (continued)",
        "03-04T00:00 Review with Zoë",
        "03-04T07:00 Yoga",
        "03-06T00:00 Talk",
    ]
    assert "Fair" in get(api, "/api/agenda/briefing", tz=TZ)["text"]
    assert (
        "clashes with Review"
        in Chat(api)("I have a dentist appointment on Wednesday at 3:30pm")["reply"]
    )
    assert "clashes" not in Chat(api)("I have a haircut appointment on Friday at 3:30pm")["reply"]
    api.client.delete(f"/api/calendars/{added['id']}").raise_for_status()
    assert len(week(api)) == 2


def test_a_files_repeats_keep_going(api, clock):
    post(api, "/api/calendars", ics=ics(event("Bins", "DTSTART:20270301", "RRULE:FREQ=WEEKLY")))
    go_to(api, clock, "2031-03-03T08:00")
    assert week(api) == ["03-03 Bins"]


def test_refreshing_keeps_the_last_good_copy_and_the_address_secret(api, clock, site, caplog):
    caplog.set_level(logging.INFO)
    post(api, "/api/calendars", url=site.url)
    site.body = site.body.replace("Review", "Lunch")
    go_to(api, clock, "2027-03-01T09:01")
    failures = [
        (404, "", "404"),
        (302, "", "redirects"),
        (200, "<html>", "web page"),
        (200, site.body[:60], "cut short"),
    ]
    for site.status, site.body, cause in failures:
        clock.advance(hours=1)
        api.settle()
        [calendar] = get(api, "/api/calendars")["calendars"]
        assert cause in calendar["error"]
        assert week(api) == ["03-03T15:00 Lunch with Zoë"]
        assert "s3cret" not in str(calendar) + caplog.text
    site.body = ics()
    assert post(api, f"/api/calendars/{calendar['id']}/refresh")["error"] is None
    assert week(api) == []


def test_a_hanging_calendar_delays_no_reminder(api, clock, site):
    post(api, "/api/calendars", url=site.url)
    post(api, "/api/reminders", text="stretch", due="2027-03-01T10:00", tz=TZ)
    site.reached.clear()
    site.release.clear()
    clock.advance(minutes=61)
    assert site.reached.wait(60)
    clock.advance(hours=1)
    while not inbox(api):
        threading.Event().wait(0.05)
    assert get(api, "/api/calendars")["calendars"][0]["error"] is None  # it still hangs
    site.release.set()


@pytest.mark.anyio
async def test_a_fetch_is_limited_in_size_and_time(site):
    site.body = "x" * (reading.MAX_BYTES + 1)
    with pytest.raises(InvalidInput, match="over 20 MB"):
        await fetching.fetch(site.url)
    site.body = ""
    site.release.clear()
    with pytest.raises(InvalidInput, match="took over"):
        await fetching.fetch(site.url, seconds=0.05)


def test_the_server_opens_no_path(api, tmp_path):
    path = tmp_path / "mine.ics"
    path.write_text(ics(MEETING), encoding="utf-8")
    for body in (
        {"url": str(path)},
        {"url": path.as_uri()},
        {"ics": str(path)},
        {"ics_base64": "?"},
        {},
    ):
        assert api.client.post("/api/calendars", json=body).status_code == 400
    assert get(api, "/api/calendars")["calendars"] == []


def test_a_forgotten_event_stays_away(make_api, database_url, site):
    api = make_api({"LYRA_DATABASE_URL": database_url})
    site.body = ics(
        event("Sync", "DTSTART:20270302T100000Z", "RRULE:FREQ=DAILY;COUNT=2", uid="s"),
        event(
            "Sync with Zoë", "RECURRENCE-ID:20270303T100000Z", "DTSTART:20270303T110000Z", uid="s"
        ),
        MEETING,
    )
    calendar = post(api, "/api/calendars", url=site.url)
    assert len(week(api)) == 3
    forget(api, "Zoë")
    assert week(api) == ["03-02T10:00 Sync"]
    site.body = site.body.replace("UID:Review", "UID:new").replace("Sync with", "Chat with")
    assert post(api, f"/api/calendars/{calendar['id']}/refresh")["events"] == 1
    assert week(api) == ["03-02T10:00 Sync"]


def test_a_briefing_goes_with_an_event_that_it_lists(api, clock):
    data = ics(MEETING, event("Yoga", "DTSTART:20270304T100000Z"))
    work = post(api, "/api/calendars", ics_base64=base64.b64encode(data.encode()).decode())
    post(api, "/api/reminders", text="Yogalates", due="2027-03-05T20:00")
    api.client.patch("/api/agenda/preferences", json={"briefing_at": "07:30"})
    for day in 3, 4, 5:
        go_to(api, clock, f"2027-03-0{day} 07:30")
    assert len(inbox(api)) == 3
    assert forget(api, ids=[work["id"]])["counts"]["nudge"] == 2
    assert ["Yogalates" in item["text"] for item in inbox(api)] == [True]


def feed(api, path="/api/agenda/feed.ics"):
    response = api.client.get(path)
    assert response.headers["content-type"] == "text/calendar; charset=utf-8"
    return icalendar.Calendar.from_ical(response.content)


def test_the_feeds_rules_and_zones_give_lyras_occurrences(api):
    cases = [
        ("2027-03-31T10:00", "FREQ=MONTHLY"),
        ("2027-03-30", "FREQ=MONTHLY;UNTIL=20270630T080000"),
        ("2028-02-29", "FREQ=YEARLY"),
        ("2027-03-03T09:00", "FREQ=WEEKLY;BYDAY=TU,FR;COUNT=12"),
        ("2027-03-03T09:00", "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO"),
        ("2027-03-26T23:30", "FREQ=DAILY;UNTIL=20270330"),
        ("2027-03-28T01:30", "FREQ=DAILY"),
        ("2027-03-27T20:00", "FREQ=HOURLY;INTERVAL=5"),
        ("2027-03-03", "FREQ=DAILY;BYHOUR=8,20"),
    ]
    for due, rule in cases:
        post(api, "/api/reminders", text=f"{due} {rule}", due=due, rrule=rule, tz=TZ)
    calendar = feed(api)
    assert len(calendar.events) == len(cases)
    for shown in calendar.events:
        with api.app.store.read() as db:
            reminder = book.get(db, api.app.owner, shown["uid"].partition("@")[0])
        ours = list(islice(repeats.occurrences(reminder, NOW), 30))
        rule, start = shown["rrule"].to_ical().decode(), shown.start
        if isinstance(start, datetime):
            theirs = [at.astimezone(UTC) for at in islice(rrulestr(rule, dtstart=start), 30)]
            assert start.astimezone(UTC) == ours[0]
        else:
            theirs = [
                at.date()
                for at in islice(rrulestr(rule, dtstart=datetime.combine(start, time())), 30)
            ]
            ours = [localize(at, TZ).date() for at in ours]
        assert theirs == ours, reminder.text
    [defined] = calendar.timezones
    summer = next(part for part in defined.daylight if part.DTSTART.year == 2027)
    assert summer.DTSTART.isoformat() == "2027-03-28T01:00:00"
    own = defined.to_tz(lookup_tzid=False)
    for noon in (NOW + timedelta(days) for days in range(0, 3000, 9)):
        assert noon.replace(tzinfo=own).utcoffset() == noon.replace(tzinfo=zone(TZ)).utcoffset()


def test_the_link_is_revocable_and_keeps_text_as_text(api):
    text = "a, b; c\\n\nEND:VEVENT\nBEGIN:VEVENT " + "é" * 90
    post(api, "/api/reminders", text=text, due="2027-03-04", tz=TZ)
    post(api, "/api/reminders", text="undated")
    closed = post(api, "/api/reminders", text="closed", due="2027-03-04")
    api.client.patch(f"/api/reminders/{closed['id']}", json={"status": "cancelled"})
    chat = Chat(api)
    chat("Remind me to see the lawyer on Friday at 4pm")
    api.client.patch(f"/api/sessions/{chat.id}", json={"local_only": True}).raise_for_status()

    link = get(api, "/api/agenda/feed")["url"]
    assert [e["summary"] for e in feed(api, link).events] == [text]
    assert [e["summary"] for e in feed(api).events] == [text, "see the lawyer"]
    assert api.client.get(link, headers={"X-Forwarded-For": "203.0.113.9"}).status_code == 200
    uid = feed(api, link).events[0]["uid"]
    renewed = post(api, "/api/agenda/feed/renew")["url"]
    assert api.client.get(link).status_code == 403
    assert feed(api, renewed).events[0]["uid"] == uid

    before = week(api)
    assert post(api, "/api/calendars", url=renewed)["events"] == 0
    assert week(api) == before
