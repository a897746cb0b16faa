from playwright.sync_api import expect

from tests.support.agenda import reminders
from tests.support.mind import mind_env, suggests, todo
from tests.support.model_server import Gate, ModelServer


def test_a_receipt_that_comes_after_the_reply_appears_by_itself(visit, make_api):
    mind = ModelServer()
    try:
        mind.script(held := Gate(suggests(todo("judging the bake-off", "friday"), kind="upcoming")))
        api = make_api(mind_env(mind))
        chat = visit(api)
        chat.say("got roped into judging the bake-off, friday. why me")
        held.release.set()
        receipt = chat.page.locator(".reply .receipt", has_text="Reminder set")
        expect(receipt).to_contain_text("judging the bake-off")
        receipt.get_by_role("button", name="Undo").click()
        expect(receipt).to_contain_text("Undone")
        assert reminders(api) == []
    finally:
        mind.stop()
