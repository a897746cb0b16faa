"""Every block in the manual is run, or is named here with the reason that it cannot be."""

import json
import os
import re
import shlex
import subprocess
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from lyra.agenda.delivery.channels import check_setting
from lyra.settings import Role, load_settings
from tests.docs.manual import Block, block, blocks, text_of
from tests.docs.shell import Refused, Shell, commands
from tests.support.access import bearer
from tests.support.calls import get, post, say
from tests.support.environment import environment
from tests.support.imports import chat, upload
from tests.support.mcp_client import over_http, over_stdio
from tests.support.model_server import Status
from tests.support.programs import free_port, require_program
from tests.support.webhook import Webhook

NOT_RUN = {
    block("README.md", "make test"): "It installs Lyra and runs these tests.",
    block("README.md", "llama3.2 make run"): "It installs Lyra.",
    block("docs/deploying.md", "service install"): "It would change this machine's services.",
    block("docs/deploying/compose.md", "compose up"): "It needs a Docker engine.",
    block("docs/deploying/compose.md", "compose exec"): "It needs a Docker engine.",
    block("docs/from-v0.5.md", "compose exec"): "It needs a Docker engine.",
    block("docs/using/voice.md", "make voice"): "It installs PyTorch, and trains for 20 minutes.",
    block("docs/using/voice.md", "ollama create"): "It needs a trained voice.",
    block("docs/architecture/recall.md", "recall.fit"): "It rewrites the shipped weights.",
    block("docs/architecture/acting.md", "@action"): "It shows the form of a definition.",
} | dict.fromkeys(blocks("docs/benchmarks.md", "sh"), "They take hours, and other people's data.")
# A real server is started there anyway.
RUN_ELSEWHERE = {
    block("docs/deploying.md", "proxy_pass"): "tests/support/proxy.py",
    block("docs/deploying/neo4j.md", "MATCH"): "tests/memory/test_mirror.py",
}
TRANSCRIPTS = [each for each in blocks(language="text") if each.text.startswith("> ")]
ENV_BLOCKS = blocks(language="dotenv")

V05_START = block("docs/from-v0.5.md", "lyra serve")
V05_CALLS = block("docs/from-v0.5.md", "/_health")
POSTGRES_SET_UP = block("docs/deploying/postgres.md", "CREATE USER")
POSTGRES_MOVE = block("docs/deploying/backups.md", "move.json")
POSTGRES_WORKERS = block("docs/deploying/postgres.md", "--workers")
EXPORT_FILES = block("docs/deploying/backups.md", "markdown/me/")
EXPORT_JSON = block("docs/deploying/backups.md", '"format"')
EXPORT_QUERY = block("docs/deploying/backups.md", "jq ")
BACKUP_HEALTH = block("docs/deploying/backups.md", "age_seconds")
MCP_STDIO = block("docs/api/mcp.md", '"command"')
MCP_TOKEN = block("docs/api/mcp.md", "lyra user token")
MCP_HTTP = block("docs/api/mcp.md", '"headers"')
PYTHON = block("docs/api.md", "Lyra.open")
SAMPLE_TEST = block("docs/contributing.md", "def test_")
NOTIFICATION = block("docs/using/notifications.md", "Snooze:")
VOICE_EXPORT = block("docs/using/voice.md", '"messages"')
SINGLED_OUT = {value for value in list(globals().values()) if isinstance(value, Block)}

ACCOUNTED = {*NOT_RUN, *RUN_ELSEWHERE, *TRANSCRIPTS, *ENV_BLOCKS, *SINGLED_OUT}
ORDINARY = [each for each in blocks(language="sh") if each not in ACCOUNTED]

CALENDAR = (
    "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Stand-up\nDTSTART:20200101T100000\n"
    "RRULE:FREQ=WEEKLY\nDURATION:PT1H\nEND:VEVENT\nEND:VCALENDAR"
)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("lyra.logs.configure", lambda **_: None)  # it would outlast the test


def host(server):
    return f"127.0.0.1:{server.port}"


def shown_in(example, actual):
    """Whether `actual` has the example's lines, where … stands for anything."""
    lines = (re.escape(line.strip()).replace("…", ".*") for line in example.splitlines())
    return all(re.search(line, actual) for line in lines)


def test_every_block_is_accounted_for():
    assert [str(each) for each in blocks() if each not in {*ACCOUNTED, *ORDINARY}] == []
    for each, file in RUN_ELSEWHERE.items():
        assert f'block("{each.page}"' in text_of(file)


def test_scripts_that_are_not_run_exist():
    modules = {name for each in NOT_RUN for name in re.findall(r"python -m (\S+)", each.text)}
    assert modules and [name for name in modules if not find_spec(name)] == []
    targets = {name for each in NOT_RUN for name in re.findall(r"\bmake (\w+)", each.text)}
    assert targets and targets <= set(re.findall(r"(?m)^(\w+):", text_of("Makefile")))


