"""The loopback rule. Foreign names appear only in headers sent to the test's own server."""

import re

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


def test_only_health_is_open(api):
    paths = get(api, "/openapi.json")["paths"]
    routes = [(method, path) for path in paths for method in paths[path]]
    routes += [("get", "/api/ui/status"), ("post", "/api/ui/chat")]
    answers = {
        (method, path): api.client.request(method, re.sub(r"{.*?}", "x", path), headers=FOREIGN[0])
        for method, path in routes
    }
    opened = {
        route: answer.json() for route, answer in answers.items() if answer.status_code != 403
    }
    assert {route: list(body) for route, body in opened.items()} == {
        ("get", "/health"): ["status"],
        ("get", "/_health"): ["status"],
    }
