from itertools import combinations

from playwright.sync_api import expect

from tests.support.calls import get
from tests.ui.chat_page import PHONE

BOXES = (
    "all => all.map((rect) => { const b = rect.getBBox(); return [b.x, b.y, b.width, b.height] })"
)


def tell(api, *texts):
    for text in texts:
        api.client.post("/chat", json={"message": text}).raise_for_status()
        api.settle()


def add(api, *texts):
    for text in texts:
        api.client.post("/api/facts", json={"text": text}).raise_for_status()


def facts(api):
    return [fact["text"] for fact in get(api, "/api/facts")["facts"]]


def test_a_fact_is_found_changed_and_forgotten(visit, api, clock):
    chat = visit(api)
    page = chat.go("memory")
    expect(page.get_by_text("No facts yet")).to_be_visible()
    chat.audit()
    tell(api, "I live in Porto", "My dog is called Biscuit")
    clock.advance(days=30)
    tell(api, "I moved to Ghent")
    page.reload()
    rows, dialog = page.locator(".fact-row"), chat.dialog
    expect(rows).to_have_count(2)

    page.get_by_role("searchbox", name="Search her memory").fill("GHÉN")
    expect(rows).to_have_count(1)
    page.get_by_role("searchbox", name="Search her memory").fill("Ghent")
    expect(page.locator(".excerpt mark").first).to_have_text("Ghent")
    chat.audit()
    rows.get_by_role("link").click()
    history = page.get_by_role("region", name="History")
    expect(history.locator("blockquote")).to_have_text(["I moved to Ghent", "I live in Porto"])
    history.get_by_role("link").last.click()
    expect(chat.said).to_have_text(["I live in Porto"])
    page.go_back()

    clock.advance(days=1)
    chat.button("Edit").click()
    dialog.get_by_label("Fact").fill("I live in <b>Bruges</b>")
    chat.button("Save").click()
    card = page.locator(".fact-card")
    expect(card.get_by_role("heading")).to_have_text("I live in <b>Bruges</b>")
    clock.advance(days=1)
    for name, tag in (("Outdated", "Outdated"), ("Don’t bring this up", "Not brought up")):
        page.get_by_role("switch", name=name).check()
        expect(card.locator(".tag")).to_have_text([tag])
        page.get_by_role("switch", name=name).uncheck()
        expect(card.locator(".tag")).to_have_count(0)
    chat.button("Undo the last change").click()
    chat.button("Undo").click()
    expect(card.get_by_role("heading")).to_contain_text("Ghent")
    expect(dialog).to_have_count(0)
    chat.audit()

    chat.button("Forget").click()
    expect(dialog.get_by_role("list")).to_contain_text("I live in Porto")
    chat.audit()
    assert len(facts(api)) == 2
    chat.button("Forget for good").click()
    expect(page.get_by_text("Forgotten. Backups")).to_be_visible()
    assert ["Biscuit" in text for text in facts(api)] == [True]

    chat.button("Forget…").click()
    dialog.get_by_label("Words to forget").fill("zebra")
    expect(dialog).to_contain_text("nothing that matches")
    expect(chat.button("Forget for good")).to_be_disabled()
    dialog.get_by_label("Words to forget").fill("biscuit")
    expect(dialog.get_by_role("list")).to_contain_text("My dog is called Biscuit")
    dialog.get_by_label("Words to forget").press("Enter")  # only the button forgets
    chat.confirm("Forget for good")
    expect(chat.sidebar).not_to_contain_text("Biscuit")
    assert facts(api) == []


def test_the_profile_and_the_story_reach_her(visit, api, model):
    chat = visit(api, **PHONE)
    page = chat.go("memory/profile")
    chat.button("Write it yourself").click()
    page.get_by_role("textbox", name="Story").fill("I am restoring a wooden boat.")
    chat.audit()
    chat.button("Save").click()
    expect(page.locator(".narrative")).to_have_text("I am restoring a wooden boat.")
    assert get(api, "/api/dream")["narrative"]["text"] == "I am restoring a wooden boat."

    chat.button("Add a fact").click()
    page.get_by_role("textbox", name="Fact").fill("I play the cello")
    page.get_by_role("switch", name="Pin it").check()
    chat.button("Save").click()
    expect(page.get_by_role("switch", name="Pinned")).to_be_checked()
    page.get_by_role("link", name="Profile").click()
    expect(page.locator(".fact-row")).to_contain_text("I play the cello")
    chat.audit()
    tell(api, "Hello there")
    assert "I play the cello" in model.last_prompt

    chat.button("Pin").click()
    expect(page.get_by_text("Nothing here yet")).to_be_visible()
    chat.button("Let her write it").click()
    chat.button("Delete my version").click()
    expect(page.get_by_text("No story yet")).to_be_visible()


def test_a_large_graph_is_bounded_and_can_be_explored(visit, api):
    chat = visit(api)
    page = chat.go("memory/graph")
    expect(page.get_by_text("Nobody here yet")).to_be_visible()
    add(api, "My sister is called Ida", "Ida lives in Oslo")
    names = [a + b for a in ("Bar", "Cor", "Dal", "Fen", "Zor") for b in "aeiouynst"]
    add(api, *(f"My friend {name}dine plays chess" for name in names))
    page.reload()
    nodes, picture = page.locator(".graph-node"), page.locator(".graph-frame > svg")
    expect(nodes).to_have_count(40)
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(
        nodes.locator("rect").evaluate_all(BOXES), 2
    ):
        assert x + w < x2 or x2 + w2 < x or y + h < y2 or y2 + h2 < y
    chat.audit()

    start = picture.get_attribute("viewBox")
    for move in (lambda: picture.press("ArrowLeft"), chat.button("Zoom in").click):
        move()
        expect(picture).not_to_have_attribute("viewBox", start)
        chat.button("Reset the view").click()
        expect(picture).to_have_attribute("viewBox", start)
    picture.get_by_role("link", name="Ida sister").press("Enter")
    expect(nodes.locator("text:first-of-type")).to_have_text(["Ida", "You", "Oslo"])
    expect(page.get_by_role("region", name="About Ida")).to_contain_text("Ida lives in Oslo")

    start = picture.get_attribute("viewBox")
    oslo = picture.get_by_role("link", name="Oslo lives in")
    oslo.drag_to(picture.get_by_role("link", name="Ida person"))
    expect(picture).not_to_have_attribute("viewBox", start)
    assert page.url.endswith("focus=ida")

    page.get_by_role("searchbox", name="Find a name").fill("zory")
    page.get_by_role("link", name="Zorydine", exact=True).click()
    expect(page.get_by_role("region", name="About Zorydine")).to_contain_text("plays chess")

    page.get_by_role("link", name="Facts", exact=True).click()
    expect(page.locator(".fact-row")).to_have_count(30)
    chat.button("Show more").click()
    expect(page.locator(".fact-row")).to_have_count(len(facts(api)))
