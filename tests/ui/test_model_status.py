import re

from playwright.sync_api import expect

from tests.support.hub import standing_in
from tests.support.model_server import Status
from tests.support.models import tiny_gguf
from tests.ui.chat_page import save_session


def test_without_a_model_the_page_says_so_and_still_recalls(visit, serve):
    server = serve()
    save_session(server, "Dog", "My dog is called Biscuit")
    server.settle()
    chat = visit(server)
    expect(chat.banner).to_contain_text("No language model is set up")
    chat.say("What is my dog called?")
    expect(chat.page.locator(".system")).to_contain_text("Biscuit")
    expect(chat.replies).to_have_count(0)

    chat.page.reload()
    expect(chat.said).to_have_text(["What is my dog called?"])
    expect(chat.page.get_by_role("article")).to_have_count(1)


def test_a_failing_model_gives_a_notice_and_not_a_reply(chat, model):
    model.default = Status(400, {"error": {"message": "unknown model"}})
    chat.say("Hello?")
    expect(chat.page.locator(".system .notice")).to_contain_text("model")
    expect(chat.replies).to_have_count(0)


def test_first_run_shows_the_download_and_then_the_starter_model(
    visit, serve, model_cache, monkeypatch, tmp_path
):
    gguf = tiny_gguf(model_cache)
    size = gguf.stat().st_size
    with standing_in(monkeypatch, tmp_path / "hf") as hub:
        hub.add("example/tiny-GGUF", "tiny-Q8_0.gguf", gguf)
        hub.hold_at = size // 2
        server = serve({"LYRA_EMBEDDED_MODEL": "example/tiny-GGUF", "LYRA_CACHE": tmp_path})
        server.client.post("/api/ui/welcome").raise_for_status()
        chat = visit(server)

        bar = chat.banner.get_by_role("progressbar", name="Downloading the language model")
        expect(chat.banner).to_contain_text(re.compile(rf"[1-9]\d* MB of {round(size / 1e6)} MB"))
        assert 0 < bar.evaluate("bar => bar.position") <= 0.5
        hub.release.set()

        chat.banner.get_by_text("Get a better one").click()
        expect(chat.banner.get_by_text("LYRA_EMBEDDED_MODEL")).to_be_visible()
        expect(chat.banner).to_contain_text("Starter model")
        expect(bar).to_have_count(0)
        # This hub has no embedder to give.
        expect(chat.banner).to_contain_text("Recall is by keyword only")

        save_session(server, "Dog", "My dog is called Biscuit")
        chat.send("What is my dog called?")
        expect(chat.quotes.filter(has_text="My dog is called Biscuit")).to_be_visible()
        expect(chat.replies).to_contain_text(re.compile(r"\w"))
