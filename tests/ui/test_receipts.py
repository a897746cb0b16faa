from playwright.sync_api import expect

from tests.support.calls import get


def test_a_receipt_survives_a_reload_and_can_be_undone(chat, server):
    chat.say("My dog is called Biscuit")
    chat.page.reload()
    expect(chat.page.locator(".reply .receipt")).to_contain_text("Biscuit")
    chat.button("Undo").click()
    expect(chat.page.locator(".receipt")).to_contain_text("Undone")
    assert get(server, "/api/facts")["facts"] == []
