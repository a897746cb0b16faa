"""Several real server processes on one real PostgreSQL."""

import http.client
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx2
import psutil
import psycopg
import pytest

from lyra.agenda import inbox
from lyra.server.routes.page import nudges
from lyra.store import Store
from tests.support.calls import complete, get, post, say, transcript
from tests.support.model_server import Gate, ModelServer
from tests.support.models import tiny_gguf
from tests.support.postgres import running_postgres
from tests.support.programs import wait_until
from tests.support.remains import in_postgres_files, in_tables
from tests.support.servers import run_lyra
from tests.support.webhook import Webhook

LONG_AGO = "2020-01-01T10:00"
CONNECTIONS = "FROM pg_stat_activity WHERE application_name = "


@pytest.fixture
def meanwhile():
    pool = ThreadPoolExecutor()
    yield pool.submit
    pool.shutdown(wait=False)  # after a failure, a call ends only with its server


@pytest.fixture
def own_postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def reader():
    """A second model, which reads messages for facts in a job."""
    server = ModelServer()
    server.default = '{"actions": []}'
    yield server
    server.stop()


def ask(url, query):
    with psycopg.connect(url, autocommit=True) as db:
        return db.execute(query).fetchone()[0]


def wait_for_a_queue(url):
    """One process holds a session, and another is next for it."""
    holders = (
        "SELECT count(DISTINCT pid) FROM pg_locks WHERE locktype = 'advisory'"
        f" AND pid IN (SELECT pid {CONNECTIONS} 'lyra locks')"
    )
    wait_until(lambda: ask(url, holders) == 2, "the second turn to wait")


def next_nudges(server, seen):
    while (unread := get(server, "/api/ui/nudges", seen=seen))["version"] == seen:
        pass
    return unread


def fires_once(text, servers, hook, meanwhile):
    seen = get(servers[0], "/api/ui/nudges")["version"]
    pages = [meanwhile(next_nudges, server, seen) for server in servers]
    post(servers[0], "/api/reminders", text=text, due=LONG_AGO)
    for page in pages:
        assert any(text in item["text"] for item in page.result(120)["items"])
    servers[1].settle()
    assert sum(text in item["text"] for item in get(servers[1], "/api/inbox")["items"]) == 1
    assert sum(text in json.dumps(sent) for sent in hook.received) == 1


def test_two_servers_through_a_kill_and_a_database_restart(
    own_postgres, serve, model, reader, meanwhile
):
    url = own_postgres.url("postgres")
    with Webhook() as hook:
        env = model.env | {"LYRA_DATABASE_URL": url, "LYRA_NOTIFY": hook.url}
        env |= {"LLM_READER_URL": reader.url, "LLM_READER_MODEL": "m", "NEOMEM_LLM": "READER"}

        # One is killed in the middle of a job and of a turn.
        doomed = serve(env)
        cat = "Mein Kater heißt Moritz"
        reader.script(stuck := Gate(), json.dumps({"actions": [{"do": "fact", "what": cat}]}))
        post(doomed, "/ingest", session_id="old", user_msg=cat, assistant_msg="Schön.")
        assert stuck.reached.wait(120)
        a = serve(env)
        model.script(never := Gate(), "Still here.")
        meanwhile(say, doomed, "Are you there?", session_id="cut")
        assert never.reached.wait(120)
        waiting = meanwhile(say, a, "Hello?", session_id="cut")
        wait_for_a_queue(url)
        doomed.kill()
        assert waiting.result(120)["reply"] == "Still here."
        b = serve(env)
        assert a.settle()["jobs"] == {"pending": 0, "failed": 0}
        assert [fact["text"] for fact in get(b, "/api/facts")["facts"]] == [cat]
        assert transcript(b, "cut")[0] == ("user", "Are you there?")

        # A chat moves between them, and two turns at once stay in order.
        model.script(slow := Gate("One."), "Two.")
        first = meanwhile(say, a, "Count", session_id="s")
        assert slow.reached.wait(120)
        second = meanwhile(say, b, "Go on", session_id="s")
        wait_for_a_queue(url)
        slow.release.set()
        assert [turn.result(120)["reply"][:4] for turn in (first, second)] == ["One.", "Two."]
        assert "One." in model.last_prompt
        assert [text[:4] for _, text in transcript(a, "s")] == ["Coun", "One.", "Go o", "Two."]
        say(b, "Wie heißt mein Kater?")
        assert "Moritz" in model.last_prompt

        # Off the record, said once, to one of them.
        history = []
        complete(a, history, "I live in Zanzibar", off_the_record=True)
        complete(b, history, "Zanzibar is hot")
        say(a, "And now", session_id="mine", off_the_record=True)
        say(b, "More on Zanzibar", session_id="mine")
        assert in_postgres_files(url, "Zanzibar") == set()

        fires_once("Feed the cat", (a, b), hook, meanwhile)

        own_postgres.stop()
        for server in (a, b):
            assert server.client.get("/health").status_code == 503
            assert server.client.post("/chat", json={"message": "Hi"}).status_code == 503
        own_postgres.start()
        listeners = f"SELECT count(*) {CONNECTIONS} 'lyra events'"
        wait_until(lambda: ask(url, listeners) == 2, "both to listen again")
        for server in (a, b):
            say(server, f"Back on {server.port}", session_id="s")
        assert len(transcript(a, "s")) == 8
        fires_once("Oil the bike", (b, a), hook, meanwhile)

    # A page that waits for a nudge is answered at shutdown, and not cut off after the drain.
    with closing(http.client.HTTPConnection("127.0.0.1", a.port, timeout=120)) as page:
        page.request("GET", "/api/ui/nudges")
        seen = json.load(page.getresponse())["version"]
        page.request("GET", f"/api/ui/nudges?seen={seen}")
        get(a, "/health")  # by now it has read the other request
        a.stop()
        assert page.getresponse().status == 200
    assert "Traceback" not in a.log() + b.log()


