import codecs
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lyra.errors import ConfigError
from lyra.settings import EMBEDDED, Role, load_settings
from lyra.settings.envfile import MAX_ENV_FILE_BYTES
from tests.support.environment import environment

# Settings are only read here: nothing connects to these addresses.
LOCAL = "http://localhost:8080"
CLOUD = "https://models.example.com/v1"


def load(env_file=None, **variables):
    return load_settings(environment(variables), env_file=env_file)


def speakers(**variables):
    return load(**variables).roles[Role.SPEAK]


@pytest.fixture
def from_file(tmp_path):
    def read(content):
        path = tmp_path / "settings.env"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(path, LYRA_TZ=None, LYRA_EMBEDDED_MODEL=None)

    return read


def test_defaults(home):
    settings = load(LYRA_EMBEDDED_MODEL=None)
    assert settings.home == home
    assert settings.database_url is None
    assert settings.roles[Role.SPEAK] == (EMBEDDED,)
    assert settings.memory_enabled and settings.persona_enabled
    assert not settings.debug_prompt and not settings.verbose


def test_environment_beats_env_file_which_beats_home_file(home, tmp_path):
    (home / ".env").write_text("LYRA_TZ=Asia/Tokyo\nDEBUG_PROMPT=true\n")
    named = tmp_path / "named.env"
    named.write_text("LYRA_TZ=Europe/Lisbon\n")

    assert load(named, LYRA_TZ="America/Lima").tz == "America/Lima"
    assert load(named, LYRA_TZ=None).tz == "Europe/Lisbon"
    assert load(LYRA_TZ=None).tz == "Asia/Tokyo"
    assert load(named).debug_prompt


def test_an_empty_variable_hides_nothing(home):
    (home / ".env").write_text("LYRA_TZ=Asia/Tokyo\n")
    assert load(LYRA_TZ=" ").tz == "Asia/Tokyo"


def test_an_env_file_can_choose_the_home(tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / ".env").write_text("DEBUG_PROMPT=true\n")
    (tmp_path / "named.env").write_text(f"LYRA_HOME={tmp_path / 'other'}\n", encoding="utf-8")
    settings = load(tmp_path / "named.env", LYRA_HOME=None)
    assert settings.home == tmp_path / "other"
    assert settings.debug_prompt


def test_a_stray_env_file_in_the_working_folder_is_ignored(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text(f"LLM_PRIMARY_URL={CLOUD}\n")
    monkeypatch.chdir(tmp_path)
    assert load().backends == {}
    assert list(load(Path(".env")).backends) == ["PRIMARY"]


def test_a_vendor_key_in_the_shell_creates_no_backend():
    assert load(OPENAI_API_KEY="sk-lying-around").backends == {}


def test_a_tilde_means_the_users_home():
    assert load(LYRA_HOME="~/notes").home == Path.home() / "notes"


SAMPLE = "LYRA_TZ=Europe/Lisbon\n# the model\n\nLYRA_EMBEDDED_MODEL=modèle.gguf\n"
SAVED_AS = {
    "utf-8": SAMPLE.encode(),
    "utf-8 with BOM": SAMPLE.encode("utf-8-sig"),
    "CRLF": SAMPLE.replace("\n", "\r\n").encode(),
    "CR": SAMPLE.replace("\n", "\r").encode(),
    "PowerShell": codecs.BOM_UTF16_LE + SAMPLE.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": codecs.BOM_UTF16_BE + SAMPLE.encode("utf-16-be"),
    "utf-16 without BOM": SAMPLE.encode("utf-16-le"),
    "utf-32": SAMPLE.encode("utf-32"),
    "cp1252": SAMPLE.encode("cp1252"),
    "no last newline": SAMPLE.strip().encode(),
    "Ctrl-Z": SAMPLE.encode() + b"\x1a",
    "export": SAMPLE.replace("LYRA_", "export LYRA_").encode(),
    "spaces": SAMPLE.replace("=", " = ").replace("\n", " \n").encode(),
    "quotes": "LYRA_TZ='Europe/Lisbon' # home\nLYRA_EMBEDDED_MODEL=\"modèle.gguf\"\n".encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_env_files_are_read_however_they_were_saved(from_file, form):
    settings = from_file(SAVED_AS[form])
    assert (settings.tz, settings.embedded_model) == ("Europe/Lisbon", "modèle.gguf")


@pytest.mark.parametrize("value", ["pa$$word${HOME}", "a#b=c", r"C:\new\table.gguf"])
def test_values_are_taken_literally(from_file, value):
    assert from_file(f"LYRA_EMBEDDED_MODEL={value}\n").embedded_model == value


@pytest.mark.parametrize("quote", ["'", '"'])
def test_a_quoted_windows_path_keeps_its_backslashes(from_file, quote):
    path = r"C:\Users\ada\new models\tiny.gguf"  # Explorer's "Copy as path" adds double quotes
    assert from_file(f"LYRA_EMBEDDED_MODEL={quote}{path}{quote}\n").embedded_model == path


@pytest.mark.parametrize("line", ["sk-secret", 'LLM_X_API_KEY="sk-secret', "KEY: sk-secret"])
def test_a_broken_line_is_named_but_not_quoted(from_file, line):
    with pytest.raises(ConfigError, match=r"settings\.env, line 3") as caught:
        from_file(f"LYRA_TZ=UTC\n\n{line}\n")
    assert "sk-secret" not in str(caught.value)


def test_unusable_env_files_are_named(from_file, tmp_path):
    with pytest.raises(ConfigError, match=r"missing\.env"):
        load(tmp_path / "missing.env")
    with pytest.raises(ConfigError, match="Cannot read"):
        load(tmp_path)
    with pytest.raises(ConfigError, match="is over"):
        from_file(b"#" * (MAX_ENV_FILE_BYTES + 1))


def test_any_file_is_read_or_refused_with_its_name(from_file):
    @given(st.binary() | st.text("AB=#'\"\\ \n\r\0é").map(str.encode))
    def check(content):
        try:
            assert from_file(content).backends == {}
        except ConfigError as error:
            assert "settings.env" in str(error)

    check()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DEBUG_PROMPT", "maybe"),
        ("LYRA_TZ", "Mars/Olympus"),
        ("LYRA_TZ", "Europe"),
        ("LYRA_DATABASE_URL", "mysql://localhost/lyra"),
        ("POSTGRES_PORT", "70000"),
        ("LLM_PRIMARY_URL", "localhost:8080"),
        ("LLM_PRIMARY_URL", "http://"),
        ("LLM_PRIMARY_URL", "http://localhost:port"),
        ("LLM_PRIMARY_URL", "http://[::1"),
        ("LLM_PRIMARY_PROVIDER", "telepathy"),
        ("LLM_PRIMARY_CONTEXT", "8k"),
        ("LLM_PRIMARY_CONTEXT", "12"),
        ("LLM_PRIMARY_TIMEOUT", "nan"),
        ("LLM_PRIMARY_TIMEOUT", "-1"),
        ("LLM_PRIMARY_API_KEY", "sk-…"),
        ("LLM_EMBEDDED_URL", LOCAL),
        ("SPEAK_LLM", "PRIMARY,TYPO"),
    ],
)
def test_a_bad_value_names_its_variable(name, value):
    with pytest.raises(ConfigError, match=name):
        load(**{"LLM_PRIMARY_URL": LOCAL, "POSTGRES_HOST": "localhost", name: value})


