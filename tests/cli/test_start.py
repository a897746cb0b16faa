import socket
import subprocess
import sys

import pytest

import lyra
from lyra.store.tokens import SHAPE
from tests.support.calls import say
from tests.support.programs import free_port
from tests.support.servers import run_lyra

HEAVY = {"alembic", "fastapi", "gguf", "httpx2", "huggingface_hub", "numpy", "onnxruntime"}
HEAVY |= {"mcp", "psycopg", "pydantic", "sqlalchemy", "tokenizers", "uvicorn", "xllamacpp"}


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def assert_refused(done, *causes):
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    for cause in causes:
        assert cause in done.stderr


def test_help_loads_no_heavy_module_and_writes_nothing(home):
    command = [sys.executable, "-X", "importtime", "-m", "lyra", "--help"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert all(name in done.stdout for name in ("serve", "chat", "ask", "search"))
    assert "typer" in loaded
    assert not loaded & HEAVY
    assert list(home.iterdir()) == []


def test_a_path_that_cannot_be_looked_at_is_named(tmp_path):
    # Root may look into any folder, but at no name this long.
    path = tmp_path / ("x" * 300)
    assert_refused(run_lyra("doctor", env={"LYRA_HOME": path}), str(path), "LYRA_HOME")
    assert_refused(run_lyra("import", path), str(path))


def test_version():
    assert run_lyra("--version").stdout.strip() == lyra.__version__


def test_start_up_names_the_addresses_the_data_and_the_model(serve, model, home, tmp_path):
    env_file, second = tmp_path / "lyra.env", free_port()
    env_file.write_text("".join(f"{name}={value}\n" for name, value in model.env.items()))
    server = serve(args=["--port", second, "--env-file", env_file])
    assert say(server, "Hello")["reply"] == model.default
    assert server.client.get(f"http://127.0.0.1:{second}/health").status_code == 200
    for fact in (server.url, f":{second}", str(home), "titles: PRIMARY (scripted)"):
        assert fact in server.log()
    assert "summaries, facts: no model" in server.log()
    server.stop()
    assert "Traceback" not in server.log()


@pytest.mark.parametrize("form", ["serve --port {}", "--port {}", "--port {} serve"])
def test_a_port_in_use_is_named(taken_port, form):
    assert_refused(run_lyra(*form.format(taken_port).split()), f"Port {taken_port} is in use")


def test_behind_a_public_address_the_set_up_token_is_printed_until_it_is_used(serve):
    env = {"LYRA_PUBLIC_URL": "https://lyra.example"}
    server = serve(env)
    [secret] = SHAPE.findall(server.log())
    assert server.client.get("/api/sessions").status_code == 401
    assert server.client.post("/api/ui/login", json={"token": secret}).is_success
    assert server.client.get("/api/sessions").is_success
    server.stop()
    assert SHAPE.findall(server.log()) == [secret]
    again = serve(env).log()
    assert "login: on" in again and not SHAPE.search(again)


def test_an_unknown_backend_is_named_beside_the_known(model):
    done = run_lyra("ask", "Hello", env=model.env | {"SPEAK_LLM": "PRIMRY"})
    assert_refused(done, "SPEAK_LLM", "PRIMRY", "PRIMARY")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["ask", " "], "empty"),
        (["ask", "-"], "empty"),
        (["ask", "--session", "a\tb", "Hello"], "session id"),
        (["search", "dog", "--top-k", "0"], "from 1"),
        (["--env-file", "missing.env", "search", "dog"], "missing.env"),
        (["serve", "--port", "70000"], "--port"),
    ],
)
def test_a_bad_argument_is_named(args, cause, tmp_path):
    assert_refused(run_lyra(*args, cwd=tmp_path), cause)


def test_a_home_that_is_a_file_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    done = run_lyra("serve", "--port", 0, env={"LYRA_HOME": tmp_path / "notes.txt"})
    assert_refused(done, "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "mine"
