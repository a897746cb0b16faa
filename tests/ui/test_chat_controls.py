from playwright.sync_api import expect

from tests.support.calls import get
from tests.support.model_server import Gate
from tests.support.programs import wait_until
from tests.ui.chat_page import save_session

CODE = 'def hello():\n    return "<b>hi</b>"'
GIVE_IMAGE = """async (box, how) => {
    const canvas = new OffscreenCanvas(40, 30), data = new DataTransfer();
    canvas.getContext("2d").fillRect(0, 0, 20, 20);
    data.items.add(new File([await canvas.convertToBlob()], `${how}.png`, { type: "image/png" }));
    box.dispatchEvent(how === "paste"
        ? new ClipboardEvent(how, { clipboardData: data })
        : new DragEvent(how, { dataTransfer: data, bubbles: true }));
}"""
LEASE = {"name": "lease.txt", "mimeType": "text/plain", "buffer": b"The boiler code is 4417."}


def switch(chat, name):
    return chat.page.get_by_role("switch", name=name, exact=True)


def copy(chat, button, text):
    chat.button(button).click()
    wait_until(lambda: chat.page.evaluate("navigator.clipboard.readText()") == text, "the copy")


def edit(chat, text):
    chat.button("Edit").first.click()
    chat.page.get_by_role("textbox", name="New wording").fill(text)
    chat.button("Save and send").click()


def test_copying_regenerating_editing_and_going_back(visit, server, model):
    chat = visit(server, permissions=["clipboard-read", "clipboard-write"])
    first = f"Here:\n\n```python\n{CODE}\n```"
    model.script(first, "Noted.", "Second try.", "About cats.")
    chat.say("Greet me")
    expect(chat.replies.locator(".hljs-keyword")).to_have_text(["def", "return"])
    copy(chat, "Copy code", CODE)
    copy(chat, "Copy reply", first)
    chat.page.evaluate("navigator.clipboard.writeText = undefined")  # as over plain HTTP
    copy(chat, "Copy code", CODE)
    chat.say("My dog is called Biscuit")
    chat.audit()

    chat.button("Regenerate").first.click()
    expect(chat.dialog).to_contain_text("Biscuit")
    chat.button("Go on").click()
    expect(chat.replies).to_have_text(["Second try."])
    expect(chat.page.get_by_role("group", name="Versions")).to_have_text("2/2")
    assert get(server, "/api/facts")["facts"] == []

    edit(chat, "Greet my cat")
    expect(chat.page.locator(".said").get_by_role("group", name="Versions")).to_have_text("2/2")
    chat.page.reload()
    expect(chat.said).to_have_text(["Greet my cat"])
    expect(chat.replies).to_have_text(["About cats."])
    chat.button("Previous version").click()
    expect(chat.replies).to_have_text(["Second try."])
    chat.page.locator(".reply").get_by_role("button", name="Previous version").click()
    expect(chat.said).to_have_text(["Greet me", "My dog is called Biscuit"])

    chat.button("Why did she say that?").last.click()
    expect(chat.dialog).to_be_visible()


def test_mode_depth_and_mood(chat, server, model):
    expect(chat.page.get_by_role("link", name="Her mood: Calm")).to_be_visible()
    chat.box.fill("Half a thought")
    page = chat.go("chat?draft=Which%20flat")
    expect(chat.box).to_have_value("Half a thought\n\nWhich flat")
    chat.box.fill("Which flat")
    page.get_by_role("combobox", name="Mode").select_option("build")
    page.get_by_role("combobox", name="Depth").select_option("considered")
    gate = Gate("The second is cheaper.")
    model.script(gate)
    chat.button("Send").click()
    expect(page.locator(".waiting")).to_have_text("Drafting")
    gate.release.set()
    expect(chat.button("Regenerate")).to_be_enabled()
    page.reload()
    expect(page.get_by_role("combobox", name="Mode")).to_have_value("build")
    expect(page.get_by_role("combobox", name="Depth")).to_have_value("considered")
    session = get(server, "/api/sessions")["sessions"][0]["id"]
    assert get(server, f"/api/modes/sessions/{session}")["id"] == "build"


def test_off_the_record_stores_nothing_and_still_edits_and_sees_images(chat, server, model):
    switch(chat, "Off the record").click()
    chat.box.fill("a secret")
    expect(chat.go("today").get_by_role("heading", level=1)).to_have_text("Today")
    chat.go("chat")
    expect(chat.box).to_have_value("a secret")
    assert "secret" not in chat.page.evaluate("JSON.stringify(sessionStorage)")
    chips = chat.page.get_by_role("list", name="Attachments")
    chat.page.locator(".composer input[type=file]").set_input_files(LEASE)
    expect(chips).to_contain_text("Not added")
    for how in ("paste", "drop"):
        chat.box.evaluate(GIVE_IMAGE, how)
    expect(chips.locator("img")).to_have_count(2)
    chat.audit()
    chat.say("My rash is itchy")
    parts = model.requests[-1]["messages"][-1]["content"]
    assert [part["type"] for part in parts].count("image_url") == 2

    chat.button("Edit").click()
    chat.page.get_by_label("New wording").fill("a secret")
    assert "secret" not in chat.page.evaluate("JSON.stringify(sessionStorage)")
    model.script("Better.")
    edit(chat, "My knee is sore")
    expect(chat.replies).to_have_text(["Better."])
    expect(chat.button("Regenerate")).to_be_enabled()
    assert "rash" not in str(model.requests[-1])
    chat.page.reload()
    expect(chat.said).to_have_text(["My knee is sore"])
    expect(switch(chat, "Off the record")).to_be_checked()
    expect(switch(chat, "Off the record")).to_be_disabled()
    assert get(server, "/api/sessions")["sessions"] == []
    assert get(server, "/api/imports")["imports"] == []


