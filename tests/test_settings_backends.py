"""Settings are only read here: nothing connects to these addresses, and no name is looked up."""

import socket

import pytest
from typer.testing import CliRunner

from lyra.cli import app
from lyra.errors import ConfigError
from lyra.settings import EMBEDDED, Role, load_settings
from lyra.settings.database import check_database_host
from lyra.settings.summary import role_lines
from tests.support.environment import environment

LOCAL = "http://localhost:8080"
CLOUD = "https://models.example.com/v1"


def load(**variables):
    return load_settings(environment({"LYRA_EMBEDDED_MODEL": None} | variables))


def test_the_openai_key_alone_makes_a_backend_from_a_file(home):
    (home / ".env").write_text("OPENAI_API_KEY=sk-filed\n")
    backend = load().backends["OPENAI"]
    assert (backend.host, backend.model) == ("api.openai.com", "gpt-4o-mini")
    assert (backend.api_key, backend.local) == ("sk-filed", False)
    assert load().roles[Role.SPEAK] == ("OPENAI",)
    assert load(LLM_PRIMARY_URL=LOCAL).roles[Role.SPEAK] == ("PRIMARY",)


@pytest.mark.parametrize(
    "asked", [{"SPEAK_LLM": "cloud"}, {"LLM_CLOUD_MODEL": "m"}, {"LLM_OPENAI_URL": CLOUD}]
)
def test_a_key_in_the_shell_serves_an_openai_that_was_asked_for(asked):
    settings = load(OPENAI_API_KEY="sk-shell", **asked)
    assert settings.backends["OPENAI"].api_key == "sk-shell"
    assert settings.roles[Role.SPEAK] == ("OPENAI",)


@pytest.mark.parametrize(
    "other",
    [
        {"LLM_PRIMARY_URL": CLOUD, "LLM_PRIMARY_PROVIDER": "openai"},
        {"LLM_CLOUD_URL": CLOUD, "LLM_CLOUD_PROVIDER": "anthropic"},
        {"LLM_CLOUD_URL": "https://api.anthropic.com"},
    ],
)
def test_the_openai_key_goes_to_nobody_else(other):
    (backend,) = load(OPENAI_API_KEY="sk-shell", **other).backends.values()
    assert backend.api_key is None


def test_the_environment_wins_under_either_name(home):
    (home / ".env").write_text(f"LLM_CLOUD_URL={CLOUD}\nLLM_CLOUD_MODEL=filed\n")
    assert load(LLM_OPENAI_MODEL="shell").backends["OPENAI"].model == "shell"


def test_cloud_and_openai_with_two_addresses_keep_their_own_keys():
    backends = load(LLM_CLOUD_URL=CLOUD, LLM_CLOUD_API_KEY="k", LLM_OPENAI_URL=LOCAL).backends
    assert (backends["CLOUD"].api_key, backends["OPENAI"].api_key) == ("k", None)


@pytest.mark.parametrize("vendor", ["openai", "anthropic"])
def test_a_vendor_and_a_key_need_no_address(vendor):
    assert load(LLM_X_PROVIDER=vendor, LLM_X_API_KEY="k").backends["X"].host == f"api.{vendor}.com"
    assert load(LLM_X_PROVIDER=vendor).backends == {}


@pytest.mark.parametrize("role", Role)
def test_each_role_takes_a_chain_in_any_case(role):
    roles = load(LLM_PRIMARY_URL=LOCAL, LLM_Box_URL=LOCAL, **{role: "box, Embedded"}).roles
    assert roles.pop(role) == ("BOX", EMBEDDED)
    if role in (Role.FACTS, Role.DRAFT):
        assert roles.pop(Role.ACT) == ("BOX", EMBEDDED)
    assert set(roles.values()) == {("PRIMARY",)}


@pytest.mark.parametrize(
    ("model", "local"), [("big:cloud", False), ("big:120b-cloud", False), ("cloudy", True)]
)
def test_ollamas_hosted_models_are_a_cloud(model, local):
    assert load(LLM_X_URL=LOCAL, LLM_X_MODEL=model).backends["X"].local is local


@pytest.mark.parametrize(
    ("own", "embeds", "speaker"),
    [(None, "e", EMBEDDED), ("e", "e", EMBEDDED), ("e", None, EMBEDDED), ("chat", "e", "X")],
)
def test_an_embedding_server_is_not_asked_to_chat(own, embeds, speaker):
    settings = load(LLM_X_URL=LOCAL, LLM_X_MODEL=own, EMBED_LLM="x", EMBED_MODEL=embeds)
    assert (settings.embed_backend, settings.embed_model) == ("X", embeds)
    assert settings.roles[Role.SPEAK] == (speaker,)


def test_embedding_at_openai_does_not_move_the_chat_there():
    settings = load(OPENAI_API_KEY="k", EMBED_LLM="cloud")
    assert settings.embed_model == "text-embedding-3-small"
    assert settings.roles[Role.SPEAK] == (EMBEDDED,)


@pytest.mark.parametrize(
    ("name", "value"),
    [("EMBED_LLM", "TYPO"), ("EMBED_LLM", "X,X"), ("UI_LLM", "CLOUD"), ("CORTEX_ENABLED", "?")],
)
def test_a_bad_value_names_its_variable(name, value):
    with pytest.raises(ConfigError, match=name):
        load(LLM_X_URL=LOCAL, **{name: value})


@pytest.mark.parametrize(
    ("name", "value", "told"),
    [
        ("PERSONA_ENABLED", "false", "turns her voice off"),
        ("LLM_X_MODEL", "m", "LLM_X_URL is not set"),
        ("EMBED_MODEL", "m", "EMBED_LLM"),
        ("CORTEX_INGEST_URL", LOCAL, "one service"),
    ],
)
def test_a_surprise_gets_a_note(name, value, told):
    assert load().notes == ()
    (note,) = load(**{name: value}).notes
    assert name in note and told in note


def test_roles_with_one_chain_share_a_line():
    settings = load(LLM_A_URL=LOCAL, LLM_B_URL=CLOUD, LLM_B_MODEL="big", SPEAK_LLM="B,A")
    assert role_lines(settings) == [
        "speak: B (big, cloud), then A",
        "act, draft, reflect, plan, refine, summaries, facts, relay, titles: A",
    ]


def test_a_compose_host_that_resolves_is_accepted(monkeypatch):
    asked = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, port: asked.append(host))
    check_database_host("postgresql://ada@db/lyra")
    assert asked == ["db"]


def test_a_compose_host_outside_compose_is_explained(monkeypatch, home):
    def unknown(*args, **options):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    monkeypatch.setattr("lyra.logs.configure", lambda **options: None)
    done = CliRunner().invoke(app, ["search", "dog"], env={"POSTGRES_HOST": "neomem-postgres"})
    assert "only inside Compose" in str(done.exception)
    assert list(home.iterdir()) == []
