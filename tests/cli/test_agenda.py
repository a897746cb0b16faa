"""`lyra remind` and `lyra agenda`."""

import json

import pytest
from typer.testing import CliRunner

from lyra.agenda.reminders.typed import preview, requests_in
from lyra.cli import app
from lyra.clock import localize
from lyra.errors import LyraError
from tests.support.agenda import TZ, local, reminders
from tests.support.servers import run_lyra

NOW = localize(local("2027-03-01T08:00"), TZ)


def reminders_in(words, at, repeat, now):
    return [preview(asked, now) for asked in requests_in(words, at, repeat, now)]


def lyra(line, **options):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False, **options).output


@pytest.mark.parametrize(
    ("words", "at", "repeat", "text", "due", "rule"),
    [
        ("call Ada tomorrow at 4", None, None, "call Ada", "03-02 16:00", None),
        ("me to stretch in 20 minutes", None, None, "stretch", "03-01 08:20", None),
        ("buy the Sunday Times", "friday at 4", None, "buy the Sunday Times", "03-05 16:00", None),
        ("pay rent", "2027-04-01", "monthly", "pay rent", "04-01 09:00", "FREQ=MONTHLY"),
        ("bins at 7pm", None, "every tuesday", "bins", "03-02 19:00", "FREQ=WEEKLY;BYDAY=TU"),
    ],
)
def test_wording(words, at, repeat, text, due, rule):
    [found] = reminders_in(words, at, repeat, NOW)
    assert (found.text, f"{found.local_due:%m-%d %H:%M}", found.rrule) == (text, due, rule)


def test_a_past_day_may_be_what_it_is_about():
    [found] = reminders_in("file notes from yesterday", None, None, NOW)
    assert (found.text, found.due) == ("file notes from yesterday", None)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("call Ada on 30 February", "February"),
        ("call Ada --at 2099-02-30", "not a real date"),
        ("call Ada --at 2001-02-03", "has passed"),
        ("call Ada on 2001-02-03", "has passed"),
        ("call Ada tomorrow --tz Mars/Olympus", "Unknown time zone"),
        ("call Ada --repeat FREQ=OFTEN", "rule cannot be used"),
        ("call Ada --repeat sometimes", "not a repeat"),
        ("cancel the gym", "lyra remind to cancel the gym"),
    ],
)
def test_what_cannot_be_sets_nothing(home, line, cause):
    with pytest.raises(LyraError, match=cause):
        lyra(f"remind {line}")
    assert lyra("remind") == "No reminder is open.\n"


def test_setting_snoozing_and_closing_without_a_server(home):
    said = lyra("remind call Ada tomorrow at 4")
    assert "Reminder set: call Ada (tomorrow at 16:00)" in said
    assert "not running" in said
    lyra("remind call Bo tomorrow at 5")
    assert "16:00 call Ada" in lyra("agenda")
    with pytest.raises(LyraError, match="2 reminders match"):
        lyra("remind done call")
    assert "Snoozed until tomorrow at 18:00" in lyra("remind snooze Ada until tomorrow at 6pm")
    first = json.loads(lyra("agenda --json"))["entries"][0]
    assert lyra(f"remind cancel {first['reminder_id'][:20]}") == "Cancelled: call Bo\n"
    assert lyra(f"remind done {lyra('remind').split()[0]}") == "Done: call Ada\n"
    assert "Nothing is planned" in lyra("agenda")


def test_a_calendar_file(home, tmp_path):
    path = tmp_path / "family.ics"
    event = "BEGIN:VEVENT\nSUMMARY:Café\nDTSTART:20200101T100000\nRRULE:FREQ=DAILY\n"
    event += "DURATION:PT1H\nEND:VEVENT"
    path.write_bytes(f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR".encode("cp1252"))
    assert "family: 1 event from a file" in lyra(f"agenda add {path}")
    lyra("agenda add - --name family", input=path.read_bytes())
    assert len(lyra("agenda calendars").splitlines()) == 1
    assert "10:00 Café" in lyra("agenda briefing")
    assert "clashes with Café" in lyra("remind dentist appointment tomorrow at 9:30am")
    assert lyra("agenda remove family") == "Removed: family\n"
    assert "Café" not in lyra("agenda")


def test_beside_a_server(serve, home):
    server = serve()
    done = run_lyra("remind", "call Ada tomorrow at 4")
    assert (done.returncode, done.stderr) == (0, "")
    assert [r["text"] for r in reminders(server)] == ["call Ada"]
    link = lyra("agenda link").strip()
    assert link.startswith(f"{server.url}/feed/")
    assert "SUMMARY:call Ada" in server.client.get(link).text
    assert lyra("agenda link --port 8000").startswith("http://localhost:8000/feed/")
    server.kill()
    assert "not running" in lyra("remind water the plants")
    failed = run_lyra("remind", "call Ada", "--at", "2099-02-30")
    assert (failed.returncode, failed.stderr[:6]) == (1, "lyra: ")
