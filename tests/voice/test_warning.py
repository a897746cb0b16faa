"""Each way to delete a note or a fact names a voice that has seen it."""

from lyra.voice.shelf import Seen, Shelf, Voice
from tests.support.calls import post, say
from tests.support.model_server import Calls

SEEN = 'The trained voice "mine" has seen some of this'


def train(api, home, clock, **seen):
    shelf = Shelf(home, api.app.owner.id)
    with shelf.workbench("mine") as bench:
        shelf.put(Voice("mine", bench, "base", {}, {}, clock(), Seen(**seen)))


def test_a_note_in_the_api_and_in_a_chat(api, model, home, clock):
    seen, unseen = (post(api, "/api/notes", title=t, text="x")["id"] for t in ("Soup", "Bread"))
    train(api, home, clock, memories={seen})
    model.script(Calls(("delete_note", {"id": "soup"})), "A draft.", "Spoken.")
    assert SEEN in say(api, "See to it", path="considered")["reply"]
    assert SEEN in api.client.delete(f"/api/notes/{seen}").json()["note"]
    assert api.client.delete(f"/api/notes/{unseen}").json() == {"id": unseen, "note": ""}


def test_a_fact_in_both_apis(api, home, clock):
    said = ("I live in Ghent", "I play the cello", "My dog is called Biscuit", "I like tea")
    own, mem0, _, unseen = ids = [post(api, "/api/facts", text=text)["id"] for text in said]
    train(api, home, clock, facts=set(ids) - {unseen})
    assert SEEN in api.client.delete(f"/api/facts/{own}").json()["note"]
    assert SEEN in api.client.delete(f"/memories/{mem0}").json()["note"]
    assert list(api.client.delete(f"/memories/{unseen}").json()) == ["message"]
    assert SEEN in post(api, "/reset")["note"]
