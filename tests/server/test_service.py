"""Health, documentation, request ids and logs."""

from tests.support.calls import get, post, say, user
from tests.support.model_server import Status


def test_both_health_routes_report_parts_and_jobs(api):
    health = api.settle()
    assert health["status"] == "ok"
    assert {"store", "model", "embedder"} <= set(health["parts"])
    assert health["jobs"] == {"pending": 0, "failed": 0}
    assert get(api, "/_health") == health


def test_health_admits_that_there_is_no_model(make_api):
    health = make_api({"LLM_PRIMARY_URL": None}).settle()
    assert (health["status"], health["parts"]["model"]) == ("degraded", "unavailable")


def test_the_page_and_the_docs_are_served(api):
    for path in ("/", "/docs"):
        response = api.client.get(path)
        assert response.headers["content-type"].startswith("text/html")
        assert "default-src 'none'" in response.headers["content-security-policy"]
    paths = get(api, "/openapi.json")["paths"]
    assert {"/chat", "/ingest", "/v1/chat/completions", "/api/recall"} <= set(paths)
    assert not [path for path in paths if path.startswith("/api/ui")]


def test_every_response_has_its_own_request_id(api):
    responses = [
        api.client.get("/"),
        api.client.get("/health"),
        api.client.get("/nowhere"),
        api.client.put("/chat"),
        api.client.post("/chat", content="{"),
        api.client.post("/chat", json={"message": 1}),
        api.client.get("/v1/models", headers={"Origin": "null"}),
        api.client.post("/v1/chat/completions", json={"messages": [user("Hi")], "stream": True}),
    ]
    assert [r.status_code for r in responses] == [200, 200, 404, 405, 400, 422, 403, 200]
    assert len({r.headers["x-request-id"] for r in responses}) == len(responses)


def test_a_callers_request_id_is_kept_only_if_it_is_plain(api):
    for given, kept in (("trace-42", True), ("two words", False), ("x" * 500, False)):
        response = api.client.get("/health", headers={"X-Request-ID": given})
        assert (response.headers["x-request-id"] == given) is kept


def test_logs_hold_request_ids_but_no_words_or_keys(serve, model):
    server = serve(model.env | {"LLM_PRIMARY_API_KEY": "sk-marzipan"})
    model.script("Marzipan, you say?", Status(500, "Cannot handle marzipan"))
    say(server, "I love marzipan", session_id="marzipan")
    failed = server.client.post("/chat", json={"message": "More marzipan"})
    post(server, "/api/recall", query="marzipan")
    post(server, "/ingest", session_id="s", user_msg="marzipan", assistant_msg="marzipan")
    get(server, "/api/sessions/marzipan", note="marzipan")
    server.client.get("/marzipan")
    server.client.post("/chat", content='{"marzipan')
    server.client.post("/chat", json={"message": ["marzipan"]})
    server.settle()
    server.stop()

    assert model.headers[0]["authorization"] == "Bearer sk-marzipan"
    assert "marzipan" not in server.log().lower()
    its = [line for line in server.log().splitlines() if failed.headers["x-request-id"] in line]
    assert any("POST /chat 200" in line for line in its)
    assert any("Degraded speak" in line for line in its)
