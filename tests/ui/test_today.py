"""The clock stands at 09:30 UTC on Tuesday 10 March 2026."""

from icalendar import Calendar
from playwright.sync_api import expect

from tests.support.agenda import reminders
from tests.support.calls import post, say
from tests.ui.chat_page import PHONE

WORK = (
    "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:Design review\n"
    "DTSTART:20260312T140000Z\nDTEND:20260312T150000Z\nEND:VEVENT\nEND:VCALENDAR\n"
)


def rows(page, section):
    return page.get_by_role("region", name=section, exact=True).get_by_role("listitem")


def open_tab(page, name):
    page.get_by_role("navigation", name="Sections").get_by_role("link", name=name).click()


def due(api, text):
    return next(r["due"] for r in reminders(api) if r["text"] == text)


def test_a_reminder_from_quick_add_to_done(api, visit):
    chat = visit(api, timezone_id="Asia/Tokyo")
    page = chat.go("today")
    dialog, outcome = chat.dialog, page.locator(".today-outcome")
    expect(page.get_by_text("Nothing is planned")).to_be_visible()
    chat.audit()

    box, reading = page.get_by_label("New reminder"), page.locator(".today-reading")
    box.fill("pay rent yesterday at 4pm")
    expect(reading).to_contain_text("has passed")
    box.fill("call Ada tomorrow at 4pm")
    expect(reading).to_contain_text("Tomorrow, 4:00 PM")
    assert reminders(api) == []
    box.press("Enter")
    expect(rows(page, "Next six days")).to_contain_text(["call Ada"])
    assert due(api, "call Ada") == "2026-03-11T16:00:00+09:00"

    with page.expect_download() as saved:
        chat.button("Add to calendar: call Ada").click()
    (event,) = Calendar.from_ical(saved.value.path().read_bytes()).events
    assert (event["summary"], event.start.isoformat()) == ("call Ada", due(api, "call Ada"))

    for choice, until in (
        ("In 15 minutes", "10T18:45"),
        ("In an hour", "10T19:30"),
        ("Tomorrow morning", "11T09:00"),
        ("In a week", "17T09:00"),
    ):
        chat.button("Snooze: call Ada").click()
        chat.confirm(choice)
        assert due(api, "call Ada") == f"2026-03-{until}:00+09:00"

    chat.button("Edit: call Ada").click()
    dialog.get_by_label("What").fill("<b>walk</b>")
    dialog.get_by_label("Day", exact=True).fill("2026-03-10")
    dialog.get_by_label("Time").fill("20:00")
    dialog.get_by_label("Repeat").select_option("Every day")
    chat.audit()
    chat.button("Save").click()
    expect(rows(page, "Today")).to_contain_text(["8:00 PM, every day"])

    chat.button("Done: <b>walk</b>").click()
    expect(rows(page, "Next six days")).to_contain_text(["Tomorrow, 8:00 PM"])
    chat.button("Undo").click()
    expect(outcome).to_contain_text("Undone")
    assert due(api, "<b>walk</b>") == "2026-03-10T20:00:00+09:00"

    chat.button("Edit: <b>walk</b>").click()
    chat.button("Delete…").click()
    chat.button("Delete").click()
    expect(outcome).to_contain_text("Deleted")
    assert reminders(api, "all") == []


def test_inbox_week_and_someday_on_a_phone(api, visit):
    session = say(api, "Remind me to book the vet on Friday at 10am")["session_id"]
    post(api, "/api/calendars", ics=WORK, name="Work")
    post(api, "/api/reminders", text="return the drill", due="2026-03-08T10:00")
    for number in range(27):
        made = post(api, "/api/reminders", text=f"idea {number}")
        api.client.patch(f"/api/reminders/{made['id']}", json={"someday": True})
    api.settle()
    chat = visit(api, **PHONE)
    page = chat.go("today")
    expect(page.get_by_role("region", name="New in your inbox")).to_contain_text("the drill")
    expect(rows(page, "Next six days")).to_contain_text(["Design review", "“Remind me to book"])
    chat.audit()
    rows(page, "Overdue").get_by_role("button", name="Done").click()
    expect(page.locator(".nudge")).to_have_count(0)
    open_tab(page, "Inbox")
    expect(rows(page, "What Lyra brought up")).to_contain_text(["Return the drill"])

    open_tab(page, "Someday")
    expect(rows(page, "Someday")).to_have_count(25)
    chat.button("Select all").click()
    page.get_by_role("checkbox").first.uncheck()
    chat.audit()
    chat.button("Clear 26").click()
    chat.button("Clear").click()
    expect(rows(page, "Someday")).to_have_count(1)
    open_tab(page, "Closed")
    expect(rows(page, "Cleared")).to_have_count(26)
    chat.button("Reopen: return the drill").click()
    expect(rows(page, "Done")).to_have_count(0)

    open_tab(page, "Week")
    expect(page.get_by_role("group", name="Thu, Mar 12")).to_contain_text("Design review")
    chat.audit()
    chat.button("Week after").click()
    expect(page.get_by_role("group", name="Tue, Mar 17")).to_be_visible()
    chat.button("This week").click()
    page.get_by_role("group", name="Fri, Mar 13").get_by_role("button").click()
    page.get_by_role("link", name="Open the chat").click()
    expect(chat.said).to_contain_text(["book the vet"])
    assert session in page.url
