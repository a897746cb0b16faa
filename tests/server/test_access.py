"""Who gets in. Foreign names appear only in headers sent to the test's own server."""

import re

import pytest

from lyra.cli.serve import url_of
from lyra.identity.learning import experiments
from lyra.store import accounts
from tests.support.access import Holder, routes, token
from tests.support.calls import get

FOREIGN = [
    {"Host": "other.example"},
    {"Host": "localhost.other.example"},
    {"Host": "other.example@localhost"},
    {"Host": "[::1"},
    {"Host": "other.example", "Origin": "http://other.example"},
    {"Origin": "https://other.example"},
    {"Origin": "http://127.0.0.1:1"},
    {"Origin": "null"},
    {"Forwarded": "for=127.0.0.1"},
    {"X-Forwarded-For": "127.0.0.1"},
    {"X-Forwarded-Host": "localhost"},
    {"X-Real-IP": "127.0.0.1"},
    {"Via": "1.1 proxy"},
]


def test_a_foreign_request_is_refused_with_advice_and_stores_nothing(api, model):
    for headers in FOREIGN:
        response = api.client.post("/chat", json={"message": "Hello"}, headers=headers)
        assert response.status_code == 403, headers
        assert f"http://localhost:{api.port}" in response.json()["detail"]
        assert "access-control-allow-origin" not in response.headers
    assert get(api, "/api/sessions")["sessions"] == []
    assert model.requests == []


def test_this_machines_programs_and_her_own_page_pass(api):
    for host in (f"{name}:{api.port}" for name in ("127.0.0.1", "localhost", "LocalHost", "[::1]")):
        for more in ({}, {"Origin": f"http://{host}"}, {"Authorization": "Bearer dummy"}):
            response = api.client.get("/api/sessions", headers={"Host": host, **more})
            assert response.status_code == 200, (host, more)


OPEN = {
    **dict.fromkeys(["GET /", "GET /docs", "GET /openapi.json", "HEAD /openapi.json"], 200),
    **dict.fromkeys(["GET /health", "GET /_health", "GET /api/ui/login"], 200),
    "GET /ui/{file}": 404,
    "POST /api/ui/login": 422,
    "DELETE /api/ui/login": 204,
    # These two carry their own secret, here a wrong one.
    **{f"{method} /feed/{{secret}}.ics": 403 for method in ("GET", "HEAD")},
    **{f"{method} /links/{{action}}/{{token}}": 404 for method in ("GET", "HEAD", "POST")},
}


@pytest.mark.parametrize("why", ["a second account", "a public URL", "beyond loopback"])
def test_every_route_refuses_a_stranger_but_for_the_open_ones(make_api, why):
    api = make_api({"LYRA_PUBLIC_URL": "https://lyra.example"} if why == "a public URL" else {})
    api.asgi.state.exposed = why == "beyond loopback"
    if why == "a second account":
        token(api, "ana")
    answers = {
        f"{route.method} {route.path}": api.client.request(
            route.method, re.sub(r"{.*?}", "1", route.path)
        )
        for route in routes(api)
    }
    assert {"POST /mcp", "POST /api/ui/chat", "GET /api/ui/settings"} < set(answers)
    assert {name: a.status_code for name, a in answers.items() if a.status_code != 401} == OPEN
    assert list(answers["GET /health"].json()) == ["status"]
    assert answers["GET /api/ui/login"].json()["name"] is None
    assert "lyra user token" in answers["POST /chat"].json()["detail"]


def test_without_a_login_every_closed_route_refuses_another_sites_page(api):
    for route in routes(api):
        if f"{route.method} {route.path}" not in OPEN:
            path = re.sub(r"{.*?}", "1", route.path)
            answer = api.client.request(route.method, path, headers=FOREIGN[5])
            assert answer.status_code == 403, route


def test_everyone_learns_which_cloud_gets_their_text_but_not_its_address(make_api, model):
    far = {"URL": model.url, "MODEL": "wren", "LOCAL": "false", "API_KEY": "sk-hush"}
    api = make_api({f"LLM_FAR_{name}": value for name, value in far.items()})
    owner, ana = (Holder(api, token(api, name)) for name in ("me", "ana"))
    hers = accounts.named(api.app.store, "ana")
    with api.app.store.write() as db:
        experiments.put(db, hers, experiments.new("split", ["FAR"], ["FAR"]))
    cloud = {"name": "FAR", "embeds": False}
    told = get(ana, "/api/ui/privacy")
    assert told["clouds"] == [cloud | {"host": None, "compared": True}]
    assert told["roles"]["SPEAK_LLM"] == ["PRIMARY"]
    assert "127.0.0.1" not in str(told) and "sk-hush" not in str(told)
    told = get(owner, "/api/ui/privacy")
    assert told["clouds"] == [cloud | {"host": "127.0.0.1", "compared": False}]


def test_listening_everywhere_is_announced_by_an_address_that_opens():
    assert [url_of(host, 7078) for host in ("0.0.0.0", "::", "lyra.example")] == [
        *("http://127.0.0.1:7078", "http://[::1]:7078", "http://lyra.example:7078")
    ]
