import pytest
from playwright.sync_api import expect

from lyra.llm.embedded import choice
from tests.support.hub import standing_in
from tests.support.model_server import Gate
from tests.support.models import tiny_gguf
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


def test_during_the_download_the_welcome_gives_sizes_and_offers_the_starter(
    serve, visit, model_cache, monkeypatch, tmp_path
):
    suited = choice.default_models(choice.this_machine())[0]
    if suited == choice.STARTER:
        pytest.skip("This machine has too little memory to be offered more than the starter")
    tiny = tiny_gguf(model_cache)
    with standing_in(monkeypatch, tmp_path / "hf") as hub:
        for repo in (choice.READY_MADE[choice.MEDIUM], choice.LARGE.partition(":")[0]):
            hub.add(repo, "model-Q4_K_M.gguf", tiny)
        hub.add(choice.STARTER, "starter.gguf", tiny)
        hub.hold_at = 50_000_000
        server = serve({"LYRA_EMBEDDED_MODEL": None, "LYRA_CACHE": tmp_path})
        chat = visit(server)
        page = chat.page
        size = f"{choice.DOWNLOAD_BYTES[suited] / 1e9:.1f} GB download"
        expect(page.get_by_role("button", name="Download one")).to_contain_text(size)
        expect(page.get_by_text("724 MB download: quick, but unreliable")).to_be_visible()
        page.get_by_role("textbox", name="Something to remember").fill("My dog is called Biscuit")
        chat.button("Tell her").click()
        expect(page.get_by_text("She will answer once the model is ready.")).to_be_visible()
        chat.audit()

        hub.hold_at = None  # the first download stays stalled
        chat.button("Use the starter").click()
        expect(page.get_by_role("radio", name="Starter")).to_be_checked()
        chat.button("Use this").click()
        expect(page.get_by_text(f"Running {choice.STARTER}").last).to_be_visible()

        hub.hold_at = 1000
        chat.button("Keep talking").click()
        server.client.put("/api/ui/settings/embedded", json={"model": ""}).raise_for_status()
        page.reload()
        bar = chat.banner.get_by_role("progressbar", name="Downloading a better model")
        expect(bar).to_be_visible()
        chat.send("What is my dog called?")
        expect(chat.replies.last).to_contain_text("My dog is called Biscuit")
        hub.release.set()
        expect(bar).to_have_count(0)
        wait_until(
            lambda: server.client.get("/api/ui/status").json()["model"]["model"] == suited,
            "the better model to take over",
        )
