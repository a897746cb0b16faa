from playwright.sync_api import expect


def test_the_api_docs_show_routes_with_nothing_from_outside(chat, server):
    chat.page.goto(f"{server.url}/docs")
    chat.page.get_by_text("/api/recall").first.click()
    expect(chat.page.get_by_text("No language model is called")).to_be_visible()
