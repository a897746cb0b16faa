import re

from playwright.sync_api import expect

from tests.support import imports
from tests.support.model_server import Status
from tests.ui.chat_page import PHONE, save_session


def why(chat):
    chat.button("Why did she say that?").last.click()
    return chat.page.get_by_role("dialog", name="Why did she say that?")


def test_a_reply_is_explained_down_to_its_sources(make_api, model, visit):
    api = make_api({"LLM_SECONDARY_URL": model.url, "SPEAK_LLM": "PRIMARY,SECONDARY"})
    earlier = save_session(api, "Pets", "My dog is called <i>Biscuit</i>")
    api.settle()
    chat = visit(api, **PHONE)
    model.script(Status(401, {"error": {"message": "Wrong key"}}), "Biscuit.")
    chat.say("What is my dog called?")
    dialog = why(chat)
    expect(dialog.get_by_role("region", name="Her route")).to_contain_text("Answered at once")
    expect(dialog.get_by_role("region", name="The moment")).to_contain_text("Calm")
    expect(dialog.get_by_role("region", name="What went wrong")).to_contain_text("PRIMARY")
    spoke = dialog.get_by_role("region", name="Step by step").get_by_role("listitem").last
    expect(spoke).to_contain_text(re.compile(r"SECONDARY, local\s*[\d,]+ tokens in"))

    hit = dialog.get_by_role("listitem").filter(has_text="<i>Biscuit</i>").first
    expect(hit.get_by_role("list")).to_be_hidden()
    hit.get_by_text(re.compile(r"^Score -?\d")).click()
    expect(hit.get_by_role("list")).to_contain_text(re.compile(r"\w\s*\+\d\.\d\d"))
    chat.audit()
    dialog.get_by_role("link", name="You,").click()
    expect(dialog).to_have_count(0)
    expect(chat.page).to_have_url(f"{api.url}/#/chat/{earlier}?at=0")


def test_a_blind_test_is_not_given_away(make_api, model, visit):
    api = make_api({"LLM_SECONDARY_URL": model.url})
    test = {"kind": "mouths", "backends": ["PRIMARY", "SECONDARY"]}
    api.client.put("/api/learning/experiment", json=test).raise_for_status()
    chat = visit(api)
    chat.say("Hello")
    dialog = why(chat)
    expect(dialog).to_contain_text("Rate it to see")
    expect(dialog).to_contain_text("Nothing from her long-term memory")
    expect(dialog).not_to_contain_text(re.compile("PRIMARY|SECONDARY"))


def test_an_imported_assistant_is_not_taken_for_her(api, visit):
    answer = "Try The Nocturnal Brain, a book about sleep."
    imports.upload(api, [imports.chat("sleep", "Any tips?", answer, title="Reading")])
    api.settle()
    chat = visit(api)
    chat.say("Which book about sleep was recommended to me?")
    hit = why(chat).get_by_role("listitem").filter(has_text=answer)
    expect(hit.get_by_role("link")).to_have_text(re.compile("^(?!Lyra).+, Reading, "))
