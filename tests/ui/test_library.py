import json

from playwright.sync_api import expect

from tests.support import imports
from tests.support.calls import get
from tests.ui.chat_page import PHONE

MANUAL = "# Boat manual\n\n## The hull\n\nSeal the <b>keel</b> with epoxy every spring.\n"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def choose(chat, name, text):
    with chat.page.expect_file_chooser() as chooser:
        chat.button("Choose files").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def test_files_are_imported_searched_reviewed_and_removed(visit, api):
    chat = visit(api)
    page = chat.go("library")
    expect(page.get_by_text("Nothing here yet")).to_be_visible()
    chat.audit()
    rows = page.locator(".library-import")
    past = imports.chat("Dinner", "I am allergic to peanuts", "Noted.", "I live in Porto")
    choose(chat, "conversations.json", json.dumps([past]))
    expect(rows).to_contain_text("3 messages")
    api.settle()
    page.get_by_role("switch", name="Local only").check()
    page.evaluate(DROP, ["manual.md", MANUAL])
    manual = rows.filter(has_text="manual.md")
    expect(manual).to_contain_text("1 document")
    expect(manual).to_contain_text("Local only")

    review = page.get_by_role("region", name="Is this still true?").get_by_role("listitem")
    expect(review).to_have_count(2)
    page.get_by_role("searchbox", name="Search the library").fill("keel epoxy")
    best = page.locator(".excerpt").first
    expect(best).to_contain_text("Seal the <b>keel</b> with epoxy")
    expect(best.locator("cite")).to_contain_text("The hull")
    chat.audit()
    review.filter(has_text="peanuts").get_by_role("button", name="Still true").click()
    review.filter(has_text="Porto").get_by_role("button", name="No longer").click()
    expect(review).to_have_count(0)
    assert [(f["critical"], f["as_of"]) for f in get(api, "/api/facts")["facts"]] == [(True, None)]

    chat.button("Remove manual.md").click()
    chat.button("Remove").click()
    expect(rows).to_have_count(1)
    expect(page.get_by_text("with epoxy")).to_have_count(0)
    page.get_by_role("searchbox", name="Search the library").fill("peanuts")
    page.locator(".excerpt", has_text="allergic").get_by_role("link", name="Dinner").click()
    expect(chat.said.first).to_have_text("I am allergic to peanuts")


def test_a_cloud_is_asked_about_and_failures_are_explained(visit, make_api):
    api = make_api({"LLM_PRIMARY_LOCAL": "false"})
    chat = visit(api, **PHONE)
    page = chat.go("library")
    rows = page.locator(".library-import")
    choose(chat, "manual.md", MANUAL)
    expect(chat.dialog).to_contain_text("PRIMARY")
    chat.audit()
    assert get(api, "/api/imports")["imports"] == []
    chat.button("Import").click()
    expect(rows).to_contain_text("1 document")

    choose(chat, "odd.json", '{"colour": "red"}')
    page.get_by_role("radio", name="Allow the cloud").check()
    chat.button("Import").click()
    expect(rows.locator(".red")).to_be_visible()
    chosen = {each["name"]: each["local_only"] for each in get(api, "/api/imports")["imports"]}
    assert chosen == {"manual.md": True, "odd.json": False}
    chat.button("What was skipped").click()
    expect(page.get_by_role("list", name="Skipped")).to_contain_text("odd.json")
    chat.button("Close").click()

    chat.allow_failed_request("400")
    choose(chat, "empty.txt", "")
    chat.button("Import").click()
    expect(page.get_by_role("alert")).to_contain_text("The file is empty.")
    chat.audit()
    chat.button("Dismiss empty.txt").click()
    expect(page.get_by_role("alert")).to_have_count(0)
