import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, text

from lyra.errors import StoreError
from lyra.store import Store, accounts, migrations, schema
from lyra.store.database import FILE_NAME
from tests.support.programs import free_port


def with_one_more(tmp_path, *statements):
    folder = shutil.copytree(migrations.FOLDER, tmp_path / "migrations")
    body = "".join(f"    {statement}\n" for statement in statements)
    (folder / "versions" / "9000_next.py").write_text(
        "import sqlalchemy as sa\nfrom alembic import op\nrevision = '9000'\n"
        f"down_revision = '{migrations.revisions()[-1]}'\ndef upgrade():\n{body}"
    )
    return folder


def snapshot(home):
    return {f.name: f.read_bytes() for f in home.iterdir() if f.suffix != ".lock"}


@pytest.mark.filterwarnings("ignore:Did not recognize type .*vector")
def test_migrations_build_the_schema_that_the_code_uses(store):
    def ours(name, kind, _parents):
        derived = ("items_text", "lexemes", "lyra_version")
        return name != "point" and not (name or "").startswith(derived)

    with store.read() as db:
        context = MigrationContext.configure(db, opts={"include_name": ours})
        assert compare_metadata(context, schema.metadata) == []


def test_every_row_belongs_to_an_account():
    tables = schema.metadata.tables
    assert [name for name, t in tables.items() if "account_id" not in t.c] == ["accounts"]


def test_an_upgrade_follows_a_backup(store, me, home, tmp_path):
    folder = with_one_more(tmp_path, "op.execute('DELETE FROM accounts')")
    migrations.migrate(store.engine, home / "backups", folder)
    assert accounts.everyone(store) == []
    [backup] = (home / "backups").iterdir()
    if backup.suffix == ".zip":
        assert ",me," in zipfile.ZipFile(backup).read("accounts.csv").decode()
    else:
        with closing(sqlite3.connect(backup)) as copy:
            assert copy.execute("SELECT name FROM accounts").fetchall() == [("me",)]


def test_a_failed_upgrade_changes_nothing(store, me, home, tmp_path):
    steps = ("op.execute('CREATE TABLE half (x int)')", "op.execute('DELETE FROM accounts')", "1/0")
    with pytest.raises(StoreError, match="nothing was changed"):
        migrations.migrate(store.engine, home / "backups", with_one_more(tmp_path, *steps))
    assert accounts.everyone(store) == [me]
    with store.read() as db:
        assert not inspect(db).has_table("half")
        assert db.scalar(text("SELECT * FROM lyra_version")) == migrations.revisions()[-1]


def test_rebuilding_a_table_keeps_the_rows_that_point_at_it(home, clock, tmp_path):
    with closing(Store.open(home)) as store:
        me = accounts.ensure(store, "me", clock())
        row = {"account_id": me.id, "id": "s", "local_only": False}
        with store.write() as db:
            db.execute(
                schema.sessions.insert(), row | {"created_at": clock(), "updated_at": clock()}
            )
        rebuild = (
            "with op.batch_alter_table('accounts', recreate='always') as table:",
            "    table.add_column(sa.Column('extra', sa.Text))",
        )
        migrations.migrate(store.engine, home / "backups", with_one_more(tmp_path, *rebuild))
        with store.read() as db:
            assert db.scalar(text("SELECT count(*) FROM sessions")) == 1
            assert db.scalar(text("PRAGMA foreign_keys")) == 1


def test_processes_that_start_together_migrate_once(home, database_url):
    code = (
        "import sys, pathlib; from lyra.store import Store; "
        "Store.open(pathlib.Path(sys.argv[1]), sys.argv[2] or None).close()"
    )
    command = [sys.executable, "-c", code, home, database_url or ""]
    starters = [subprocess.Popen(command) for _ in range(3)]
    assert [starter.wait() for starter in starters] == [0, 0, 0]
    assert not (home / "backups").exists()


def test_a_newer_database_is_refused_untouched(store, home, database_url):
    with store.write() as db:
        db.execute(text("UPDATE lyra_version SET version_num = '9999'"))
    store.close()
    before = snapshot(home)
    with pytest.raises(StoreError, match=r"newer Lyra.*Upgrade Lyra"):
        Store.open(home, database_url)
    assert snapshot(home) == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:-8192] + b"\xa5" * 8192,
    ],
    ids=["overwritten", "truncated", "bad pages"],
)
def test_a_corrupt_database_is_refused_untouched(home, damage):
    Store.open(home).close()
    file = home / FILE_NAME
    file.write_bytes(damage(file.read_bytes()))
    before = snapshot(home)
    with pytest.raises(StoreError, match=r"damaged.*backup"):
        Store.open(home)
    assert snapshot(home) == before


def test_another_programs_file_is_refused_untouched(home):
    with closing(sqlite3.connect(home / FILE_NAME)) as other:
        other.execute("CREATE TABLE recipes (name)")
    before = snapshot(home)
    with pytest.raises(StoreError, match="another program"):
        Store.open(home)
    assert snapshot(home) == before


def test_sqlite_runs_in_wal_mode(home):
    with closing(Store.open(home)) as store, store.read() as db:
        assert db.scalar(text("PRAGMA journal_mode")) == "wal"


def test_postgres_leaves_other_tables_alone(home, postgres_url):
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True) as other:
        other.execute("CREATE TABLE messages (note text); INSERT INTO messages VALUES ('theirs')")
        Store.open(home, postgres_url).close()
        public = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        assert other.execute(public).fetchall() == [("messages",)]
        assert other.execute("SELECT * FROM messages").fetchall() == [("theirs",)]


def test_an_unreachable_postgres_is_named_without_its_password(home):
    with pytest.raises(StoreError, match=r"PostgreSQL at 127\.0\.0\.1") as refused:
        Store.open(home, f"postgresql://lyra:hunter2@127.0.0.1:{free_port()}/lyra")
    assert "hunter2" not in str(refused.value)


def test_sqlite_looks_up_a_list_of_ids_rather_than_scan_the_account(home):
    Store.open(home, None).close()
    with closing(sqlite3.connect(home / "lyra.db")) as db:
        query = "SELECT * FROM messages WHERE account_id = 1 AND id IN (?, ?, ?, ?, ?, ?, ?, ?)"
        [(*_, plan)] = db.execute(f"EXPLAIN QUERY PLAN {query}", "abcdefgh")
    assert "(id=?)" in plan