def test_a_cloud_is_shown_asked_about_and_kept_out(visit, serve, model):
    server = serve({**model.env, "LLM_PRIMARY_LOCAL": "false"})
    chat = visit(server)
    chat.page.locator(".composer input[type=file]").set_input_files(LEASE)
    chat.page.get_by_role("switch", name="Keep it local only").uncheck()
    chat.audit()
    chat.button("Add").click()
    expect(chat.page.get_by_role("list", name="Attachments")).to_contain_text("In the library.")
    server.settle()
    chat.say("What is the boiler code?")
    assert "4417" in model.last_prompt

    muted = chat.button("Don't bring this up")
    for pressed in ("false", "true"):
        expect(chat.page.get_by_text("Used a cloud")).to_be_visible()
        chat.page.get_by_role("button", name="Recalled").click()
        expect(muted).to_have_attribute("aria-pressed", pressed)
        mark = muted if pressed == "false" else chat.button("Outdated")
        mark.click()
        expect(mark).to_have_attribute("aria-pressed", "true")
        chat.page.reload()

    chat.page.get_by_role("button", name="Recalled").click()
    chat.quotes.get_by_role("link").click()
    expect(chat.page.get_by_role("heading", level=1)).to_have_text("Library")
    expect(chat.page.get_by_role("searchbox", name="Search the library")).to_have_value(
        "The boiler code is 4417."
    )
    chat.page.go_back()
    expect(chat.said).to_have_count(1)  # the library has a switch of the same name

    switch(chat, "Local only").click()
    expect(switch(chat, "Local only")).to_be_checked()
    chat.say("Between us, I may move out")
    expect(chat.page.locator(".system")).to_contain_text("local only")
    expect(chat.page.get_by_text("Used a cloud")).to_have_count(1)
    assert "move out" not in str(model.requests)
    chat.page.locator(".composer input[type=file]").set_input_files({**LEASE, "buffer": b"Notice."})
    expect(chat.page.get_by_role("list", name="Attachments")).to_contain_text("library, local only")


def test_nothing_overtakes_local_only(visit, make_api, model):
    api = make_api({"LLM_PRIMARY_LOCAL": "false"})
    session = save_session(api, "Flat", "I may move out", "Where to?")
    chat, held = visit(api, service_workers="block"), []
    page = chat.page

    page.route("**/api/ui/transcript?*", lambda route: held.append(route), times=1)
    chat.open("Flat")
    page.locator(".composer input[type=file]").set_input_files(LEASE)
    expect(page.get_by_role("list", name="Attachments")).to_contain_text("has not opened yet")
    wait_until(lambda: page.title() and held, "the request for the chat")
    held.pop().continue_()

    page.route(f"**/api/sessions/{session}", lambda route: held.append(route))
    switch(chat, "Local only").click()
    chat.button("Regenerate").click()
    expect(page.locator(".system")).to_contain_text("local only")
    held.pop().continue_()
    expect(switch(chat, "Local only")).to_be_checked()
    assert "move out" not in str(model.requests)
    assert get(api, "/api/imports")["imports"] == []


def test_a_long_chat_opens_in_part_also_at_a_quote(chat, server):
    session = save_session(server, "Long", *(f"Line {n}" for n in range(400)))
    articles = chat.page.get_by_role("article")
    chat.go(f"chat/{session}")
    expect(articles).to_have_count(60)
    expect(articles.last).to_be_in_viewport()
    chat.button("Show earlier messages").click()
    expect(articles).to_have_count(120)
    expect(articles.filter(has_text="Line 340")).to_be_in_viewport()

    chat.go(f"chat/{session}?at=100")
    expect(chat.page.locator(".linked")).to_contain_text("Line 100")
    expect(chat.page.locator(".linked")).to_be_in_viewport()
    chat.button("Show later messages").click()
    expect(articles).to_have_count(120)
    chat.send("And now?")
    expect(chat.said.last).to_have_text("And now?")
    expect(chat.said.nth(-2)).to_have_text("Line 398")


def test_an_edit_outlasts_a_reload_until_it_is_sent_or_cancelled(chat):
    chat.say("Greet me")
    wording = chat.page.get_by_label("New wording")
    chat.button("Edit").click()
    wording.fill("Greet my cat")
    chat.page.reload()
    expect(wording).to_have_value("Greet my cat")
    chat.button("Cancel").click()
    chat.page.reload()
    expect(chat.said).to_have_text(["Greet me"])

    edit(chat, "Greet my dog")
    expect(chat.said).to_have_text(["Greet my dog"])
    chat.button("Previous version").click()
    expect(chat.said).to_have_text(["Greet me"])


def test_the_keys_of_an_input_method_neither_send_nor_cancel(visit, api):
    save_session(api, "Pets", "I have a dog", "Noted.")
    chat = visit(api)
    chat.open("Pets")
    chat.button("Edit").click()
    editor = chat.page.get_by_role("textbox", name="New wording")
    editor.fill("猫")
    for key in ("Enter", "Escape"):
        editor.dispatch_event("keydown", {"key": key, "isComposing": True})
        editor.dispatch_event("keydown", {"key": key, "keyCode": 229})  # as Safari sends it
    editor.press_sequentially("!")
    expect(editor).to_have_value("猫!")
    editor.press("Escape")
    expect(chat.said).to_have_text(["I have a dog"])
