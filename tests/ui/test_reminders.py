from playwright.sync_api import expect

from tests.support.agenda import reminders
from tests.support.calls import get, post
from tests.support.programs import wait_until
from tests.support.webhook import SECRET, Webhook
from tests.ui.chat_page import PHONE
from tests.ui.test_today import WORK


def test_with_no_model_a_reminder_reaches_the_page_and_the_webhook(serve, visit):
    with Webhook() as hook:
        server = serve({"LYRA_NOTIFY": hook.url})
        server.client.post("/api/ui/welcome").raise_for_status()
        chat = visit(server)
        chat.say("remind me in 3 seconds to stretch")
        card = chat.page.locator(".nudge")
        expect(card).to_contain_text("Stretch")
        wait_until(lambda: hook.received, "the notification")
    chat.page.reload()
    expect(card).to_have_count(1)

    linked = chat.page.context.new_page()
    linked.goto(hook.link("Done"))
    linked.get_by_role("button", name="Mark as done").click()
    expect(linked.get_by_role("heading")).to_have_text("Done.")
    expect(card).to_have_count(0)
    assert [r["text"] for r in reminders(server, "done")] == ["stretch"]
    assert SECRET not in server.log() and "stretch" not in server.log().lower()


def test_cards_and_receipts(chat, server):
    page = chat.page
    chat.say("Remind me to call Ada tomorrow at 3pm")
    expect(page.locator(".receipt")).to_contain_text("Reminder set: call Ada")
    chat.button("Undo").click()
    expect(page.locator(".receipt")).to_contain_text("Undone")
    assert reminders(server) == []

    for answer in ("Done", "Snooze", "Dismiss"):
        post(server, "/api/reminders", text=f"<i>{answer}</i>", due="2020-01-01T10:00")
        card = page.locator(".nudge", has_text=f"<i>{answer}</i>")
        card.get_by_role("button", name=answer).click()
        expect(card).to_have_count(0)
    assert get(server, "/api/inbox", unread=True)["items"] == []
    assert [r["status"] for r in reminders(server, "all")] == ["done", "open", "open"]


def test_channels_quiet_hours_and_calendars(api, visit):
    chat = visit(api)
    page = chat.go("settings/notifications")
    dialog, channels = chat.dialog, page.get_by_role("region", name="Channels")
    chat.allow_failed_request("status of 4")
    chat.allow_failed_request("status of 502")

    with Webhook() as hook:
        chat.button("Add a channel").click()
        dialog.get_by_label("Address").fill("nonsense")
        chat.button("Add").click()
        expect(dialog.get_by_role("alert")).to_be_visible()
        chat.audit()
        dialog.get_by_label("Address").fill(hook.url)
        chat.confirm("Add")
        chat.button("Send a test").click()
        expect(channels).to_contain_text("Test sent")
        assert len(hook.received) == 1 and SECRET not in page.content()
        hook.status = 403
        chat.button("Send a test").click()
        expect(channels.get_by_role("alert")).to_contain_text("403")

    page.get_by_label("Quiet from").fill("23:15")
    page.get_by_label("Most nudges a day").fill("3")
    page.get_by_label("Daily briefing").check()
    chat.button("Save").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    chosen = get(api, "/api/agenda/preferences")
    assert (chosen["quiet_from"], chosen["daily_cap"]) == ("23:15:00", 3)
    assert chosen["briefing_at"] == "08:00:00"

    chat.button("Add a calendar").click()
    file = {"name": "Work.ics", "mimeType": "text/calendar", "buffer": WORK.encode()}
    dialog.get_by_label("Or a file").set_input_files(file)
    chat.confirm("Add")
    expect(page.get_by_role("region", name="Your calendars")).to_contain_text("1 event")
    page.set_viewport_size(PHONE["viewport"])
    chat.audit()

    feed = page.get_by_label("Feed address")
    old = feed.input_value()
    chat.button("Renew").click()
    chat.confirm("Renew")
    assert [api.client.get(url).status_code for url in (old, feed.input_value())] == [403, 200]
    for name in ("Work", "Webhook"):
        chat.button(f"Remove {name}").click()
        chat.confirm("Remove")
    assert get(api, "/api/channels")["channels"] == get(api, "/api/calendars")["calendars"] == []
