"""What code adds to her reply is kept in the journal, and never recalled."""

import pytest

from tests.support.calls import assistant, complete, get, post, say, send, transcript, user
from tests.support.model_server import Status

LIST = "show my reminders"


def hers(api, query):
    found = post(api, "/api/recall", query=query, kinds=["message"])["results"]
    return [hit["text"] for hit in found if hit["position"] % 2]


@pytest.fixture
def api(database_url, make_api, clock):
    api = make_api({"LYRA_DATABASE_URL": database_url})
    post(api, "/api/reminders", text="descale the kettle", due=f"{clock():%Y-%m}-28")
    return api


def test_neither_a_revived_branch_nor_a_copy_brings_it_into_recall(api, model):
    model.script("Take the umbrella.")
    history = []
    complete(api, history, LIST, session_id="s")
    complete(api, history, "remind me to oil the gate tomorrow", session_id="s")
    assert "kettle" in history[1]["content"] and "gate" in history[3]["content"]
    assert hers(api, "kettle gate umbrella") == ["Take the umbrella."]

    last = get(api, "/api/sessions/s")["messages"][-1]["id"]
    with api.app.store.write() as db:
        api.app.journal.rewind(db, api.app.owner, "s", 0)
    send(api, "PUT", "/api/ui/transcript/version", session_id="s", message_id=last)
    assert len(transcript(api, "s")) == 4
    assert hers(api, "kettle gate umbrella") == ["Take the umbrella."]

    complete(api, history, "thanks", session_id="forked")
    assert len(transcript(api, "forked")) == 6
    assert set(hers(api, "kettle gate umbrella")) <= {"Take the umbrella.", model.default}


def test_a_notice_that_begins_with_a_receipt_is_not_stored_when_sent_back(make_api, model):
    api, asked = make_api(), "remind me to oil the gate tomorrow"
    model.default = Status(400)
    notice = say(api, asked, session_id="s")["reply"]
    assert notice.index("I can't answer") > 0
    complete(api, [user(asked), assistant(notice)], "thanks", session_id="s")
    assert transcript(api, "s") == [("user", asked), ("user", "thanks")]
