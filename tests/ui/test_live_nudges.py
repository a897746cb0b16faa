from playwright.sync_api import expect

from tests.support.calls import post


def test_a_nudge_ends_the_pages_long_poll(postgres_url, make_api, visit):
    api = make_api({"LYRA_DATABASE_URL": postgres_url})
    page = visit(api).page
    page.wait_for_event("request", lambda request: bool(request.url.partition("nudges?seen=")[2]))
    post(api, "/api/reminders", text="Feed the cat", due="2020-01-01T10:00")
    card = page.locator(".nudge", has_text="Feed the cat")
    card.get_by_role("button", name="Done").click()
    expect(card).to_have_count(0)
