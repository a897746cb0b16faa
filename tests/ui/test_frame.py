"""What every view shares: reminder cards, tabs, scrolling and dialogs."""

from playwright.sync_api import expect

from tests.support.calls import post
from tests.ui.chat_page import PHONE


def test_a_pile_of_reminders_takes_one_card(api, visit):
    for text in ("feed the cat", "call Ada", "pay the rent"):
        post(api, "/api/reminders", text=text, due="2020-01-01T10:00")
    chat = visit(api, **PHONE)
    cards = chat.page.locator(".nudge")
    expect(chat.page.get_by_role("link", name="2 more in Today")).to_be_visible()
    expect(cards).to_have_count(1)
    chat.audit()
    chat.button("Dismiss").click()
    chat.page.get_by_role("link", name="1 more in Today").click()
    expect(cards).to_have_count(2)


def test_a_tab_opens_at_its_top_and_in_view(api, visit):
    chat = visit(api, **PHONE)
    page = chat.go("settings/notifications")
    page.get_by_label("Feed address").scroll_into_view_if_needed()
    expect(page.locator(".scroller")).not_to_have_js_property("scrollTop", 0)
    chat.go("settings/privacy")
    expect(page.get_by_role("heading", name="What goes to a cloud")).to_be_in_viewport()
    expect(page.get_by_role("link", name="Privacy")).to_be_in_viewport(ratio=1)


def test_a_view_that_cannot_be_fetched_leaves_the_menu(api, visit):
    chat = visit(api, service_workers="block", **PHONE)
    chat.allow_failed_request("ERR_FAILED")
    chat.page.route("**/Library.js", lambda route: route.abort())
    expect(chat.go("library").get_by_role("alert")).to_contain_text("could not be loaded")
    chat.button("Show menu").click()
    chat.new_chat()
    expect(chat.box).to_be_visible()


def test_a_second_enter_does_not_put_a_new_token_away(api, visit):
    chat = visit(api)
    page = chat.go("settings/account")
    chat.button("Make a token").click()
    page.keyboard.type("Laptop\n")
    shown = page.get_by_role("dialog", name="Your new token")
    shown.get_by_label("Token").press("Enter")
    chat.button("Close").click()
    expect(shown).to_have_count(0)


def test_a_long_dialog_keeps_its_buttons_in_view(api, visit):
    chat = visit(api, **PHONE)
    chat.go("settings/models")
    chat.button("Add a backend").click()
    chat.page.get_by_text("More options").click()
    chat.page.get_by_role("heading", name="Add a backend").scroll_into_view_if_needed()
    expect(chat.button("Cancel")).to_be_in_viewport(ratio=1)


def test_a_long_tag_fits_a_phone(api, visit):
    post(api, "/api/notes", text="Ferry times", tags=["w" * 40])
    chat = visit(api, **PHONE)
    card = chat.go("notes").get_by_role("link", name="Ferry times")
    expect(card).to_be_visible()
    chat.audit()
    card.click()
    expect(chat.button("Delete note")).to_be_in_viewport(ratio=1)