@pytest.mark.parametrize("line", ["curl {}/x", "curl -L http://{}", "lyra agenda add http://{}/a"])
def test_an_example_with_an_address_that_was_not_moved_is_refused(model, line):
    with pytest.raises(Refused):
        Shell().command(line.format(host(model)))
    assert model.paths == []


def test_shell_examples(serve, model, subtests):
    os.environ.update(model.env, LLM_SECONDARY_URL=model.url, LLM_SECONDARY_MODEL="second")
    server = serve()
    shell = Shell(host(server), host(model))
    model.routes["/basic.ics"] = Status(200, CALENDAR)
    shell.input = CALENDAR
    shell.places = {
        "localhost:7078": host(server),
        "webcal://example.com/private": model.url,
        "TURN_ID": say(server, "Hello", session_id="ID")["turn_id"],
        "$TOKEN": shell.command("lyra user token me").split()[-1],
    }
    Path("family.ics").write_text(CALENDAR)
    Path("packing.md").write_text("- boots")
    Path("bank.csv").write_text("date,amount\n03/04/2026,12.50\n")
    with zipfile.ZipFile("export.zip", "w") as archive:
        archive.writestr("conversations.json", json.dumps([chat("db", "The database is SQLite")]))
    upload(server, [chat("cards", "I folded kings")], category="poker")
    upload(server, [chat("boat", "I spent Sunday mending the hull")])

    printed = {}
    for each in ORDINARY:
        with subtests.test(str(each)):
            printed[each] = shell.run(each)

    for page, holding, expected in [
        ("importing", "lyra search", "The database is SQLite"),
        ("importing", "/rag/search", "The database is SQLite"),
        ("importing", "gather", "1 chat"),
        ("architecture/summaries", "/debug/", "Hello"),
        ("using/self", "/api/self", "British spelling"),
        ("using/calendars", "webcal:", "Removed: Work"),
    ]:
        assert expected in printed[block(f"docs/{page}.md", holding)]
    assert "SUMMARY:call Ada" in Path("lyra.ics").read_text()
    assert "2026-04-03,12.50" in Path("spending.csv").read_text("utf-8-sig")
    *_, renewed = re.findall(r"http\S+", printed[block("docs/using/calendars.md", "--renew")])
    assert renewed.startswith(server.url) and server.client.get(renewed).is_success


def test_transcripts(api, model, subtests):
    for each in TRANSCRIPTS:
        with subtests.test(str(each)):
            said = []
            for exchange in re.split(r"(?m)^> ", each.text)[1:]:
                message, _, shown = exchange.partition("\n")
                answer = say(api, message, session_id=str(each))
                actual = "\n".join([answer["reply"], *(r["text"] for r in answer["receipts"])])
                assert shown_in(shown, actual), actual
                assert answer["receipts"] or shown, f"Nothing came of: {message}"
                assert (model.default in actual) == ("…" in shown) or not shown
                said += answer["receipts"]
            for receipt in reversed(said):  # so that each page starts afresh
                post(api, f"/api/receipts/{receipt['id']}/undo")


def settings_from(text):
    """They are only read: nothing connects to the addresses in them."""
    Path("example.env").write_text(text.replace("BOT_TOKEN/CHAT_ID", "123456789:abcdefg/42"))
    unset = dict.fromkeys(("LYRA_TZ", "LYRA_BACKUP_DIR", "LYRA_EMBEDDED_MODEL"))
    settings = load_settings(environment(unset), env_file=Path("example.env"))
    check_setting(settings.notify)
    return settings


@pytest.mark.parametrize("example", ENV_BLOCKS, ids=lambda each: each.page)
def test_env_blocks_take_effect(example):
    settings = settings_from(example.text)
    assert settings.notes == () and settings != settings_from("")


def test_the_example_env_file_changes_nothing_until_its_lines_are_used():
    text = text_of(".env.example")
    assert settings_from(text) == settings_from("")
    used = re.sub(r"(?m)^#(?=[A-Z])", "", text)
    settings = settings_from(re.sub(r"(?m)(KEY|PASSWORD)=$", r"\1=invented", used))
    assert settings.roles[Role.SPEAK] == ("PRIMARY", "SECONDARY")
    assert settings.notify and settings.neo4j and settings.database_url and settings.public_url
    assert [note for note in settings.notes if "has no role" not in note] == []


def test_v05s_ports_answer_its_calls_without_a_token(serve, model, tmp_path):
    old = {"NEOMEM_API": model.url, "CORTEX_LLM": "PRIMARY"}
    Path("v05.env").write_text("".join(f"{k}={v}\n" for k, v in (model.env | old).items()))
    ports = {port: free_port() for port in ("7077", "7078", "7081", "7090")}
    shell = Shell(*(f"127.0.0.1:{port}" for port in ports.values()))
    shell.places = ports | {"localhost": "127.0.0.1", "v05.env": tmp_path / "v05.env"}
    server = serve(args=shlex.split(shell.here(V05_START.text))[2:])
    assert "NEOMEM_API: not needed" in server.log()
    printed = shell.run(V05_CALLS)
    assert model.default in printed and '"memory":"I live in Oslo"' in printed


