"""Projects, notes and ledgers on the page."""

from pathlib import Path

from playwright.sync_api import expect

from tests.ui.chat_page import PHONE


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def answer(page, action, **fields):
    """Fill in the open dialog, and wait until it has done its work."""
    dialog = page.locator("dialog")
    for label, text in fields.items():
        dialog.get_by_label(label.replace("_", " "), exact=True).fill(text)
    press(dialog, action)
    expect(dialog).to_have_count(0)


def test_a_project_from_start_to_deletion(visit, api):
    chat = visit(api)
    page = chat.go("projects")
    expect(page.get_by_text("No projects yet")).to_be_visible()
    press(page, "New project")
    chat.audit()
    answer(page, "Start", Name="Greenhouse", Also_called="glasshouse")
    expect(page.get_by_text("Also called glasshouse")).to_be_visible()

    said = "We decided on polycarbonate for the greenhouse"
    session = api.client.post("/chat", json={"message": said}).json()["session_id"]
    api.client.post("/api/reminders", json={"text": "Call the glazier"}).raise_for_status()
    api.settle()
    page.reload()
    tasks, decisions, reminders, where = (
        page.get_by_role("region", name=name, exact=True)
        for name in ("Tasks", "Decisions", "Reminders", "Where you were")
    )
    expect(where).to_contain_text(said)
    expect(decisions.get_by_role("link")).to_have_attribute("href", f"#/chat/{session}?at=0")
    decisions.get_by_role("button", name="Change decision").click()
    answer(page, "Save", New_decision="Glass")
    expect(decisions).to_contain_text("Replaced by: Glass")

    page.get_by_label("Add a task").fill("Buy <b>hinges</b>")
    press(tasks, "Add")
    tasks.get_by_role("checkbox", name="Buy <b>hinges</b>").click()
    expect(page.get_by_text("Done in Greenhouse")).to_be_visible()
    press(page, "Undo")
    expect(tasks.get_by_role("checkbox")).not_to_be_checked()

    press(page, "Link a reminder")
    answer(page, "Link")
    expect(reminders.get_by_role("link")).to_have_text("Call the glazier")
    chat.audit()
    press(page, "Unlink Call the glazier")
    expect(reminders.get_by_role("link")).to_have_count(0)

    press(page, "Edit")
    page.get_by_label("Status", exact=True).select_option("paused")
    page.locator("dialog").get_by_role("switch").check()
    answer(page, "Save")
    stored = api.client.get("/api/projects/glasshouse").json()
    assert (stored["status"], stored["local_only"]) == ("paused", True)

    chat.go("projects")
    page.get_by_role("link", name="Next: Buy <b>hinges</b>").click()
    press(page, "Delete project")
    answer(page, "Delete")
    expect(page.get_by_text("No projects yet")).to_be_visible()


def test_a_note_loses_no_text(visit, api):
    api.client.post("/api/notes", json={"text": "Bike lock is in the shed", "tags": ["home"]})
    chat = visit(api)
    chat.allow_failed_request("409")
    chat.allow_failed_request("404")
    page = chat.go("notes")
    text, article = page.get_by_label("Text", exact=True), page.get_by_role("article")
    page.get_by_role("link", name="New note").click()
    text.fill("Use **rye** flour")
    page.get_by_label("Title", exact=True).fill("Bread")
    page.get_by_label("Tags", exact=True).fill("recipes")
    page.reload()
    expect(text).to_have_value("Use **rye** flour")
    press(page, "Preview")
    expect(article.locator("strong")).to_have_text("rye")
    press(page, "Save")

    press(page, "Edit")
    address = f"/api/notes/{page.url.rpartition('/')[2]}"
    text.fill("Use spelt flour")
    api.client.patch(address, json={"base": 1, "text": "Use wheat flour"}).raise_for_status()
    page.reload()  # the draft must remember which revision it began from
    press(page, "Save")
    expect(page.locator(".notebook-clash")).to_contain_text("Use wheat flour")
    expect(text).to_have_value("Use spelt flour")
    chat.audit()
    press(page, "Save mine over it")
    expect(article).to_have_text("Use spelt flour")

    press(page, "History")
    expect(page.locator("dialog")).to_contain_text("Use wheat flour")
    chat.audit()
    answer(page, "Restore")
    expect(article).to_have_text("Use wheat flour")

    press(page, "Edit")
    text.fill("Use oat flour")
    api.client.delete(address).raise_for_status()
    page.reload()
    press(page, "Save")
    press(page, "Save mine as a new note")
    expect(article).to_have_text("Use oat flour")

    chat.go("notes")
    titles = page.locator(".notebook-card h2")
    expect(titles).to_have_count(2)
    chat.audit()
    press(page, "#home")
    expect(titles).to_have_text(["Bike lock is in the shed"])
    press(page, "#home")
    page.get_by_label("Search notes").fill("OAT")
    expect(titles).to_have_text(["Bread"])


def test_a_ledger_on_a_phone(visit, api):
    chat = visit(api, **PHONE)
    chat.allow_failed_request("status of 4")
    page = chat.go("ledgers")
    dialog, total = page.locator("dialog"), page.locator("tfoot .number")
    press(page, "New ledger")
    press(page, "Add a column")
    page.get_by_label("Column 3 holds").select_option("boolean")
    chat.audit()
    answer(page, "Start", Name="Poker", Column_3="live")

    press(page, "Add row")
    dialog.get_by_label("amount").fill("lots")
    press(dialog, "Save")
    expect(dialog.get_by_role("alert")).to_contain_text("amount takes a number")
    dialog.get_by_label("live").select_option("Yes")
    answer(page, "Save", amount="1200.10", note="=home", Date="2025-03-01")
    page.get_by_role("button", name="Edit row").click()
    answer(page, "Save", amount="1200.20")
    expect(total).to_have_text("1,200.20")

    lines = "".join(f"03/02/2025,0.10,hand {n}\n" for n in range(30))
    csv = f"date,amount,note\n{lines}".encode()
    press(page, "Import CSV")
    dialog.get_by_label("File").set_input_files(
        {"name": "hands.csv", "mimeType": "text/csv", "buffer": csv}
    )
    press(dialog, "Import")
    expect(dialog.get_by_role("alert")).to_contain_text("03/02/2025")
    dialog.get_by_text("Options, if").click()
    dialog.get_by_label("Dates", exact=True).select_option("dmy")
    chat.audit()
    press(dialog, "Import")
    expect(dialog).to_contain_text("Added 30 rows")
    answer(page, "Close")
    expect(total).to_have_text("1,203.20")

    page.get_by_label("Show", exact=True).select_option("running")
    expect(page.get_by_role("img", name="from 3 to 1,203.2")).to_be_visible()
    page.get_by_text("Show as a table").click()
    expect(page.locator(".chart-table td")).to_have_text(
        ["Feb 3, 2025", "3", "Mar 1, 2025", "1,203.2"]
    )
    chat.audit()

    press(page, "Next page")
    expect(page.get_by_text("31 of 31")).to_be_visible()
    page.get_by_role("button", name="Delete row").click()
    answer(page, "Delete")
    expect(page.get_by_role("button", name="Delete row")).to_have_count(30)
    press(page, "Undo")
    expect(total).to_have_text("1,203.20")

    page.get_by_label("Search rows").fill("home")
    expect(total).to_have_text("1,200.20")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    exported = Path(download.value.path()).read_text(encoding="utf-8-sig")
    assert exported.splitlines() == ["date,amount,note,live", "2025-03-01,1200.20,'=home,yes"]