def test_a_nudge_from_elsewhere_ends_a_long_poll(
    postgres_url, make_api, home, clock, meanwhile, monkeypatch
):
    for name in ("LOOK_SECONDS", "WAIT_SECONDS"):
        monkeypatch.setattr(nudges, name, 3600)
    api = make_api({"LYRA_DATABASE_URL": postgres_url})
    seen, looks, look = get(api, "/api/ui/nudges")["version"], [], nudges._unread
    monkeypatch.setattr(nudges, "_unread", lambda *a: looks.append(found := look(*a)) or found)
    page = meanwhile(get, api, "/api/ui/nudges", seen=seen)
    wait_until(lambda: looks, "the page to wait")
    with closing(Store.open(home, postgres_url)) as other, other.write() as db:
        inbox.add(db, api.app.owner, inbox.Item("1", None, "Good morning", clock(), asked=True))
    assert [item["text"] for item in page.result(120)["items"]] == ["Good morning"]


def test_off_the_record_and_local_only_hold_where_the_chat_is_not_in_memory(make_api, model):
    cloud = {"LLM_PRIMARY_LOCAL": "false"}
    a, b, history = make_api(), make_api(cloud), []
    complete(a, history, "I live in Zanzibar", off_the_record=True, local_only=True)
    say(a, "Hush", session_id="s", off_the_record=True, local_only=True)
    calls = len(model.requests)
    resent = b.client.post("/v1/chat/completions", json={"messages": [*history, history[0]]})
    assert "local only" in resent.text.replace("-", " ")
    say(b, "More on Zanzibar", session_id="s")
    assert len(model.requests) == calls
    say(b, "Anyone may hear this")
    assert len(model.requests) == calls + 1
    assert in_tables(b.app, "Zanzibar") == set()


def started(server):
    return [int(pid) for pid in re.findall(r"Worker (\d+) is starting", server.log())]


def all_ended(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


def wait_for_workers(url, count):
    listeners = f"SELECT count(*) {CONNECTIONS} 'lyra events' AND datname = current_database()"
    wait_until(lambda: ask(url, listeners) == count, "every worker to be up", seconds=300)


def answered_by(server, worker, path, **body):
    """A POST on a connection that this worker has accepted."""
    with closing(connected_to(server, worker)) as link:
        link.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
        response = link.getresponse()
        assert response.status == 200
        return json.load(response)


def connected_to(server, worker):
    others = [psutil.Process(pid) for pid in started(server)[-2:] if pid != worker]
    link = http.client.HTTPConnection("127.0.0.1", server.port, timeout=300)
    for other in others:
        other.suspend()
    try:
        link.request("GET", "/ui/lib/nudges.js")  # needs no lock that a suspended one may hold
        link.getresponse().read()
    finally:
        for other in others:
            other.resume()
    return link


def test_workers_share_one_model_and_none_outlives_the_parent(postgres_url, serve, model_cache):
    env = {"LYRA_DATABASE_URL": postgres_url, "LYRA_EMBEDDED_MODEL": str(tiny_gguf(model_cache))}
    server = serve(env, ["--workers", 2])
    wait_for_workers(postgres_url, 2)
    server.settle()

    def models():
        return [
            p.pid for p in server.children() if p.cmdline()[-1:] and "child.py" in p.cmdline()[-1]
        ]

    one_model = models()
    assert len(one_model) == 1
    for worker in started(server):
        hello = {"messages": [{"role": "user", "content": "Hi"}], "model": "lyra-plain"}
        answer = answered_by(server, worker, "/v1/chat/completions", **hello, max_tokens=2)
        assert answer["usage"]["completion_tokens"] > 0

    psutil.Process(started(server)[0]).kill()
    wait_until(lambda: len(started(server)) == 3, "another worker")
    wait_for_workers(postgres_url, 2)
    assert server.settle()["parts"]["model"] == "ok"
    assert models() == one_model

    family = server.children()
    server.kill()
    wait_until(lambda: all_ended(family), "the workers and the model to end")


def test_workers_share_what_is_off_the_record_and_drain(postgres_url, serve, model, meanwhile):
    server = serve(model.env | {"LYRA_DATABASE_URL": postgres_url}, ["--workers", 2])
    wait_for_workers(postgres_url, 2)
    say(server, "My dog is called Biscuit")
    server.settle()
    one, other = started(server)
    secret = "What is my dog called? We live in Zanzibar"
    first = answered_by(server, one, "/chat", message=secret, off_the_record=True)
    answered_by(server, other, "/chat", message="Got it?", session_id=first["session_id"])
    assert secret in model.last_prompt
    assert in_postgres_files(postgres_url, "Zanzibar") == set()

    model.script(slow := Gate("Goodbye."))
    turn = meanwhile(say, server, "Last words")
    assert slow.reached.wait(120)
    family = server.children()
    server.process.terminate()

    def refuses():
        try:
            httpx2.get(f"{server.url}/health", trust_env=False)
        except httpx2.TransportError as error:
            return isinstance(error, httpx2.ConnectError)

    wait_until(refuses, "the port to close")
    slow.release.set()
    assert turn.result(120)["reply"] == "Goodbye."
    assert server.process.wait(120) == 0
    wait_until(lambda: all_ended(family), "the workers to end")
    assert "Traceback" not in server.log()


def test_workers_are_refused_on_sqlite(home):
    done = run_lyra("--workers", 2, "--port", 0)
    assert done.returncode == 1
    assert "More than one worker needs PostgreSQL" in done.stderr
    assert not (home / "lyra.db").exists()
