"""Deleting what a trained voice has seen."""

from playwright.sync_api import expect
from typer.testing import CliRunner

from lyra import cli
from lyra.voice.shelf import Seen, Shelf, Voice
from tests.support.calls import get, post, save
from tests.support.imports import upload

SEEN = 'The trained voice "mine" has seen some of this'


def test_the_page_the_api_and_the_command_say_so(api, visit, home, clock):
    seen, unseen = (save(api, "Hello", title=title)["id"] for title in ("Seen", "Unseen"))
    note = post(api, "/api/notes", text="The gate code is 2291")["id"]
    guide = upload(api, "The ferry is slow.", "guide.md")["id"]
    (passage,) = post(api, "/api/recall", query="ferry", kinds=["document"])["results"]
    (message,) = get(api, f"/api/sessions/{seen}")["messages"]
    shelf = Shelf(home, api.app.owner.id)
    with shelf.workbench("mine") as bench:
        learnt = Seen(messages={message["id"]}, memories={note, passage["id"]})
        shelf.put(Voice("mine", bench, "base", {}, {}, clock(), learnt))

    chat = visit(api)
    chat.sidebar.get_by_role("link", name="Seen", exact=True).click()
    for view, button in (
        (f"chat/{seen}", "Delete Seen"),
        (f"notes/{note}", "Delete note"),
        ("library", "Remove guide.md"),
    ):
        chat.go(view)
        chat.button(button).click()
        expect(chat.dialog.get_by_role("alert")).to_contain_text(SEEN)
        chat.button("Cancel").click()

    assert SEEN in CliRunner().invoke(cli.app, ["note", "delete", note], input="n").stdout
    assert api.client.delete(f"/api/sessions/{unseen}").json()["note"] == ""
    for path in (f"/api/sessions/{seen}", f"/api/imports/{guide}"):
        assert SEEN in api.client.delete(path).json()["note"]
