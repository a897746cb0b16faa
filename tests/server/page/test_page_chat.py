"""The page's own routes: editing by id, versions, and a chat in parts."""

import json

import pytest

from tests.support.calls import get


@pytest.fixture
def api(make_api, database_url):
    return make_api({"LYRA_DATABASE_URL": database_url})


def say(api, message, **fields):
    body = {"message": message, "session_id": "s", **fields}
    lines = api.client.post("/api/ui/chat", json=body).raise_for_status().text.splitlines()
    return next(json.loads(line[5:]) for line in lines if line.startswith("data:"))["message"]["id"]


def page(api, back=50, **window):
    return get(api, "/api/ui/transcript", session_id="s", back=back, **window)


def test_messages_are_told_apart_by_id_and_every_version_stays(api, model):
    model.script("one", "two", "three", "two again", "edited")
    _, second, third = (say(api, "yes") for _ in range(3))
    assert say(api, "yes", replaces=second) == second
    assert [m["content"] for m in page(api)["messages"]] == ["yes", "one", "yes", "two again"]

    def refusal(**fields):
        body = {"message": "no", "session_id": "s", **fields}
        return api.client.post("/api/ui/chat", json=body).json()["detail"]

    old_reply, new_reply = page(api)["messages"][-1]["versions"]
    assert "changed elsewhere" in refusal(replaces=third)
    assert "message of yours" in refusal(replaces=new_reply)
    assert "no message with that id" in refusal(replaces=second, session_id="other")
    assert "images" in str(refusal(images=["not an image"]))

    edited = say(api, "no", replaces=second)
    assert page(api)["messages"][2]["versions"] == [second, edited]
    back = {"session_id": "s", "message_id": old_reply}
    api.client.put("/api/ui/transcript/version", json=back).raise_for_status()
    assert [m["content"] for m in page(api)["messages"]][1::2] == ["one", "two", "three"]

    middle = page(api, position=3, back=1, on=1)
    assert [m["position"] for m in middle["messages"]] == [2, 3]
    assert (middle["earlier"], middle["later"]) == (True, True)
    assert [m["position"] for m in page(api, back=1)["messages"]] == [4, 5]

    say(api, "hush", off_the_record=True)
    assert "Off the record" in refusal(replaces=second)
    assert api.client.put("/api/ui/transcript/version", json=back).status_code == 409
    assert [m["unrecorded"] for m in page(api)["messages"]] == [False] * 6 + [True] * 2


def test_regenerating_sets_no_second_reminder(api):
    asked = say(api, "Remind me to call the vet tomorrow at 9")
    say(api, "Remind me to call the vet tomorrow at 9", replaces=asked)
    assert len(get(api, "/api/reminders")["reminders"]) == 1
    assert [r["kind"] for r in page(api)["messages"][0]["receipts"]] == ["reminder"]
