"""What lies outside the database still belongs to the right person after a restore or import."""

import asyncio
from contextlib import ExitStack, closing
from datetime import timedelta

import pytest

from lyra.agenda.calendars import keys
from lyra.app import App
from lyra.custody import backups
from lyra.custody.export import importing, writing
from lyra.library.chats.stream import Records
from lyra.memory.mirror import former, picture
from lyra.settings import load_settings
from lyra.store import accounts, preferences
from tests.support.environment import environment


@pytest.fixture
def stopped(clock, tmp_path):
    def open_(name, url=None, **more):
        env = environment({"LYRA_HOME": tmp_path / name, "LYRA_DATABASE_URL": url, **more})
        app = App(load_settings(env), clock=clock)
        stack.enter_context(closing(app.store))
        return app

    with ExitStack() as stack:
        yield open_


def move(source, people, target, file, **options):
    writing.export(source.store, people, file, source.clock(), "UTC")
    with file.open("rb") as stream:
        home = target.settings.home
        importing.bring_in(target.store, home, file, Records(stream), source.clock(), **options)


def test_ids_links_and_marks_stay_with_their_holders(stopped, database_url, clock, tmp_path):
    old, new = stopped("old"), stopped("new", database_url)
    gone, ana = (accounts.add(old.store, name, clock()) for name in ("gone", "ana"))
    old.remove_account(gone)
    backup = backups.back_up(new.store, tmp_path / "alone")
    with new.store.write() as db:
        preferences.put(db, new.owner, former.STATE, {"stamp": ""})

    move(old, [old.owner, ana], new, tmp_path / "all.json")
    assert accounts.named(new.store, "ana").id == ana.id  # which names her voices' folder
    bo = accounts.add(new.store, "bo", clock())
    assert bo.id > ana.id
    with new.store.read() as db:
        assert former.marks(db, accounts.owner(db)) == {picture.mark(new.owner)}

    move(old, [ana], new, tmp_path / "ana.json", name="twin")
    for account in accounts.everyone(new.store):
        with new.store.read() as db:
            secret = keys.link_path(db, account).removeprefix("/feed/").removesuffix(".ics")
        assert keys.holder_of(new.store, secret) == account

    with new.store.write() as db:
        preferences.put(db, accounts.owner(db), former.STATE, {"stamp": ""})
    (new.settings.home / "voices" / str(bo.id)).mkdir(parents=True)
    new.store.close()
    backups.restore(new.settings, backup, clock(), replace=True)
    assert accounts.add(new.store, "newcomer", clock()).id > bo.id
    with new.store.read() as db:
        assert former.marks(db, accounts.owner(db)) == {picture.mark(old.owner)}


def test_running_a_nights_backup_again_pushes_out_no_older_one(stopped, clock, tmp_path):
    folder = tmp_path / "nights"
    app = stopped("home", LYRA_BACKUP_DIR=folder, LYRA_BACKUP_KEEP=2)
    for wait in (timedelta(days=1), timedelta(minutes=1)):
        asyncio.run(app.nightly.run(None))
        clock.advance(seconds=wait.total_seconds())
    made = set(folder.iterdir())
    asyncio.run(app.nightly.run(None))
    assert set(folder.iterdir()) == made and len(made) == 2