def test_setting_up_postgres_and_moving_to_it(postgres, api, serve):
    say(api, "My dog is called Biscuit")
    api.stop()
    psql = require_program("initdb", "PostgreSQL").resolve().with_name("psql")

    def as_superuser(script):
        line = [psql, "--no-psqlrc", "--set=ON_ERROR_STOP=1", postgres.url("postgres")]
        subprocess.run(line, input=script, text=True, check=True)

    as_superuser(POSTGRES_SET_UP.text)
    try:
        shell = Shell(host(postgres))
        shell.places = {"password@localhost": f"choose%20one@{host(postgres)}"}
        shell.run(POSTGRES_MOVE)
        [(start, _)] = commands(POSTGRES_WORKERS.text)
        server = serve(args=shlex.split(start.replace("4", "2"))[2:])  # each takes seconds to start
        assert "PostgreSQL" in server.log()
        assert "Biscuit" in get(server, "/api/facts")["facts"][0]["text"]
        server.stop()
    finally:
        as_superuser("DROP DATABASE lyra WITH (FORCE); DROP USER lyra;")


def test_an_export_is_as_shown(api, model):
    say(api, "Hello", session_id="home")
    post(api, "/api/notes", text="Boots")
    post(api, "/api/projects", name="Boat")
    post(api, "/api/ledgers", name="fuel")
    post(api, "/api/facts", text="I live in Porto")
    post(api, "/api/reminders", text="Stretch")
    post(api, "/api/calendars", ics=CALENDAR)
    upload(api, "A long tale.", name="tale.txt")
    shell = Shell()
    shell.command("lyra export out")
    os.chdir("out")

    for line in EXPORT_FILES.text.splitlines():
        first, *beside = line.split()
        assert all(p.exists() for p in (Path(first), *map(Path(first).parent.joinpath, beside)))
    assert shell.run(EXPORT_QUERY).splitlines() == ["Hello", model.default]
    head, *rows, end = json.loads(EXPORT_JSON.text)
    real = json.loads(Path("lyra-export.json").read_text("utf-8"))
    assert head.keys() == real[0].keys() and end["end"].keys() <= real[-1]["end"].keys()
    assert (head["format"], head["version"]) == (real[0]["format"], real[0]["version"])
    for row in rows:
        del row["row"]["…"]
        first = next(each for each in real if each.get("table") == row["table"])
        assert row["row"].items() <= first["row"].items()


def test_a_backups_health_is_as_shown(make_api, clock):
    api = make_api({"LYRA_BACKUP_DIR": None})
    api.settle()
    for hours in (17.5, 5):
        clock.advance(hours=hours)
        health = api.settle()
    assert json.loads(f"{{{BACKUP_HEALTH.text}}}").items() <= health.items()


def test_mcp_clients_set_up_as_shown(api):
    post(api, "/api/projects", name="Greenhouse")
    token = Shell().run(MCP_TOKEN).split()[-1]
    remote = json.loads(MCP_HTTP.text.replace("TOKEN", token))["mcpServers"]["lyra"]
    assert remote["headers"] == bearer(token)
    path = remote["url"].removeprefix("https://lyra.example")
    with over_http(api, path=path, headers=remote["headers"]) as tools:
        tools("add_task", project="Greenhouse", text="buy hinges")
        assert "start_project" not in tools.listed()

    local = json.loads(MCP_STDIO.text)["mcpServers"]["lyra"]
    assert (local["command"], local["args"][0]) == ("lyra", "mcp")
    with over_stdio(*local["args"][1:]) as tools:
        assert "buy hinges" in str(tools("read_projects", project="Greenhouse"))


def test_the_python_example(model, capsys):
    os.environ.update(model.env)
    exec(PYTHON.text, {})
    printed = capsys.readouterr().out
    assert printed.startswith(model.default) and "Biscuit" in printed
    assert "Biscuit" in model.last_prompt


def test_the_sample_test_passes(api, model):
    defined = {}
    exec(SAMPLE_TEST.text, {}, defined)
    [sample] = defined.values()
    sample(api, model)
    assert model.requests


def test_a_notification_is_as_shown(make_api, clock):
    with Webhook() as hook:
        api = make_api({"LYRA_NOTIFY": hook.url})
        api.app.agenda.outbox.serving_at(api.url)
        say(api, re.search('"(.+)"', NOTIFICATION.text)[1])
        clock.advance(minutes=10)
        api.settle()
        [sent] = hook.received
    assert shown_in(NOTIFICATION.text.replace("http://127.0.0.1:7078", api.url), sent["message"])


def test_exported_replies_are_as_shown(api):
    post(api, f"/api/turns/{say(api, 'Hello')['turn_id']}/rating", value=1)
    Shell().command("lyra voice export liked.jsonl")
    real = json.loads(Path("liked.jsonl").read_text("utf-8"))
    real["messages"] = [message | {"content": "…"} for message in real["messages"]]
    assert real == json.loads(VOICE_EXPORT.text)
