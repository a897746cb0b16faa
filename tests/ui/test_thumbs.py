from playwright.sync_api import expect

from tests.support.calls import get


def test_a_thumb_survives_a_reload_and_can_be_changed_and_taken_back(chat, server):
    good, bad = chat.button("Good reply"), chat.button("Bad reply")
    chat.say("hey, nice day")
    good.click()
    expect(good).to_have_attribute("aria-pressed", "true")
    chat.page.reload()
    expect(good).to_have_attribute("aria-pressed", "true")
    bad.click()
    expect(good).to_have_attribute("aria-pressed", "false")
    assert get(server, "/api/learning")["registers"] == {"casual": {"warm": -0.1}}
    bad.click()
    expect(bad).to_have_attribute("aria-pressed", "false")
    assert get(server, "/api/learning")["lessons"] == 0
