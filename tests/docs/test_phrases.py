"""The manual's tables of things to say, said to the real code."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from benchmarks.dates.sets import Case
from tests.docs.manual import PAGES, rows, tables
from tests.docs.shell import Shell
from tests.support.calls import forget, post, save, say
from tests.support.clock import START

# One chat for each page, as `message | part of the reply or of a receipt`.
CHATS = {
    "docs/using/ledgers.md": """
        Log 200 to poker | Logged to the new ledger poker: 200
        record $1,200.50 in poker for rent yesterday | 1200.50, rent (9 Mar 2026)
        Add 5 to poker | Logged to poker: 5
        log poker: 5 | Logged to poker: 5
        Total of poker | 1410.50 (4 rows)
        how am I doing in poker? | 1410.50 (4 rows)
        average of poker last month | no rows in poker from 1 Feb 2026 to 28 Feb 2026
        how many poker this week | 4 rows in poker from 9 Mar 2026 to 15 Mar 2026
        highest poker | Highest of poker: 1200.50
        lowest poker | Lowest of poker: 5
        poker total by month | 2026-03: 1410.50
        poker total for rent | 1200.50 (1 row)
        poker total since March | from 1 Mar 2026 to 10 Mar 2026: 1410.50
        log 5 km to runs | Logged to runs
        runs total by place | home: 8
        runs total where place is home | 8 (1 row)
        Show the poker ledger | - 1200.50, rent
        list my ledgers | - runs
        Start a ledger called darts | Ledger started: darts
        delete the last poker entry | Removed from poker: 5
    """,
    "docs/using/modes.md": """
        switch to build mode | Switched to build mode
        what mode are we in? | This chat is in build mode
        cash mode | Switched to cash mode
        Bought in for 200 | -200, buy-in
        rebuy 100 | -100, rebuy
        topped up 50 | -50, top-up
        Cashed out 450 | 450, cash-out
        bought in for 20 | in for 20.
        Busted | poker: 0, bust
        Turn tilt watching off | is off in every chat
        turn tilt watching on | is on in every chat
        back to talk mode | Switched to talk mode
    """,
    "docs/using/notes.md": """
        Note that the gate code is 2291 | Noted: the gate code is 2291
        make a note: is the gate locked? | Noted: is the gate locked?
        jot down the wifi is slow | Noted: the wifi is slow
        new note called Packing: socks | Noted: Packing
        Add boots to my packing note | Added to the note “Packing”: boots
        add to my shopping note: eggs | Noted: shopping
        tell me about knots | I hear you.
        Save that as a note | Noted: I hear you.
        tell me more | I hear you.
        Save that as a note called Knots | Noted: Knots
        and hitches? | I hear you.
        add that to my knots note | Added to the note “Knots”: I hear you.
        Save the last 4 messages as a note | and hitches?
        save this chat as a note | Note that the gate code
        Show my notes | - Knots
        show my notes tagged travel | No note has that tag
        show the packing note | boots
        Delete my packing note | for good?
        yes | deleted
        Note to self: call Bob tomorrow | Reminder set: call Bob
    """,
    "docs/using/projects.md": """
        Start a project called shed | Project started: shed
        Add buy hinges to shed | Added to shed: buy hinges
        I bought the hinges | Done in shed: buy hinges
        We decided on felt | Decided for shed: felt
        Actually we're going with tin | tin (instead of felt)
        new project: boat | Project started: boat
        add a task: buy hinges | Added to boat: buy hinges
        let's use oak for the roof | Decided for boat: oak for the roof
        going with teak for the roof | (instead of oak for the roof)
        let's use pine instead of teak | pine (instead of teak for the roof)
        Where was I on boat? | - pine
        status of shed | - tin
        list my projects | - shed (active)
        Pause boat | boat: paused
        resume boat | boat: active
        boat is also called dinghy | also called dinghy
        rename boat to skiff | renamed from boat
        This chat is about skiff | This chat belongs to skiff
        Make skiff local only | skiff: local only
        skiff is finished | skiff: done
        archive skiff | skiff: archived
    """,
    "docs/using/reminders.md": """
        Set a reminder | What should I remind you of, and when?
        dentist tomorrow at 3pm | Reminder set: dentist (tomorrow at 15:00)
        Make that 4pm | (tomorrow at 16:00)
        move the dentist to Friday | (Fri 13 Mar at 16:00)
        push it back an hour | (Fri 13 Mar at 17:00)
        the dentist moved my appointment to Thursday at 4 | (Thu 12 Mar at 16:00)
        Remind me 20 minutes before | Thu 12 Mar at 15:40
        rent is due on Friday | Reminder set: rent
        paid the rent | Done: rent
        remind me to renew the permit in 5 minutes | (today at 09:35)
        snooze it for 20 minutes | Snoozed until today at 09:5
        Snooze it | Snoozed until today at 10:5
        remind me again tomorrow | Snoozed until tomorrow
        Permit's done | Done: renew the permit
        remind me to collect the permit on Monday | Reminder set: collect the permit
        cancel the permit reminder | Cancelled: collect the permit
        remind me to stretch in 10 minutes | Reminder set: stretch
        briefing | stretch
        remind me to water the fern in 10 minutes | Reminder set: water the fern
        done | Done: water the fern
        What's on this week? | 16:00 dentist
        show my reminders | 16:00 dentist
        show someday | Someday is empty
        remind me to sweep on Friday | Reminder set: sweep
        Undo that | Undone
        Next time we talk about Lisbon, remind me to book a hotel | (when Lisbon comes up)
        Cancel all my reminders | Should I cancel every open reminder (3)?
    """,
}

# Said on Tuesday 10 March 2026 at 09:30, in UTC.
DATES = {
    "in 25 min": "03-10 09:55",
    "in an hour and a half": "03-10 11:00",
    "in a fortnight": "03-24",
    "within 5 business days": "03-17",
    "a week from Friday": "03-20",
    "two days before Christmas": "12-23",
    "Tuesday week": "03-24",
    "tmrw": "03-11",
    "next Tues": "03-17",
    "Thursday next week": "03-19",
    "the 12th": "03-12",
    "this weekend": "03-14",
    "end of the month": "03-31",
    "mid-July": "07-15",
    "3 Feb": "2027-02-03",
    "Sept. 3rd 2027": "2027-09-03",
    "2027-02-03": "2027-02-03",
    "3/2": "2027-03-02",
    "27.09.": "09-27",
    "the first Monday of August": "08-03",
    "Christmas Eve": "12-24",
    "Good Friday": "04-03",
    "Thanksgiving": "11-26",
    "4p": "03-10 16:00",
    "6.20pm": "03-10 18:20",
    "18:30": "03-10 18:30",
    "6h30": "03-11 06:30",
    "1400 hrs": "03-10 14:00",
    "quarter past four": "03-10 16:15",
    "noon": "03-10 12:00",
    "3pm EST": "03-10 19:00",
    "15:00 UTC+2": "03-10 13:00",
    "every night at 10": "03-10 22:00 FREQ=DAILY",
    "tuesdays": "03-17 FREQ=WEEKLY;BYDAY=TU",
    "each weekday": "03-11 FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR",
    "every other week": "03-17 FREQ=WEEKLY;INTERVAL=2",
    "last Friday of the month": "03-27 FREQ=MONTHLY;BYDAY=-1FR",
    "every 2 hours": "03-10 11:30 FREQ=HOURLY;INTERVAL=2",
    "every day except Sunday": "03-11 FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA",
    "every day until Friday": "03-11 FREQ=DAILY;UNTIL=20260313T235959Z",
    "every day for 10 days": "03-11 FREQ=DAILY;UNTIL=20260320T235959Z",
    "The vet is on Friday. It's at 3:15.": "03-13 15:15",
    "Wednesday, no wait Thursday": "03-12",
    "10:30pm *am": "03-10 10:30",
    "not Monday but Tuesday": "03-17",
    "moved from 2pm to 4pm": "03-10 16:00",
}
# For each row on ambiguity: (text, what it is read as, and a zone if not UTC).
AMBIGUOUS = {
    "3/4": [
        ("on 3/4", "2027-03-04", "America/Toronto"),
        ("on 3/4", "2027-03-04", "Asia/Manila"),
        ("on 3/4", "04-03", "Europe/Lisbon"),
        ("on 3.4.2026", "04-03"),
        ("on 25/4", "04-25"),
    ],
    "No year, or no month": [("on the 10th", "03-10"), ("on 3 Feb", "2027-02-03")],
    "Friday, on a Friday": [("on Tuesday", "03-17"), ("on Tuesday at 4pm", "03-10 16:00")],
    "this Friday; next Friday": [("this Friday", "03-13"), ("next Friday", "03-20")],
    "next week, next month, in October": [
        ("next week", "03-16"),
        ("next month", "04-01"),
        ("in October", "10-01"),
    ],
    "this week, end of the week; the weekend": [
        ("this week", "03-13"),
        ("end of the week", "03-13"),
        ("at the weekend", "03-14"),
    ],
    "at 3": [
        ("at 3", "03-10 15:00"),
        ("at 8", "03-10 20:00"),
        ("at 11", "03-10 11:00"),
        ("dinner at 10", "03-10 22:00"),
        ("wake me at 6", "03-11 06:00"),
    ],
    "half seven": [("at half seven", "03-10 19:30")],
    "Friday at midnight, tonight at 1": [
        ("Friday at midnight", "03-14 00:00"),
        ("tonight at 1", "03-11 01:00"),
    ],
    "2-4pm, July 3-5": [("2-4pm", "03-10 14:00"), ("July 3-5", "07-03")],
    "in 24 hours; in a day": [
        ("in 480 hours", "03-30 10:30", "Europe/Lisbon"),
        ("in a day", "03-11"),
    ],
    "in 2.5 days; in 1.5 weeks": [
        ("in 2.5 days", "03-12 21:30"),
        ("in 2.5 days at 4pm", "03-12 16:00"),
        ("in 1.5 weeks", "03-20"),
    ],
    "every 1.5 hours; every 1.5 weeks": [
        ("every 1.5 hours", "03-10 11:00 FREQ=MINUTELY;INTERVAL=90"),
        ("every 1.5 weeks", "03-11 FREQ=DAILY;INTERVAL=10"),
    ],
    "A time that the clocks skip, or repeat": [
        ("29 March at 1:30am", "03-29 02:30", "Europe/Lisbon")
    ],
    "EST in summer": [("1 July at 3pm EST", "07-01 19:00")],
    "The 30th of every month": [
        ("the 30th of every month", "03-30 FREQ=MONTHLY;BYMONTHDAY=30,-1;BYSETPOS=1")
    ],
    "Mother's Day, Labor Day and the like": [
        ("Mother's Day", "05-10"),
        ("Mother's Day", "03-15", "Europe/London"),
    ],
}


def read(text, zone="UTC"):
    now = datetime.combine(START.date(), START.time(), ZoneInfo(zone))
    return Case(text, now, expected="").found()


def as_pattern(phrase):
    """X, Y and … stand for any words."""
    return re.sub(r"\b[XY]\b|(\\ )?…(\\ )?", ".+", re.escape(phrase))


def test_every_table_of_things_to_say_has_a_chat():
    assert {page for page in PAGES for t in tables(page) if t[0][0] == "You say"} == set(CHATS)


@pytest.mark.parametrize("page", CHATS)
def test_what_you_can_say(api, page):
    script = [line.strip().split(" | ") for line in CHATS[page].strip().splitlines()]
    for phrase in re.findall('"(.+?)"', " ".join(row[0] for row in rows(page, "You say"))):
        pattern = ".+" * phrase.startswith("for ") + as_pattern(phrase)
        assert any(re.fullmatch(pattern, said) for said, _ in script), f"Nobody says {phrase}"

    fields = [{"name": "km", "type": "number"}, {"name": "place", "type": "text"}]
    post(api, "/api/ledgers", name="runs", fields=fields)
    post(api, "/api/ledgers/runs/rows", values={"km": 8, "place": "home"})
    wrong = {}
    for said, expected in script:
        answer = say(api, said, session_id="chat")
        actual = "\n".join([answer["reply"], *(each["text"] for each in answer["receipts"])])
        if expected not in actual:
            wrong[said] = actual
    assert wrong == {}


def test_the_examples_of_dates():
    listed = set()
    for kind, examples in rows("docs/using/dates.md", "Kind"):
        apart = "; " if kind in ("Corrections", "Said apart") else ", "
        plain, _, endings = examples.replace("\\*", "*").partition("; with ")
        listed |= {*plain.split(apart), *(f"every day {e}" for e in re.findall('"(.+?)"', endings))}
    assert {text: read(text) for text in listed} == DATES


def test_ambiguous_dates():
    assert [said for said, _ in rows("docs/using/dates.md", "Said")] == list(AMBIGUOUS)
    cases = [case for row in AMBIGUOUS.values() for case in row]
    assert [(text, read(text, *zone), *zone) for text, _, *zone in cases] == cases


def test_what_forgetting_matches(api):
    for words, *cells in rows("docs/using/forgetting.md", "Words"):
        matching, others = (
            re.split(", and with five letters or more, |, | or ", cell.replace("`", ""))
            for cell in cells
        )
        for text in (*matching, *others):
            save(api, text)
        gone = forget(api, words.strip("`"))["items"]
        assert {each["text"] for each in gone if each["kind"] == "message"} == set(matching)


def test_the_table_of_reminder_commands(monkeypatch):
    monkeypatch.setattr("lyra.logs.configure", lambda **_: None)  # it would outlast the test
    commands = [
        re.search("`(.+?)`", row[0])[1] for row in rows("docs/using/reminders.md", "Command")
    ]
    expected = [
        "Reminder set: call Ada (tomorrow at 16:00)",
        "Reminder set: pay rent",
        "pay rent",
        "Done: call Ada",
        "Reminder set: cancel the gym",
        "1 more with no date",
        "Nothing is planned for today",
    ]
    for command, shown in zip(commands, expected, strict=True):
        line = re.sub(r"\[.*?\]", "", command).replace("2027", "2099")
        assert shown in Shell().command(line)
