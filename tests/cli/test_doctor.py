import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from lyra.doctor import examine, storage
from lyra.settings import load_settings
from lyra.store import Store, accounts
from lyra.store.work.jobs import MAX_ATTEMPTS, Jobs
from tests.support.calls import say
from tests.support.environment import environment
from tests.support.model_server import Gate, Status
from tests.support.models import tiny_gguf
from tests.support.programs import free_port
from tests.support.servers import run_lyra

KEY, PASSWORD = "sk-kept-from-everyone", "hunter2-in-a-url"


def settings(**variables):
    return load_settings(environment(variables))


def findings(**variables):
    """The last finding on each subject."""
    return {finding.subject: finding for finding in examine(settings(**variables))}


def test_a_sound_installation_passes_and_nothing_is_created(model, home):
    done = run_lyra("doctor", env=model.env | {"PERSONA_ENABLED": "false"})
    assert done.returncode == 0, done.stdout + done.stderr
    for fact in ("openai, scripted, context", "local", "first token in", "384 dim", "voice off"):
        assert fact in done.stdout
    assert model.last_prompt == "Say hello."
    assert list(home.iterdir()) == []


@pytest.fixture
def leaky(model):
    """Two backends that are refused with their own secrets quoted."""
    model.default = Status(401, {"error": {"message": f"Bad key {KEY} or password {PASSWORD}"}})
    return model.env | {
        "LLM_PRIMARY_URL": model.url.replace("//", f"//ada:{PASSWORD}@"),
        "LLM_PRIMARY_API_KEY": KEY,
        "LLM_DEAD_URL": f"http://ada:{PASSWORD}@127.0.0.1:{free_port()}/v1?key={KEY}",
        "SPEAK_LLM": "PRIMARY,DEAD",
        "VERBOSE_DEBUG": "true",
        "DEBUG_PROMPT": "true",
    }


def test_it_goes_on_after_failures_and_shows_no_secret(leaky):
    database = f"postgresql://ada:{PASSWORD}@127.0.0.1:{free_port()}/lyra"
    done = run_lyra("doctor", env=leaky | {"LYRA_DATABASE_URL": database})
    assert done.returncode == 1
    for fact in ("FAILED store", "FAILED DEAD", "LLM_DEAD_URL", "LLM_PRIMARY_API_KEY", "3 failed"):
        assert fact in done.stdout
    assert not any(secret in done.stdout + done.stderr for secret in (KEY, PASSWORD))


def test_a_refused_turn_leaves_no_secret_in_replies_traces_or_logs(serve, leaky):
    server = serve(leaky)
    reply = say(server, "Hello")
    routes = (f"/api/turns/{reply['turn_id']}", "/health")
    shown = "".join([str(reply), *(server.client.get(r).text for r in routes), server.log()])
    assert "401" in shown
    assert KEY not in shown and PASSWORD not in shown


def test_a_silent_backend_meets_a_deadline(model):
    model.script(Gate())
    found = findings(**model.env, LLM_PRIMARY_TIMEOUT="0.3")["PRIMARY"]
    assert found.state == "failed" and "LLM_PRIMARY_TIMEOUT" in found.mend


def test_an_embedding_server_is_tested_by_embedding(model):
    found = findings(**model.env, EMBED_LLM="PRIMARY")
    assert found["embedder"].detail == "scripted at PRIMARY, 32 dimensions"
    assert found["model"].state == "failed"
    assert model.requests == []


def test_the_embedded_model_is_tried_but_never_downloaded(model, model_cache, tmp_path):
    elsewhere = model.env | {"EMBED_LLM": "PRIMARY", "LYRA_CACHE": tmp_path}
    absent = findings(**elsewhere, LYRA_EMBEDDED_MODEL="acme/absent")["EMBEDDED"]
    assert absent.state == "note" and "download" in absent.detail
    assert list(tmp_path.iterdir()) == []
    present = findings(**elsewhere, LYRA_EMBEDDED_MODEL=tiny_gguf(model_cache))["EMBEDDED"]
    assert present.state == "ok" and "first token" in present.detail


@pytest.mark.parametrize(
    ("harm", "told"),
    [
        ("UPDATE lyra_version SET version_num = '9999'", "newer Lyra"),
        ("DROP TABLE lyra_version", "another program"),
        (
            "CREATE TABLE t (a, b); INSERT INTO t VALUES (1, 2); CREATE INDEX i ON t (a);"
            "PRAGMA writable_schema = ON;"
            "UPDATE sqlite_master SET sql = 'CREATE INDEX i ON t (b)' WHERE name = 'i'",
            "damaged index",
        ),
        (None, "damaged"),
    ],
)
def test_a_refused_database_is_explained_and_untouched(home, harm, told):
    Store.open(home).close()
    if harm:
        with closing(sqlite3.connect(home / "lyra.db")) as db:
            db.executescript(harm)
    else:
        (home / "lyra.db").write_bytes(b"not a database " * 500)
    before = {path: path.read_bytes() for path in home.iterdir()}
    found = findings()["store"]
    assert found.state == "failed" and told in found.detail
    assert {path: path.read_bytes() for path in home.iterdir()} == before


def test_a_job_that_gave_up_is_reported(home, database_url, clock):
    chosen = settings(LYRA_DATABASE_URL=database_url)
    assert "first start" in next(storage.database(chosen)).detail
    with closing(Store.open(home, database_url)) as store:
        assert [f.state for f in storage.database(chosen)] == ["ok", "ok"]
        jobs, owner = Jobs(store, clock), accounts.ensure(store, accounts.FIRST, clock())
        with store.write() as db:
            jobs.add(db, owner.id, "index")
        for _ in range(MAX_ATTEMPTS):
            jobs.fail(jobs.claim(["index"]), "no embedder")
            clock.advance(days=1)
    *_, found = storage.database(chosen)
    assert (found.state, found.detail) == ("failed", "1 index gave up: no embedder")


def test_folder_troubles_are_reported(home, monkeypatch):
    (home / ".env").write_text("")
    (home / ".env").chmod(0o644)
    home.chmod(0o755)
    assert [f.state for f in storage.folder(home / ".env")] == ["failed"]
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    full, readable = storage.folder(home)
    assert full.state == "failed" and "chmod 700" in readable.mend


def test_a_reasoning_model_as_the_mouth_is_warned_of(model):
    env = model.env | {"LLM_PRIMARY_MODEL": "deepseek-r1:8b"}
    assert "reasoning model is the mouth" in findings(**env)["PRIMARY"].detail
    other = {"LLM_VOICE_URL": model.url, "SPEAK_LLM": "VOICE"}
    assert "reasoning" not in findings(**env | other)["PRIMARY"].detail
