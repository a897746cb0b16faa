from playwright.sync_api import expect

from tests.support.model_server import Status
from tests.ui.chat_page import PHONE

UNSET = dict.fromkeys(("LLM_PRIMARY_URL", "LLM_PRIMARY_MODEL", "NEOMEM_LLM"))


def test_a_backend_is_added_tested_given_work_and_removed(make_api, visit, model):
    api = make_api(UNSET)
    model.routes["/v1/models"] = Status(200, {"data": [{"id": "wren"}, {"id": "heron"}]})
    chat = visit(api)
    page = chat.go("settings")
    dialog = chat.dialog
    expect(page.get_by_text("No backends yet")).to_be_visible()
    chat.audit()

    chat.button("Add a backend").click()
    dialog.get_by_label("Address", exact=True).fill(model.url)
    dialog.get_by_label("Name", exact=True).fill("far")
    dialog.get_by_label("Key", exact=True).fill("sk-hush")
    chat.button("List models").click()
    dialog.get_by_label("On this server").select_option("wren")
    chat.button("Test").click()
    expect(dialog).to_contain_text("It works. wren")
    dialog.get_by_text("More options").click()
    dialog.get_by_label("Where it runs").select_option("In a cloud")
    chat.button("Save").click()
    expect(dialog.get_by_role("alert")).to_contain_text("Your words would go to 127.0.0.1")
    assert not api.app.settings.backends
    chat.audit()
    chat.confirm("Allow and save")

    chat.button("Edit FAR").click()
    expect(dialog.get_by_label("Key", exact=True)).to_have_value("")
    dialog.get_by_label("Model", exact=True).fill("heron")
    chat.button("Save").click()
    expect(page.get_by_role("region", name="Backends")).to_contain_text("heron · http")
    model.script("Hello from afar.")
    assert api.client.post("/chat", json={"message": "Hi"}).json()["reply"] == "Hello from afar."
    assert model.requests[-1]["model"] == "heron"
    assert model.headers[-1]["authorization"] == "Bearer sk-hush"

    expect(chat.button("Change Summaries")).to_have_count(0)  # the environment sets it
    chat.button("Change Finding facts").click()
    dialog.get_by_role("combobox").select_option("NONE")
    chat.button("Save").click()
    expect(page.get_by_role("listitem").filter(has_text="Finding")).to_contain_text("No model")
    chat.audit()

    phone = visit(api, **PHONE)
    sent = phone.go("settings/privacy").get_by_role("region", name="What goes to a cloud")
    expect(sent).to_contain_text("Replies")
    expect(sent).not_to_contain_text("Finding facts")
    phone.audit()
    phone.go("settings/models")
    phone.button("Remove FAR").click()
    phone.button("Remove").click()
    expect(phone.page.get_by_text("No backends yet")).to_be_visible()
    phone.audit()
    expect(phone.go("settings/privacy").get_by_text("No cloud model is sent")).to_be_visible()


def test_health_names_failed_work_and_runs_it_again(make_api, visit, model):
    api = make_api({"NEOMEM_LLM": None})
    model.script("Nice.")
    model.default = Status(400, {"error": {"message": "out of order"}})
    api.client.post("/chat", json={"message": "My sister Ana moved to Porto last spring"})
    api.settle()
    chat = visit(api)
    work = chat.go("settings/health").get_by_role("region", name="Background work")
    expect(work).to_contain_text("Reading messages with a model")
    expect(
        chat.go("settings/health").get_by_text("Switched off by LYRA_BACKUP_DIR")
    ).to_be_visible()
    chat.audit()

    model.default, asked = '{"actions": []}', len(model.requests)
    chat.button("Try again now").click()
    expect(work).to_contain_text("Nothing has failed")
    assert "retrying" not in api.settle()["jobs"]
    assert len(model.requests) > asked
