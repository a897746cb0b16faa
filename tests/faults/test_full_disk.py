"""A disk that fills up under a running Lyra, and then has room again."""

import json
import os
import re
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from datetime import timedelta

import psutil
import pytest
from sqlalchemy import select

from lyra.custody.backups import back_up
from lyra.custody.forgetting import PURGE_JOB
from lyra.errors import StoreError
from lyra.store import Store, accounts, schema
from lyra.store.work.jobs import MAX_ATTEMPTS, Jobs
from lyra.store.work.worker import Worker
from tests.faults.state import as_left
from tests.support.calls import events, forget, get, post, say, transcript, user
from tests.support.environment import environment
from tests.support.imports import chat, send
from tests.support.model_server import Gate
from tests.support.programs import wait_until
from tests.support.remains import in_files
from tests.support.servers import LYRA

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs tmpfs or prlimit")
FULL = re.compile("disk is full|No space left|File too large")
SIZE = 256 * 2**20  # an upload needs 200 MB to be left over


class Quota:
    """No file can grow. To a program, a quota looks the same."""

    limit = None

    def __init__(self, home):
        self.home = home

    @contextmanager
    def full(self, pid=None):
        process = pid and psutil.Process(pid)
        if process:
            process.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))
        self.limit = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh"]
        try:
            yield
        finally:
            self.limit = None
            if process:
                process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)

    def run(self, *args):
        command = [*(self.limit or ()), *LYRA, *map(str, args)]
        return subprocess.run(
            command, env=environment(), capture_output=True, text=True, timeout=300
        )


class Small(Quota):
    """A real file system, which shrinks to what is in use."""

    @contextmanager
    def full(self, pid=None):
        if (
            self.home / "lyra.db-wal"
        ).exists():  # or Lyra would have room in the log that it has made already
            self.run_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        self.resize(psutil.disk_usage(self.home).used + 2**20)
        with (self.home / "ballast").open("wb", buffering=0) as file, suppress(OSError):
            while True:
                file.write(bytes(4096))
        try:
            yield
        finally:
            (self.home / "ballast").unlink()
            self.resize(SIZE)

    def resize(self, size):
        subprocess.run(["mount", "-o", f"remount,size={size}", self.home], check=True)

    def run_sql(self, statement):
        with closing(sqlite3.connect(self.home / "lyra.db", timeout=120)) as db:
            assert db.execute(statement).fetchone()[0] == 0


@pytest.fixture
def disk(request, home):
    """Where mounting is not allowed, it is always the quota."""
    mount = ["mount", "-t", "tmpfs", "-o", f"size={SIZE},mode=700", "lyra-test", home]
    if (
        getattr(request, "param", "") == "quota"
        or subprocess.run(mount, capture_output=True).returncode
    ):
        yield Quota(home)
        return
    yield Small(home)
    subprocess.run(["umount", "--lazy", home], check=True)


@pytest.mark.parametrize("disk", ["tmpfs", "quota"], indirect=True)
def test_the_server_says_so_loses_nothing_and_recovers(disk, serve, model, home):
    server = serve(model.env)
    say(server, "My dog is called Biscuit", session_id="s")
    server.settle()
    model.script(slow := Gate("Hel", "lo", after_first=True))
    asked = {"messages": [user("Are you there?")], "session_id": "s", "stream": True}
    soon = {"text": "Feed Biscuit", "due": "2020-01-01T10:00"}
    with server.client.stream("POST", "/v1/chat/completions", json=asked) as streaming:
        assert slow.reached.wait(120)
        server.settle()
        with disk.full(server.process.pid):
            slow.release.set()
            streaming.read()
            error = events(streaming)[-1]["error"]["message"]
            assert error.startswith("The reply was not saved.") and FULL.search(error)
            for response in (
                server.client.post("/chat", json={"message": "Zanzibar"}),
                server.client.post("/api/ui/chat", json={"message": "Zanzibar"}),
                server.client.post("/v1/chat/completions", json={"messages": [user("Zanzibar")]}),
                server.client.post("/v1/chat/completions", json=asked | {"session_id": "t"}),
                server.client.post("/api/reminders", json=soon),
                server.client.post("/api/forget", json={"text": "Biscuit", "confirm": True}),
                send(server, [chat("old", "Zanzibar")]),
            ):
                assert response.status_code in (503, 507), response.text
                assert FULL.search(response.text), response.text
            assert len(transcript(server, "s")) == 3
            health = get(server, "/health")
            assert (health["status"], health["parts"]["disk"]) == ("degraded", "full")
    assert say(server, "Are you there?", session_id="s")["reply"] == "I hear you."
    assert [role for role, _ in transcript(server, "s")] == ["user", "assistant"] * 2
    assert send(server, [chat("old", "Found")]).status_code == 202
    assert server.settle()["status"] == "ok"
    assert [record["state"] for record in get(server, "/api/imports")["imports"]] == ["done"]
    server.stop()
    assert "Traceback" not in server.log()
    assert not in_files(home, "Zanzibar")
    with as_left(home):
        pass


