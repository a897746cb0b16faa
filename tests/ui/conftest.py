"""Real Chromium. Any console error, or request to another origin, fails the test."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import require_program
from tests.ui.chat_page import ChatPage

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
PATIENCE_MS = 60_000  # only catches hangs


# Not for the whole run: Playwright holds an event loop, which async tests cannot share.
@pytest.fixture(scope="package")
def browser():
    chromium = require_program("chromium", "Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, serve, make_api):  # after these, so that pages close before their servers stop
    """Opens a server's page. Keywords are Playwright's options for a browser context."""
    pages = []

    def open_page(server, **options):
        context = browser.new_context(**{"locale": "en-US", "timezone_id": "UTC", **options})
        context.set_default_timeout(PATIENCE_MS)
        pages.append(ChatPage(context.new_page(), server))
        return pages[-1]

    yield open_page
    for chat in pages:
        chat.page.context.close()
    assert [problem for chat in pages for problem in chat.problems] == []


@pytest.fixture
def server(serve, model):
    return serve(model.env)


@pytest.fixture
def chat(visit, server):
    return visit(server)
