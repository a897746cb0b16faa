from playwright.sync_api import expect

from tests.support.agenda import reminders
from tests.support.calls import get, post
from tests.support.programs import wait_until
from tests.support.webhook import SECRET, Webhook


def test_with_no_model_a_reminder_reaches_the_page_and_the_webhook(serve, visit):
    with Webhook() as hook:
        server = serve({"LYRA_NOTIFY": hook.url})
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


def test_cards_receipts_and_the_agenda(chat, server):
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

    post(server, "/api/reminders", text="fix the gate")
    chat.sidebar.get_by_role("link", name="Agenda").click()
    overdue, week, undated = (
        page.get_by_role("region", name=name).get_by_role("listitem")
        for name in ("Overdue", "This week", "No date")
    )
    expect(overdue).to_contain_text(["<i>Dismiss</i>"])
    expect(week).to_contain_text(["<i>Snooze</i>"])
    before = week.inner_text()
    week.get_by_role("button", name="Snooze").click()
    expect(week).not_to_have_text(before, use_inner_text=True)
    overdue.get_by_role("button", name="Done").click()
    expect(overdue).to_have_count(0)
    undated.get_by_role("button", name="Delete reminder").click()
    chat.button("Delete").click()
    expect(undated).to_have_count(0)
    assert [r["status"] for r in reminders(server, "all")] == ["done", "open", "done"]
