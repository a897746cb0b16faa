"""Lyra behind a real reverse proxy. tests/ui/test_login.py takes a browser through it."""

import pytest

from lyra.errors import ConfigError
from lyra.settings import load_settings
from tests.support.environment import environment
from tests.support.model_server import Drip, Gate
from tests.support.programs import wait_until
from tests.support.proxy import behind_nginx, owners_token

HELLO = {"messages": [{"role": "user", "content": "Hello"}], "stream": True}


@pytest.fixture
def proxy(make_api, tmp_path):
    with behind_nginx(make_api, tmp_path) as running:
        yield running


def test_a_client_streams_hangs_up_and_uploads(proxy, model):
    client = proxy.client
    assert client.post("/v1/chat/completions", json=HELLO).status_code == 401
    client.headers["Authorization"] = f"Bearer {owners_token(proxy.api)}"

    gate = Gate("Early words ", "and late ones.", after_first=True)
    model.script(gate)
    with client.stream("POST", "/v1/chat/completions", json=HELLO) as response:
        lines = response.iter_lines()
        assert any("Early" in line for line in lines)  # while the model holds back the rest
        gate.release.set()
        rest = "\n".join(lines)
    assert "late ones" in rest
    assert "[DONE]" in rest

    model.script(Drip())
    with client.stream("POST", "/api/ui/chat", json={"message": "Go on"}) as response:
        assert any('"type": "text"' in line for line in response.iter_lines())
    wait_until(model.hung_up.is_set, "the hang-up to reach the model")

    over_nginx_default = b"tea" + b" " * 2_000_000
    sent = client.post("/api/imports", params={"name": "tea.txt"}, content=over_nginx_default)
    assert sent.status_code == 202
    assert client.get("/api/agenda/feed").json()["url"].startswith(f"{proxy.url}/")


def test_a_phones_code_is_short_lived_and_ends_with_its_token(proxy, clock):
    client, owner = proxy.client, {"X-API-Key": owners_token(proxy.api)}

    def code():
        return client.post("/api/ui/phone/code", headers=owner).json()["link"].rpartition("/")[2]

    def log_in(secret):
        return client.post("/api/ui/login", json={"token": secret}, headers={"Origin": proxy.url})

    stale = code()
    clock.advance(minutes=11)
    assert log_in(stale).status_code == 401
    fresh = code()
    assert client.get("/api/sessions", headers={"X-API-Key": fresh}).status_code == 401
    assert "; Secure" in log_in(fresh).headers["set-cookie"]
    [token] = [each for each in client.get("/api/ui/tokens").json() if each["kind"] == "token"]
    assert client.delete(f"/api/ui/tokens/{token['id']}").status_code == 204
    assert client.get("/api/sessions").status_code == 401

    reader = {"X-API-Key": owners_token(proxy.api, read_only=True)}
    for address in ("/api/ui/tokens", "/api/ui/phone", "/api/ui/people"):
        assert client.get(address, headers=reader).status_code == 403


@pytest.mark.parametrize(
    "given",
    [
        *("lyra.example", "ftp://lyra.example", "https://", "https://lyra.example/lyra"),
        *("https://me:hunter2@lyra.example", "https://lyra.example:99999", "https://a b"),
    ],
)
def test_a_public_url_that_cannot_work_is_refused(given):
    with pytest.raises(ConfigError, match="LYRA_PUBLIC_URL must be") as caught:
        load_settings(environment({"LYRA_PUBLIC_URL": given}))
    assert "hunter2" not in str(caught.value)


def test_a_public_url_is_written_as_browsers_write_it():
    settings = load_settings(environment({"LYRA_PUBLIC_URL": "HTTPS://Lyra.example:443/"}))
    assert settings.public_url == "https://lyra.example"
