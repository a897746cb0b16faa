from playwright.sync_api import expect

from tests.support.model_server import Cut, Drip, Gate
from tests.support.programs import wait_until
from tests.ui.chat_page import PHONE, save_session


def test_a_reply_shows_as_markdown_before_it_is_complete(chat, model):
    gate = Gate("Try **green** tea", ", or:\n\n- mint\n- rooibos", after_first=True)
    model.script(gate)
    chat.send("What should I drink?")
    expect(chat.replies.locator("strong")).to_have_text("green")
    expect(chat.replies).not_to_contain_text("mint")
    expect(chat.box).to_have_value("")
    gate.release.set()
    expect(chat.replies.get_by_role("listitem")).to_have_text(["mint", "rooibos"])
    expect(chat.titles).to_have_count(1)


def test_enter_sends_and_shift_enter_breaks_the_line(chat, model):
    expect(chat.box).to_be_focused()
    for key in ("Enter", "a", "Shift+Enter", "b", "Enter"):
        chat.page.keyboard.press(key)
    expect(chat.replies).to_have_text([model.default])
    assert model.requests[-1]["messages"][-1]["content"] == "a\nb"


def test_the_browsers_time_zone_is_sent(visit, server):
    chat = visit(server, timezone_id="Pacific/Auckland")
    with chat.page.expect_request("**/api/ui/chat") as sent:
        chat.say("Good morning")
    assert sent.value.post_data_json["tz"] == "Pacific/Auckland"


def test_a_new_chat_quotes_an_earlier_one_and_links_to_it(chat, server, model):
    chat.say("My dog is called Biscuit")
    server.settle()
    chat.new_chat()
    chat.say("What is my dog called?")
    assert "Biscuit" in model.last_prompt
    expect(chat.quotes).to_have_count(0)

    for _ in ("as streamed", "from the trace"):
        chat.page.get_by_role("button", name="Recalled").click()
        quote = chat.quotes.filter(has_text="My dog is called Biscuit")
        expect(quote.get_by_role("link")).to_contain_text("You, ")
        expect(quote.locator("time")).not_to_be_empty()
        chat.page.reload()

    chat.page.get_by_role("button", name="Recalled").click()
    quote.get_by_role("link").click()
    expect(chat.page.locator(".linked")).to_contain_text("My dog is called Biscuit")


def test_a_reload_keeps_the_chat_and_each_draft(chat, model):
    chat.say("First thoughts")
    chat.box.fill("half a sentence")
    chat.page.reload()
    expect(chat.said).to_have_text(["First thoughts"])
    expect(chat.replies).to_have_text([model.default])
    expect(chat.box).to_have_value("half a sentence")
    chat.new_chat()
    expect(chat.box).to_have_value("")
    chat.page.go_back()
    expect(chat.box).to_have_value("half a sentence")


def test_stop_hangs_up_on_the_model_and_the_chat_goes_on(chat, model):
    model.script(Drip("la "), "Done singing.")
    chat.send("Sing forever")
    expect(chat.replies).to_contain_text("la la")
    chat.button("Stop").click()
    expect(chat.page.get_by_text("You stopped this reply.")).to_be_visible()
    wait_until(model.hung_up.is_set, "the model to be hung up on")
    chat.say("Enough")
    expect(chat.replies.last).to_have_text("Done singing.")


def test_a_reply_carries_on_while_another_chat_is_open(chat, model):
    gate = Gate("One,", " two.", after_first=True)
    model.script(gate)
    chat.send("Count")
    expect(chat.replies).to_have_text(["One,"])
    chat.new_chat()
    chat.titles.click()
    expect(chat.button("Stop")).to_be_visible()
    gate.release.set()
    expect(chat.replies).to_have_text(["One, two."])


def test_a_reply_that_breaks_off_says_so(chat, model):
    model.script(Cut("The first half"))
    chat.say("Tell me a story")
    for _ in ("as streamed", "as stored"):
        expect(chat.replies).to_have_text(["The first half"])
        expect(chat.page.get_by_text("This reply was cut short.")).to_be_visible()
        chat.page.reload()


def test_a_failed_send_keeps_the_text_and_can_be_retried(chat, model):
    chat.allow_failed_request("ERR_INTERNET_DISCONNECTED")
    expect(chat.sidebar).to_contain_text("Your chats are saved here")
    chat.page.evaluate("navigator.serviceWorker.ready.then(() => true)")  # or its fetch would fail
    chat.page.context.set_offline(True)
    chat.send("Are you there?")
    expect(chat.page.get_by_role("alert")).to_contain_text("Not sent. Lyra cannot be reached.")
    expect(chat.box).to_have_value("Are you there?")
    chat.page.context.set_offline(False)
    chat.button("Try again").click()
    expect(chat.replies).to_have_text([model.default])
    expect(chat.said).to_have_text(["Are you there?"])
    expect(chat.page.get_by_role("alert")).to_have_count(0)


def test_a_server_that_dies_in_mid_reply_is_reported(chat, server, model):
    chat.allow_failed_request("net::ERR_")
    model.script(Gate("So far", " and no further", after_first=True))
    chat.send("Go on")
    expect(chat.replies).to_have_text(["So far"])
    server.kill()
    expect(chat.page.get_by_role("log").get_by_role("alert")).to_contain_text("message is saved")
    expect(chat.button("Send again")).to_be_visible()
    expect(chat.banner).to_contain_text("Not connected")


def test_a_phone_has_a_drawer_and_never_scrolls_sideways(visit, server, model):
    save_session(server, "Packing", "What do I pack?", f"```\n{'socks ' * 80}\n```\n{'x' * 300}")
    chat = visit(server, **PHONE)
    expect(chat.box).to_be_visible()
    expect(chat.sidebar).to_be_hidden()
    chat.button("Show menu").tap()
    chat.open("Packing")
    expect(chat.sidebar).to_be_hidden()
    expect(chat.replies).to_contain_text("socks")
    chat.say("y" * 300)
    expect(chat.replies.last).to_be_in_viewport()
    chat.audit()
