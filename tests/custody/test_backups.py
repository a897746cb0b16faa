"""Backups by hand and by night, going back to one, and who can read the data folder."""

import os
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import insert, text

from lyra.app import App
from lyra.custody import backups
from lyra.doctor.backups import nightly
from lyra.errors import Conflict, InvalidInput, LyraError, StoreError
from lyra.settings import load_settings
from lyra.store import Store, migrations, schema
from lyra.store.folder import make_private
from lyra.store.work import jobs
from tests.support import remains
from tests.support.calls import forget, get, post, save
from tests.support.environment import environment
from tests.support.filled import fill
from tests.support.servers import run_lyra


def mode(path):
    return path.stat().st_mode & 0o777


def rows(settings):
    app = App(settings)
    with closing(app.store):
        return remains.rows(app)


def test_a_backup_brings_back_every_row(make_api, database_url, clock, tmp_path):
    env = {"LYRA_DATABASE_URL": database_url}
    api = make_api(env)
    settings = api.settings
    fill(api, clock)
    before = remains.rows(api.app)
    made = run_lyra("backup", f"{tmp_path / 'saved'}/", env=env)
    assert made.returncode == 0, made.stderr
    [backup] = (tmp_path / "saved").iterdir()
    assert (mode(backup), str(backup)) == (0o600, made.stdout.splitlines()[-1])
    with pytest.raises(Conflict, match="exists already"):
        backups.back_up(api.app.store, backup)
    save(api, "Said after the backup", id="after")
    # On PostgreSQL, from a home that knows nothing of the running Lyra.
    elsewhere = env | {"LYRA_HOME": tmp_path / "elsewhere"} if database_url else env
    assert "Stop it first" in run_lyra("restore", backup, "--replace", env=elsewhere).stderr
    api.stop()

    later, whole, broken = rows(settings), backup.read_bytes(), tmp_path / "broken"
    with pytest.raises(Conflict, match="--replace"):
        backups.restore(settings, backup, clock(), replace=False)
    for data, cause in [
        (whole[: len(whole) // 2], "damaged"),
        (whole[:5000] + bytes(len(whole) // 2) + whole[5000 + len(whole) // 2 :], "damaged"),
        (b"", "no backup"),
        (b"SQLite format 3\0" if database_url else b"PK\3\4", "lyra export"),
    ]:
        broken.write_bytes(data)
        with pytest.raises(InvalidInput, match=cause):
            backups.restore(settings, broken, clock(), replace=True)
    assert rows(settings) == later

    done = run_lyra("restore", backup, "--replace", env=env)
    assert done.returncode == 0, done.stderr
    assert rows(settings) == before
    api = make_api(env)
    save(api, "I keep bees", id="new")
    api.settle()
    assert post(api, "/api/recall", query="bees")["results"][0]["text"] == "I keep bees"
    api.stop()
    [safety] = (settings.home / "backups").iterdir()
    backups.restore(settings, safety, clock(), replace=True)
    assert rows(settings) == later


def test_a_backup_amid_writes_holds_whole_transactions(database_url, clock, tmp_path):
    settings = load_settings(environment({"LYRA_DATABASE_URL": database_url}))
    app, stop, begun = App(settings), threading.Event(), threading.Event()

    def write():
        while not stop.is_set():
            with app.store.write() as db:
                name = os.urandom(8).hex()
                db.execute(insert(schema.marks).values(account_id=1, ref=name, mark="muted"))
                db.execute(insert(schema.preferences).values(account_id=1, name=name, value=1))
            begun.set()

    with closing(app.store), ThreadPoolExecutor() as pool:
        writing = pool.submit(write)
        try:
            assert begun.wait(60)
            backup = backups.back_up(app.store, tmp_path / "busy")
        finally:
            stop.set()
        writing.result()
    backups.restore(settings, backup, clock(), replace=True)
    found = rows(settings)
    assert len(found["marks"]) == len(found["preferences"]) > 0


def test_an_old_format_is_migrated_and_others_change_nothing(database_url, clock, tmp_path):
    settings = load_settings(environment({"LYRA_DATABASE_URL": database_url}))
    with backups.unopened(settings) as store:
        with store.engine.migration_lock(), store.engine.migrating() as db:
            migrations.upgrade_to(db, "0001")
            first = {"name": "me", "owner": True, "secret": b"old", "removals": 0}
            db.execute(insert(schema.accounts).values(**first, created_at=clock()))
        made = {"0001": backups.back_up(store, tmp_path / "old")}
        for claimed in (
            "0002",
            "9999",
        ):  # it lacks the tables of the one, and nobody knows the other
            with store.write() as db:
                db.execute(text("UPDATE lyra_version SET version_num = :v"), {"v": claimed})
            made[claimed] = backups.back_up(store, tmp_path / claimed)

    backups.restore(settings, made["0001"], clock(), replace=False)
    restored = rows(settings)
    assert "b'old'" in restored["accounts"][0]
    for claimed, cause in [("9999", "newer Lyra"), ("0002", "nothing was changed|lacks the table")]:
        with pytest.raises(LyraError, match=cause):
            backups.restore(settings, made[claimed], clock(), replace=True)
        assert rows(settings) == restored


def test_a_damaged_database_is_kept_and_replaced(api, clock, home, tmp_path):
    save(api, "Worth keeping", id="kept")
    api.stop()
    with backups.unopened(api.settings) as store:
        backup = backups.back_up(store, tmp_path / "good.db")
    before = rows(api.settings)
    with closing(sqlite3.connect(home / "lyra.db")) as other:
        other.execute("SELECT * FROM accounts").fetchall()
        assert "another program" in run_lyra("restore", backup, "--replace").stderr
    (home / "lyra.db").write_bytes(b"garbage" * 1000)
    with backups.unopened(api.settings) as store, pytest.raises(StoreError, match="damaged"):
        backups.back_up(store, tmp_path / "bad.db")
    with pytest.raises(Conflict, match="--replace"):
        backups.restore(api.settings, backup, clock(), replace=False)
    saved = backups.restore(api.settings, backup, clock(), replace=True)
    assert saved.read_bytes() == b"garbage" * 1000
    assert rows(api.settings) == before
    assert list(tmp_path.iterdir()) == [backup]


def test_nightly_backups_rotate_catch_up_and_report(make_api, database_url, clock, tmp_path):
    drive = tmp_path / "drive"
    folder = drive / "lyra"
    folder.mkdir(parents=True)
    others = {folder / "taxes.db", folder / "lyra-nightly-00000000-20200101T030000Z.db"}
    for path in others:
        path.touch()
    env = {"LYRA_DATABASE_URL": database_url, "LYRA_BACKUP_DIR": folder, "LYRA_BACKUP_KEEP": 2}
    api = make_api(env)

    def after(**time):
        clock.advance(**time)
        return api.settle()

    def days():
        return sorted(path.name.split("-")[3][4:8] for path in set(folder.iterdir()) - others)

    save(api, "I went to Zanzibar", "Lovely.", id="trip")
    assert after(hours=17)["backup"] == {"state": "waiting"}
    assert after(minutes=30)["backup"]["age_seconds"] == 0  # 03:00
    assert after(hours=5)["backup"]["age_seconds"] == 5 * 3600
    assert "5 hours old" in get(api, "/api/ui/settings/health")["backup"]["detail"]
    assert "Backups" in forget(api, "Zanzibar")["note"]
    after(days=1)
    assert days() == ["0311", "0312"]
    api.stop()
    clock.advance(days=5)
    assert api.app.nightly.standing().state == "overdue"
    api.app.store.close()
    api = make_api(env)
    assert api.settle()["backup"]["state"] == "ok"
    assert days() == ["0312", "0317"]
    assert all(path.exists() for path in others)
    assert remains.in_files(folder, "Zanzibar") == set()

    drive.rename(tmp_path / "unplugged")
    health = after(days=1)
    assert (health["status"], health["backup"]["state"]) == ("degraded", "failing")
    [finding] = nightly(api.app.store, api.settings)
    assert finding.state == "failed" and "Cannot write a backup" in finding.detail
    for _ in range(jobs.MAX_ATTEMPTS - 1):
        health = after(hours=1)
    assert health["jobs"]["failed"] == 1
    assert not drive.exists()
    (tmp_path / "unplugged").rename(drive)
    assert after(days=1)["status"] == "ok"
    assert days() == ["0317", "0319"]


def test_backups_go_under_the_home_unless_switched_off(home):
    def folder(value):
        return load_settings(environment({"LYRA_BACKUP_DIR": value})).backup_dir

    assert [*map(folder, (None, "None", "~/b"))] == [home / "backups", None, Path.home() / "b"]


def test_a_loose_data_folder_is_closed_unless_it_is_shared(tmp_path):
    own, outside = tmp_path / "data", tmp_path / "outside"
    (own / "backups").mkdir(parents=True)
    for path in (own / ".env", own / "backups" / "old.db", outside):
        path.touch()
    for path in tmp_path.rglob("*"):
        path.chmod(0o777)
    (own / "backups" / "link").symlink_to(outside)
    with closing(Store.open(own)):
        inside = [path for path in (own, *own.rglob("*")) if not path.is_symlink()]
        assert [path for path in inside if mode(path) & 0o077] == []
    assert mode(outside) == 0o777

    for shared in (tmp_path, Path.home()):
        shared.chmod(0o755)
        (shared / "lyra.db").touch()
        (shared / "lyra.db").chmod(0o644)
        assert "open to other users" in make_private(shared)
        assert (mode(shared), mode(shared / "lyra.db"), mode(outside)) == (0o755, 0o600, 0o777)
