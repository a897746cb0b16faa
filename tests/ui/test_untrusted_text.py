import pytest
from playwright.sync_api import expect

SCRIPT = "window.ran=1"


# Without the CSP too, so that the page's own defence is what is tested.
@pytest.mark.parametrize("bypass_csp", [False, True])
def test_a_reply_can_neither_run_script_nor_load_anything(visit, server, model, bypass_csp):
    elsewhere = f"{model.url}/leak.png"  # another origin, and one that this test owns
    parts = [
        f"<script>{SCRIPT}</script>",
        f'<img src="{elsewhere}" onerror="{SCRIPT}">',
        f'<svg onload="{SCRIPT}"></svg><iframe src="{elsewhere}"></iframe>',
        f"<style>body {{ background: url({elsewhere}) }}</style>",
        f"![a cat]({elsewhere})",
        f'![" onfocus="{SCRIPT}][ref]\n\n[ref]: {elsewhere}',
        f"[one](javascript:{SCRIPT}) [two](data:text/html,x) [three](/api/sessions)",
        f'```"><img src={elsewhere}>\ncode\n```',
        "| a | b |\n|:-:|--:|\n| 1 | 2 |",
    ]
    model.script("\n\n".join(parts))
    chat = visit(server, bypass_csp=bypass_csp)
    chat.say("Show me")

    expect(chat.replies).to_contain_text(parts[0])
    expect(chat.replies.locator("script, img, svg, iframe, style, [onfocus]")).to_have_count(0)
    expect(chat.replies.locator("a:not([href^='http://'])")).to_have_count(0)
    image = chat.replies.get_by_role("link", name="Image: a cat")
    expect(image).to_have_attribute("rel", "noopener noreferrer")
    expect(chat.replies.get_by_role("cell", name="2")).to_have_attribute("align", "right")
    assert chat.page.evaluate("window.ran") is None


def test_the_users_words_stay_text_wherever_they_appear(chat, server):
    text = "My parrot is called <i>**Tag**</i>"
    chat.say(text)
    expect(chat.said).to_have_text([text])
    server.settle()
    chat.new_chat()
    chat.say("What is my parrot called?")
    chat.page.get_by_role("button", name="Recalled").click()
    expect(chat.quotes.filter(has_text=text)).to_be_visible()
    expect(chat.page.locator("i")).to_have_count(0)
