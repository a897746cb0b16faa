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
        chat.confirm(choice)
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
    expect(chat.titles).to_have_text(["One more", *titles])
    expect(chat.button("Show older chats")).to_have_count(0)

    # Another device deletes a recent chat and an old one, and this tab is looked at again.
    for session in server.client.get("/api/sessions").json()["sessions"]:
        if session["title"] in (titles[0], titles[-1]):
            server.client.delete(f"/api/sessions/{session['id']}").raise_for_status()
    chat.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(chat.titles).to_have_text(["One more", *titles[1:-1]])


def test_a_link_to_a_missing_chat_says_so(chat, server):
    chat.allow_failed_request("404")
    chat.page.goto(f"{server.url}/#/chat/gone")
    expect(chat.page.get_by_role("alert")).to_contain_text("could not be opened")
    chat.sidebar.get_by_role("link", name="New chat").click()
    expect(chat.page.get_by_role("alert")).to_have_count(0)


def test_search_leads_to_the_message(api, visit):
    garden = save_session(api, "Garden", "Hello", "The <b>roses</b> are out")
    save_session(api, "Taxes", "File by April")
    chat = visit(api)
    search = chat.page.get_by_role("searchbox", name="Search chats")
    search.fill("rose")
    expect(chat.titles).to_have_text(["Garden"])
    chat.audit()
    chat.sidebar.get_by_role("link", name="The <b>roses</b> are out").click()
    expect(chat.page).to_have_url(f"{api.url}/#/chat/{garden}?at=1")
    search.fill("zebra")
    expect(chat.sidebar).to_contain_text("No chat has those words")
    search.fill("")
    expect(chat.titles).to_have_count(2)


def test_chats_are_grouped_by_day_and_then_by_month(api, visit):
    for day in ("03-12", "03-11", "03-09", "02-20", "02-02"):
        said = {"role": "user", "content": day, "at": f"2024-{day}T09:00:00Z"}
        api.client.post("/api/sessions", json={"messages": [said]})
    chat = visit(api)
    chat.page.clock.set_fixed_time("2024-03-12T10:00:00Z")
    chat.page.reload()
    groups = ["Today", "Yesterday", "Saturday", "February 2024"]
    expect(chat.sidebar.locator(".eyebrow")).to_have_text(groups)
    expect(chat.sidebar.get_by_role("list", name=groups[-1]).get_by_role("link")).to_have_count(2)


def test_a_chat_is_saved_to_a_file_and_loaded_from_one(api, visit):
    original = save_session(api, "Café/plan", "Crème brûlée 🍮\r\nfor two", "Noted")
    api.client.patch(f"/api/sessions/{original}", json={"local_only": True})
    chat = visit(api)
    chat.allow_failed_request("409")
    page, dialog = chat.page, chat.dialog
    chat.titles.first.hover()
    with page.expect_download() as download:
        chat.button("Save Café/plan to a file").click()
    assert download.value.suggested_filename.endswith("plan.json")
    text = download.value.path().read_text(encoding="utf-8").replace("\n", "\r\n")

    def load(content):
        with page.expect_file_chooser() as chooser:
            chat.button("Load a chat from a file").click()
        chooser.value.set_files({"name": "a.json", "mimeType": "text/plain", "buffer": content})

    def stored(session_id):
        whole = api.client.get(f"/api/sessions/{session_id}").json()
        talk = [(m["role"], m["content"], m["at"]) for m in whole["messages"]]
        return whole["title"], whole["local_only"], talk

    for content, why in (
        (b"", "is empty"),
        (b"%PDF-1.7 \xff\xfe", "is not JSON"),
        (b'[{"mapping": {}}]', "holds no saved chat"),
        (b'[{"role": "user", "content": "Hi"}, null]', "in message 2"),
    ):
        load(content)
        expect(dialog.get_by_role("alert")).to_contain_text(why)
        chat.confirm("Close")

    before = stored(original)
    for count, encoding in enumerate(("utf-16", "utf-16-be"), 2):
        load(text.encode(encoding))
        chat.confirm("Load a copy")
        expect(chat.titles).to_have_count(count)
    load(text.replace(original, "elsewhere").encode("utf-8-sig"))
    expect(page).to_have_url(f"{api.url}/#/chat/elsewhere")
    listed = api.client.get("/api/sessions").json()["sessions"]
    assert [stored(session["id"]) for session in listed] == [before] * 4