def test_a_backend_is_read_whole():
    given = {"URL": CLOUD, "MODEL": "m", "PROVIDER": "OpenAI", "API_KEY": "k", "CONTEXT": "8192"}
    given |= {"TIMEOUT": "2.5", "LOCAL": "Yes", "SMALL": "1"}
    backend = load(**{f"LLM_MY_BOX_{k}": v for k, v in given.items()}).backends["MY_BOX"]
    assert (backend.url, backend.model, backend.api_key) == (CLOUD, "m", "k")
    assert (backend.provider, backend.context, backend.timeout) == ("openai", 8192, 2.5)
    assert backend.local and backend.small


@pytest.mark.parametrize(
    ("host", "local"),
    [
        *[(host, True) for host in ("localhost", "127.0.0.1", "[::1]", "ollama", "den.local")],
        *[(host, False) for host in ("example.com", "localhost.example.com", "a@example.com")],
    ],
)
def test_a_backend_is_a_cloud_unless_its_host_is_private(host, local):
    assert load(LLM_PRIMARY_URL=f"http://{host}:8080").backends["PRIMARY"].local is local


def test_who_speaks_when_nobody_is_named():
    assert speakers() == ()
    assert speakers(LLM_ALPHA_URL=LOCAL, LLM_SECONDARY_URL=LOCAL) == ("SECONDARY",)
    assert speakers(LLM_PRIMARY_URL=CLOUD, LLM_ZED_URL=LOCAL) == ("ZED",)
    assert speakers(LLM_PRIMARY_URL=CLOUD) == ("PRIMARY",)
    assert speakers(LLM_A_URL=CLOUD, LLM_B_URL=CLOUD, LYRA_EMBEDDED_MODEL=None) == (EMBEDDED,)


def test_fallback_ends_a_named_chain():
    backends = {f"LLM_{name}_URL": LOCAL for name in ("A", "B", "FALLBACK")}
    assert speakers(SPEAK_LLM="b, a", **backends) == ("B", "A", "FALLBACK")


def test_postgres_variables_become_a_url():
    settings = load(POSTGRES_HOST="localhost", POSTGRES_USER="ada", POSTGRES_PASSWORD="p@ss/word")
    assert settings.database_url == "postgresql://ada:p%40ss%2Fword@localhost:5432/postgres"


def test_printing_settings_shows_no_secret():
    settings = load(
        LLM_PRIMARY_URL="http://ada:hunter2@localhost",
        LLM_PRIMARY_API_KEY="hunter2",
        LYRA_DATABASE_URL="postgresql://ada:hunter2@localhost/lyra",
    )
    assert "PRIMARY" in repr(settings)
    assert "hunter2" not in repr(settings)


@pytest.mark.parametrize("name", ["LYRA_HOME", "LYRA_CACHE", "LYRA_BACKUP_DIR"])
def test_a_tilde_that_names_no_user_is_explained(name):
    with pytest.raises(ConfigError, match=f"{name}.*~/"):
        load(**{name: "~no-such-user/lyra"})