@pytest.mark.parametrize("state", ["disk_full", "read_only_sql_transaction"])
def test_postgres_says_the_same_and_recovers(postgres_url, make_api, model, state):
    """A trigger gives the server's own error, since few machines let a test mount a disk."""
    api = make_api({"LYRA_DATABASE_URL": postgres_url})

    def run(statement):
        with api.app.store.engine.writing() as db:
            db.exec_driver_sql(statement)

    model.script(slow := Gate("Hello"))
    asked = {"message": "Are you there?", "session_id": "s"}
    with ThreadPoolExecutor() as pool:
        speaking = pool.submit(api.client.post, "/chat", json=asked)
        assert slow.reached.wait(120)
        api.settle()
        run(
            f"CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE {state}; "
            "END'; CREATE TRIGGER refusing BEFORE INSERT ON messages EXECUTE FUNCTION refuse()"
        )
        slow.release.set()
    assert "The reply was not saved." in speaking.result().text
    for response in (speaking.result(), api.client.post("/chat", json={"message": "Zanzibar"})):
        assert response.status_code == 503 and "the disk is full" in response.text
    assert get(api, "/health")["parts"]["disk"] == "full"
    run("DROP FUNCTION refuse CASCADE")
    post(api, "/chat", **asked)
    assert transcript(api, "s") == [("user", "Are you there?"), ("assistant", model.default)]
    assert api.settle()["status"] == "ok"


def test_forgetting_says_when_there_is_no_room_to_wipe_the_files(postgres_url, make_api):
    api = make_api({"LYRA_DATABASE_URL": postgres_url})
    say(api, "I live in Zanzibar")
    api.settle()
    with api.app.store.write() as db:  # the rewrite begins by dropping the vector indexes
        db.exec_driver_sql(
            "CREATE INDEX vectors_hnsw_1 ON vectors (model); CREATE FUNCTION refuse() RETURNS "
            "event_trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'; "
            "CREATE EVENT TRIGGER refusing ON sql_drop EXECUTE FUNCTION refuse()"
        )
    assert "once you free some space" in forget(api, "Zanzibar")["note"]


def test_commands_say_so_and_leave_nothing_behind(disk, home, tmp_path):
    (export := tmp_path / "export.json").write_text(json.dumps([chat("old", "Kayaks")]))
    commands = [("import", export), ("backup", home / "copy.db"), ("export", home / "all.json")]
    with disk.full():
        first = disk.run("remind", "pay rent tomorrow")
    assert disk.run(*commands[0]).returncode == 0
    with disk.full():
        refused = [first, *(disk.run(*c) for c in [*commands, ("serve", "--port", 0)])]
    for done in refused:
        assert (done.returncode, done.stderr.count("\n")) == (1, 1), done
        assert FULL.search(done.stderr), done
    assert {path.name for path in home.iterdir() if not path.name.startswith("lyra.db")} == set()
    with as_left(home) as db:
        assert db.exec_driver_sql("SELECT count(*) FROM messages").scalar() == 1


@pytest.mark.parametrize("disk", ["tmpfs", "quota"], indirect=True)
def test_a_backup_names_the_disk_that_is_full(disk, home, tmp_path):
    with closing(Store.open(tmp_path / "data")) as store, disk.full(os.getpid()):
        with pytest.raises(StoreError) as refused:
            back_up(store, home / "copy.db")
        left = {path.name for path in home.iterdir()}
    assert FULL.search(str(refused.value)) and f"backup to {home}:" in str(refused.value)
    assert left <= {"ballast"}


@pytest.mark.anyio
async def test_a_job_is_not_given_up_while_there_is_no_room(home, clock):
    async def needs_much_room(job):
        with store.write() as db:
            db.exec_driver_sql(f"PRAGMA max_page_count={pages}")
            db.exec_driver_sql("CREATE TABLE large AS SELECT zeroblob(1000000)")

    with closing(Store.open(home)) as store:
        me, jobs, pages = accounts.ensure(store, "me", clock()), Jobs(store, clock), 1
        worker = Worker(jobs, {"large": needs_much_room})
        with store.write() as db:
            jobs.add(db, me.id, "large")
        for _ in range(2 * MAX_ATTEMPTS):
            assert await worker.run_one()
            assert FULL.search(jobs.troubles(me.id)[0].error)
            clock.advance(minutes=3)
        pages = 10**6
        assert await worker.run_one()
        assert jobs.counts() == {"pending": 0, "failed": 0}


@pytest.mark.parametrize("dreams", [True])  # switching them off is a write
def test_she_starts_on_a_full_disk_and_takes_up_her_work_later(disk, make_api, home, clock):
    with closing(Store.open(home)) as store:  # left open, so that there is a log to read by
        me = accounts.ensure(store, "me", clock())
        with store.write() as db:
            Jobs(store, clock).add(db, me.id, PURGE_JOB, at=clock() + timedelta(days=1))
        with disk.full(os.getpid()):
            api = make_api()
            health = get(api, "/health")
        assert health["parts"]["disk"] == "full"

        def purged():
            with store.read() as db:
                return not db.scalar(select(schema.jobs.c.id).filter_by(kind=PURGE_JOB))

        wait_until(purged, "the purge")
