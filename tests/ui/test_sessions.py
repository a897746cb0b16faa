from playwright.sync_api import expect

from tests.ui.chat_page import save_session


def stored_titles(server):
    return [session["title"] for session in server.client.get("/api/sessions").json()["sessions"]]


def test_rename_by_keyboard(visit, server):
    save_session(server, "Garden", "The roses are out")
    chat = visit(server)
    chat.open("Garden")
    chat.sidebar.get_by_role("link", name="Garden").press("Tab")
    chat.page.keyboard.press("Enter")
    expect(chat.page.get_by_role("textbox", name="Title")).to_be_focused()
    chat.page.keyboard.type("<b>Roses</b>\n")
    expect(chat.titles).to_have_text(["<b>Roses</b>"])
    expect(chat.page.get_by_role("heading", level=1)).to_have_text("<b>Roses</b>")
    expect(chat.button("Rename <b>Roses</b>")).to_be_focused()
    assert stored_titles(server) == ["<b>Roses</b>"]


def test_delete_asks_first(visit, server):
    save_session(server, "Keep", "This stays")
    save_session(server, "Drop", "This goes")
    chat = visit(server)
    chat.open("Drop")
    for choice, left in (("Cancel", ["Drop", "Keep"]), ("Delete", ["Keep"])):
        chat.titles.first.hover()
        chat.button("Delete Drop").click()
        chat.button(choice).click()
        expect(chat.page.get_by_role("dialog")).to_have_count(0)
        expect(chat.titles).to_have_text(left)
        assert stored_titles(server) == left
    expect(chat.page.get_by_role("heading", level=1)).to_have_text("New chat")
    expect(chat.said).to_have_count(0)


def test_older_chats_come_a_page_at_a_time(visit, server):
    titles = [f"Chat {number}" for number in range(55)]
    for title in reversed(titles):
        save_session(server, title, "Hello")
    chat = visit(server)
    expect(chat.titles).to_have_text(titles[:50])
    chat.button("Show older chats").click()
    expect(chat.titles).to_have_text(titles)
    chat.say("One more")
    expect(chat.titles).to_have_count(56)
    expect(chat.button("Show older chats")).to_have_count(0)


def test_a_long_chat_opens_at_its_end_or_at_a_linked_message(visit, server):
    session = save_session(server, "Long", *(f"Line {number}" for number in range(230)))
    chat = visit(server)
    chat.open("Long")
    expect(chat.page.get_by_text("Line 229", exact=True)).to_be_in_viewport()
    expect(chat.page.get_by_role("article")).to_have_count(100)
    chat.button("Show earlier messages").click()
    expect(chat.page.get_by_role("article")).to_have_count(200)
    chat.page.goto(f"{server.url}/#/chat/{session}?at=8")
    expect(chat.page.get_by_text("Line 8", exact=True)).to_be_in_viewport()


def test_a_link_to_a_missing_chat_says_so(chat, server):
    chat.allow_failed_request("404")
    chat.page.goto(f"{server.url}/#/chat/gone")
    expect(chat.page.get_by_role("alert")).to_contain_text("could not be opened")
    chat.sidebar.get_by_role("link", name="New chat").click()
    expect(chat.page.get_by_role("alert")).to_have_count(0)
