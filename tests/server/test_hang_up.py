import json
from http.client import HTTPConnection

import pytest

from tests.support.calls import get, say, transcript, user
from tests.support.model_server import Drip, Gate

BODY = {"messages": [user("Tell me everything")], "session_id": "left"}
DOORS = {
    "chat": ("/chat", BODY),
    "page": ("/api/ui/chat", BODY),
    "openai": ("/v1/chat/completions", BODY),
    "openai-stream": ("/v1/chat/completions", BODY | {"stream": True}),
}


@pytest.mark.parametrize("reply", [Drip, Gate], ids=["talking", "thinking"])
@pytest.mark.parametrize("door", DOORS)
def test_hanging_up_stops_the_model_and_frees_the_session(api, model, door, reply, caplog):
    path, body = DOORS[door]
    model.script(endless := reply(), "Back again.")
    connection = HTTPConnection("127.0.0.1", api.port)
    connection.request("POST", path, json.dumps(body))
    assert endless.reached.wait(60)
    assert not model.hung_up.is_set()

    connection.close()
    assert model.hung_up.wait(60)
    assert say(api, "Sorry, I left", session_id="left")["reply"] == "Back again."
    assert transcript(api, "left")[0] == ("user", "Tell me everything")
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def test_what_she_had_said_is_kept_and_marked_as_cut(api, model):
    model.script(Gate("Once upon", " a time", after_first=True))
    with api.client.stream("POST", "/v1/chat/completions", json=BODY | {"stream": True}) as stream:
        assert any("Once upon" in line for line in stream.iter_lines())
    say(api, "And then?", session_id="left")
    reply = get(api, "/api/sessions/left")["messages"][1]
    assert (reply["content"], reply["cut"]) == ("Once upon", True)
