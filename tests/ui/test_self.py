import pytest
from playwright.sync_api import expect

from tests.ui.chat_page import PHONE

STALLED = [
    "I'm stuck on the greenhouse, the frame won't line up.",
    "I still haven't touched the greenhouse.",
    "I keep putting off the greenhouse and it bothers me.",
]


@pytest.fixture
def dreams():
    return True


def say(api, message):
    return api.client.post("/chat", json={"message": message}).raise_for_status().json()["turn_id"]


def test_her_persona_and_modes_are_edited_and_reset(api, model, visit):
    chat = visit(api, **PHONE)
    chat.allow_failed_request("Failed to load resource: the server responded with a status of 4")
    page = chat.go("lyra")
    chat.button("Edit what she likes").click()
    page.get_by_label("Your words").fill("x" * 201)
    chat.button("Save").click()
    expect(page.get_by_role("alert")).to_contain_text("the limit is 200")
    expect(page.get_by_label("Your words")).to_have_value("x" * 201)
    page.get_by_label("Your words").fill("<b>Herons</b>\n\nBritish spelling")
    chat.confirm("Save")
    expect(page.get_by_text("<b>Herons</b>")).to_be_visible()
    say(api, "Hello")
    assert "- <b>Herons</b>\n- British spelling" in model.last_prompt

    chat.button("New mode").click()
    page.get_by_label("Name", exact=True).fill("study")
    page.get_by_label("ledgers").uncheck()
    chat.audit()
    chat.confirm("Save")
    chat.button("Edit study").click()
    page.get_by_label("Guidance").fill("Quiz me.")
    chat.confirm("Save")
    study = api.client.get("/api/modes/study").json()
    assert (study["guidance"], len(study["tools"])) == ("Quiz me.", 6)
    chat.audit()
    chat.button("Delete study").click()
    chat.confirm("Delete")
    expect(page.get_by_text("Quiz me.")).to_have_count(0)
    chat.button("Reset persona").click()
    chat.confirm("Reset")
    expect(page.get_by_text("Things that are well made")).to_be_visible()
    assert api.client.get("/api/self").json()["edited"] == []


def test_ratings_show_as_lessons_and_as_results_of_a_test(make_api, model, visit):
    api = make_api({"LLM_SECONDARY_URL": model.url})
    chat = visit(api)
    page = chat.go("lyra/learning")
    expect(page.get_by_text("Nothing yet")).to_be_visible()
    chat.button("Start a test").click()
    expect(page.get_by_label("Second model")).to_have_value("SECONDARY")
    chat.audit()
    chat.confirm("Start")
    expect(page.get_by_text("No ratings yet")).to_have_count(2)
    api.client.post(f"/api/turns/{say(api, 'Hello there')}/rating", json={"value": 1})
    page.reload()
    expect(page.get_by_text("1 of 1 liked: 100%, likely 21% to 100%")).to_be_visible()
    expect(page.get_by_text("Too early to tell")).to_be_visible()
    expect(page.get_by_text("More +0.10")).to_be_visible()
    chat.audit()
    chat.button("Stop the test").click()
    chat.confirm("Stop")
    expect(page.get_by_text("Stopped", exact=True)).to_be_visible()
    chat.button("Reset learning").click()
    chat.confirm("Reset")
    expect(page.get_by_text("Nothing yet")).to_be_visible()


def test_days_of_talk_leave_a_curve_and_a_dream(api, clock, visit):
    chat = visit(api)
    page = chat.go("lyra/dreams")
    expect(page.get_by_text("No dreams yet")).to_be_visible()
    for message in STALLED:
        say(api, message)
        api.settle()
        clock.advance(days=1)
        api.settle()
    chat.go("lyra/mood")
    expect(page.get_by_role("img", name="Curiosity from")).to_be_visible()
    expect(page.get_by_role("meter")).to_have_count(5)
    chat.audit()
    chat.button("Put at rest").click()
    chat.confirm("Reset")
    expect(page.get_by_text("She is at rest")).to_be_visible()

    page.get_by_role("link", name="Dreams").click()
    threads = page.get_by_role("region", name="Open threads")
    threads.get_by_text("What you said (3)").click()
    expect(threads.locator("blockquote")).to_contain_text(STALLED)
    expect(page.get_by_role("region", name="Dream log")).to_contain_text("Opened a thread.")
    expect(page.get_by_role("heading", level=2)).to_have_text(["Open threads", "Dream log"])
    chat.audit()
    page.get_by_role("switch", name="Let her dream").click()
    expect(page.get_by_text("She neither dreams")).to_be_visible()
    assert api.client.get("/api/dream").json()["enabled"] is False
