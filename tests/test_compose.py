"""The compose file and the Dockerfile's commands. No engine is used, so no image is built."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from lyra.settings import Role, load_settings
from tests.support.environment import environment
from tests.support.programs import free_port, require_program, wait_until

ROOT = Path(__file__).parents[1]
PORTS = ("7077", "7078", "7081", "7090")
# Settings are only read from it: nothing connects to these addresses.
V05 = """\
LLM_PRIMARY_PROVIDER=llamacpp
LLM_PRIMARY_URL=http://llama.example.com:8080
LLM_PRIMARY_MODEL=/model
LLM_SECONDARY_PROVIDER=ollama
LLM_SECONDARY_URL=http://ollama.example.com:11434
LLM_SECONDARY_MODEL=qwen2.5:7b
OPENAI_API_KEY=sk-invented
CORTEX_LLM=PRIMARY
INTAKE_LLM=SECONDARY
SPEAK_LLM=OPENAI
POSTGRES_USER=neomem
POSTGRES_PASSWORD='p$ss word'
POSTGRES_DB=neomem
POSTGRES_HOST=neomem-postgres
POSTGRES_PORT=5432
NEO4J_URI=bolt://neomem-neo4j:7687
NEO4J_USERNAME=neo4j
NEO4J_PASSWORD=my-own-password
NEOMEM_API=http://neomem-api:7077
CORTEX_API=http://cortex:7081
RELAY_URL=http://relay:7078
"""


@pytest.fixture
def config(tmp_path):
    """What Compose makes of the file, beside a .env with this text."""
    program = require_program("docker-compose", "docker-compose")
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)

    def read(text):
        (tmp_path / ".env").write_text(text)
        command = [program, "config", "--format", "json"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        if done.returncode:
            raise ValueError(done.stderr)
        return json.loads(done.stdout.replace("$$", "$"))

    return read


def published(project):
    ports = [port for each in project["services"].values() for port in each.get("ports", [])]
    assert all(port["published"] == str(port["target"]) for port in ports)
    return {port["published"]: port["host_ip"] for port in ports}


def settings_in(project):
    """As Lyra reads them in her container."""
    lyra = project["services"]["lyra"]
    [file] = [each for each in lyra["volumes"] if each["type"] == "bind"]
    start = json.loads(instructions("CMD")[0])
    assert file["read_only"] and file["target"] == start[start.index("--env-file") + 1]
    return load_settings(environment(lyra["environment"]), env_file=Path(file["source"]))


def instructions(name):
    lines = (ROOT / "Dockerfile").read_text().replace("\\\n", " ").splitlines()
    return [line.removeprefix(f"{name} ") for line in lines if line.startswith(f"{name} ")]


def test_ports_stay_on_loopback_unless_told_otherwise(config):
    project = config("")
    loopback = dict.fromkeys((*PORTS, "7474", "7687"), "127.0.0.1")
    assert published(project) == loopback
    assert set(project["services"]) == {"lyra", "neomem-postgres", "neomem-neo4j"}
    for service in project["services"].values():
        assert list(service["networks"]) == ["lyra_net"]
        assert any(each["type"] == "volume" for each in service["volumes"])

    assert published(config("LYRA_BIND=0.0.0.0")) == loopback | dict.fromkeys(PORTS, "0.0.0.0")
    with pytest.raises(ValueError, match="NEO4J_PASSWORD"):
        config("LYRA_NEO4J_BIND=0.0.0.0")
    opened = config("LYRA_NEO4J_BIND=0.0.0.0\nNEO4J_PASSWORD=my-own-password")
    assert published(opened) == loopback | {"7474": "0.0.0.0", "7687": "0.0.0.0"}
    # The first volume has the default password for good.
    assert opened["volumes"]["neo4j"]["name"] != project["volumes"]["neo4j"]["name"]


@pytest.mark.parametrize("text", [V05, "OPENAI_API_KEY=sk-invented\n"], ids=["whole", "key"])
def test_a_v05_env_file_works_as_it_is(config, text):
    from sqlalchemy import make_url

    project = config(text)
    settings, services = settings_in(project), project["services"]
    assert settings.roles[Role.SPEAK] == ("OPENAI",)
    assert settings.backends["OPENAI"].api_key == "sk-invented"
    url = make_url(settings.database_url)
    assert services[url.host]["environment"] == {
        "POSTGRES_USER": url.username,
        "POSTGRES_PASSWORD": url.password,
        "POSTGRES_DB": url.database,
    }
    assert (url.password == "p$ss word") == (text == V05)
    graph = settings.neo4j
    login = services[urlsplit(graph.uri).hostname]["environment"]["NEO4J_AUTH"]
    assert login == f"{graph.username}/{graph.password}" and graph.local


def test_the_dockerfile_installs_a_lyra_that_answers_the_documented_calls(
    tmp_path, postgres_url, model
):
    require_program("curl", "curl")
    assert instructions("USER") == ["1000:1000"]
    source, venv, file, log = (tmp_path / name for name in ("source", "venv", "env", "log"))
    source.mkdir()
    allowed = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M)
    copied = [n for line in instructions("COPY") if "--from" not in line for n in line.split()[:-1]]
    assert sorted(copied) == sorted(allowed)
    for name in copied:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    places = {"/opt/lyra": venv, "/etc/lyra/env": file, "0.0.0.0": "127.0.0.1"}
    ports = {port: free_port() for port in PORTS}
    places |= ports | {"localhost": "127.0.0.1"}

    def here(text):
        """The container's paths and addresses, moved to this test's own."""
        return re.sub("|".join(map(re.escape, places)), lambda old: str(places[old[0]]), text)

    path = os.pathsep.join(
        [str(venv / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
    )
    # Compiling every module would take most of the time.
    env = environment({"PATH": path, "LYRA_DATABASE_URL": postgres_url, "PIP_NO_COMPILE": "0"})

    def run(command, **more):
        shell = isinstance(command, str)
        return subprocess.run(
            command, shell=shell, cwd=source, env=env | more, capture_output=True, text=True
        )

    installed = run(here(instructions("RUN")[0]))
    assert installed.returncode == 0, installed.stderr
    shutil.rmtree(source / "src")  # the image has only the venv
    assert run([venv / "bin/python", "-c", "import neo4j"]).returncode == 0

    # On loopback, a public URL turns on the login that the container's address does.
    variables = model.env | {"LYRA_PUBLIC_URL": "https://lyra.example.com"}
    file.write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
    start = json.loads(here(instructions("CMD")[0]))
    check = json.loads(here(instructions("HEALTHCHECK")[0].partition("CMD")[2]))
    assert shutil.which(start[0], path=path) == str(venv / "bin/lyra")
    with log.open("wb") as output:
        lyra = subprocess.Popen(start, env=env, cwd=tmp_path, stdout=output, stderr=output)
    try:
        wait_until(lambda: "set-up token" in log.read_text() or lyra.poll(), log.read_text, 300)
        assert run(check).returncode == 0, log.read_text()
        token = run("lyra user token me | tail -1").stdout.strip()
        page = (ROOT / "docs/from-v0.5.md").read_text().replace("\\\n", "")
        calls = [f"{here(call)} -sS --fail-with-body" for call in re.findall("(?m)^curl .+", page)]
        assert "401" in run(calls[1], TOKEN="").stderr
        answers = [run(call, TOKEN=token) for call in calls]
        assert [done.stdout + done.stderr for done in answers if done.returncode] == []
        assert json.loads(answers[1].stdout)["choices"][0]["message"]["content"] == model.default
        assert "Oslo" in answers[-2].stdout
    finally:
        lyra.terminate()
        lyra.wait(60)
    assert run(check).returncode == 1
