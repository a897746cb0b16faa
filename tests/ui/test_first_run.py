from playwright.sync_api import expect

from tests.support.model_server import Gate
from tests.support.programs import wait_until
from tests.ui.chat_page import PHONE

NO_MODEL = {"LLM_PRIMARY_URL": None, "LLM_PRIMARY_MODEL": None}


def test_a_newcomer_picks_a_server_is_warned_that_it_is_slow_and_is_remembered(
    make_api, visit, model
):
    chat = visit(make_api(NO_MODEL))
    page = chat.page
    page.clock.install()
    page.reload()
    page.get_by_role("button", name="Use my own server").click()
    page.get_by_label("Address", exact=True).fill(model.url)
    chat.button("Save").click()
    expect(page.get_by_text("She will speak through")).to_be_visible()

    model.script(gate := Gate("A fine name."))
    page.get_by_role("textbox", name="Something to remember").fill("My dog is called Biscuit")
    chat.button("Tell her").click()
    assert gate.reached.wait(60)
    warning = page.get_by_text("This model is slow here")
    wait_until(lambda: page.clock.fast_forward(16_000) or warning.count(), "the warning")
    gate.release.set()
    expect(page.get_by_role("blockquote")).to_have_text("My dog is called Biscuit")
    expect(page.get_by_text("She answered in")).to_be_visible()
    chat.audit()

    chat.button("Keep talking").click()
    expect(chat.replies).to_have_text(["A fine name."])


def test_the_welcome_can_be_skipped_for_good(make_api, visit):
    api = make_api(NO_MODEL)
    chat = visit(api, **PHONE)
    expect(chat.page.get_by_role("button", name="Download one")).to_be_disabled()
    chat.audit()
    chat.button("Skip").click()
    expect(chat.box).to_be_visible()
    assert api.client.get("/api/ui/welcome").json() == {"needed": False}
