"""Running, repeating, resuming and removing imports."""

import json
import os
import subprocess
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from lyra.cli.imports import meter
from lyra.store import schema
from tests.support.calls import forget, get, post
from tests.support.environment import environment
from tests.support.imports import MAY_2023, chat, remove, send, upload
from tests.support.programs import wait_until
from tests.support.remains import in_tables, remains
from tests.support.servers import LYRA, run_lyra

TRIP = ("Remind me to buy a tent tomorrow at 9", "I will.", "I live in Porto", "Lovely.")
MANY = 3000


@pytest.fixture
def on_each(make_api, database_url):
    return make_api({"LYRA_DATABASE_URL": database_url})


def column(api, which):
    with api.app.store.read() as db:
        return db.scalars(select(which)).all()


def many():
    """Only a reply is in each, so that no facts are sought."""
    chats = [chat(f"c{n}", "", f"Answer {n}") for n in range(MANY)]
    return json.dumps(chats)


def test_chats_keep_their_dates_and_titles_and_set_no_reminders(on_each):
    private = chat("b", "Between us") | {"is_do_not_remember": True}
    record = upload(on_each, [chat("a", *TRIP, title="Camping"), private])
    assert (record["state"], record["done_bytes"]) == ("done", record["total_bytes"])
    assert record["counts"]["imported"] == {"chats": 1, "messages": 4}
    assert sum(record["counts"]["skipped"]["chats"].values()) == len(record["log"]) == 1
    assert column(on_each, schema.sessions.c.title) == ["Camping"]
    times = sorted(column(on_each, schema.messages.c.at))
    assert times == [MAY_2023 + timedelta(minutes=n) for n in range(4)]
    assert get(on_each, "/api/reminders")["reminders"] == []
    assert column(on_each, schema.receipts.c.id) == []


def test_a_newer_export_adds_only_what_is_new(on_each):
    upload(on_each, [chat("a", *TRIP)])
    again = upload(on_each, [chat("a", *TRIP)])
    assert (again["state"], again["counts"]["imported"]) == ("done", {})
    newer = upload(on_each, [chat("a", *TRIP, "Thanks", "Lovely."), chat("b", "Hello")])["counts"]
    assert newer["imported"] == {"chats": 1, "messages": 3}
    assert newer["already_there"] == {"chats": 1, "messages": 4}
    assert len(column(on_each, schema.messages.c.id)) == 7


def test_a_changed_document_replaces_its_old_slices(on_each):
    kept = "# Hull\n\n" + "Sand the planks well. " * 150
    upload(on_each, f"{kept}\n\n# Sails\n\n" + "They are of canvas. " * 150, "boat.md")
    before = set(column(on_each, schema.passages.c.id))
    record = upload(on_each, f"{kept}\n\n# Sails\n\n" + "They are of dacron. " * 150, "boat.md")
    assert record["counts"]["imported"] == {"documents": 1, "slices": 1}
    assert len(before & set(column(on_each, schema.passages.c.id))) == 1
    assert not in_tables(on_each.app, "canvas")
    assert post(on_each, "/api/recall", query="dacron")["results"][0]["kind"] == "document"


def test_an_upload_does_not_replace_another_document_of_its_name(api):
    terms = "# Terms\n\nAs printed."
    lease = f"# Rent\n\nIt is due monthly.\n\n{terms}"
    policy = f"# Cover\n\nFire.\n\n# Excess\n\nIt is 200.\n\n{terms}"
    for text in (lease, policy, lease, policy.replace("200", "300")):
        upload(api, text, "scan.md")
    kept = ["Rent\n\nIt is due monthly.", "Cover\n\nFire.", "Excess\n\nIt is 300."]
    kept += ["Terms\n\nAs printed."] * 2
    assert sorted(column(api, schema.passages.c.text)) == sorted(kept)
    assert len(column(api, schema.sources.c.id)) == 2


def test_an_uploaded_document_with_an_id_is_replaced_however_much_it_changed(api):
    for text in ("Sand the planks.", "Paint the mast."):
        upload(api, [{"uuid": "p", "name": "Boat", "docs": [{"uuid": "d", "content": text}]}])
    assert column(api, schema.passages.c.text) == ["Paint the mast."]


def test_a_removed_import_leaves_nothing_and_can_come_again(on_each):
    things = [([chat("a", *TRIP)], "export.json"), ("Porto has six bridges.", "city.txt")]
    records = [upload(on_each, *thing) for thing in things]
    assert get(on_each, "/api/facts")["facts"]
    for record in records:
        remove(on_each, record)
    assert not in_tables(on_each.app, "porto")
    assert get(on_each, "/api/imports")["imports"] == []
    assert [upload(on_each, *thing)["counts"] for thing in things] == [r["counts"] for r in records]


def test_what_is_forgotten_leaves_no_byte_and_does_not_come_back(on_each):
    talk = chat("a", "I live in Zanzibar", "Warm!", "Pack the tent", "Done.", title="Zanzibar trip")
    things = [([talk], "export.json"), ("Zanzibar exports cloves.", "spice.txt")]
    for thing in things:
        upload(on_each, *thing)
    upload(on_each, "Ferries leave at noon.", "zanzibar.txt", category="Zanzibar")
    forget(on_each, "zanzibar")
    assert not remains(on_each, "zanzibar")
    for thing in things:
        again = upload(on_each, *thing)
        assert not again["counts"]["imported"]
        assert "forgotten earlier" in " ".join(again["summary"])
    assert not remains(on_each, "zanzibar")
    assert in_tables(on_each.app, "tent")


def test_the_command_takes_categories_from_folders_and_lists_logs_and_removes(api, tmp_path):
    logs = tmp_path / "chatlogs"
    (logs / "poker" / "2023").mkdir(parents=True)
    (logs / "poker" / "2023" / "a.json").write_text(json.dumps([chat("a", *TRIP)]))
    (logs / "loose.txt").write_text("A loose page.")
    (logs / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    done = run_lyra("import", logs)
    assert done.returncode == 0, done.stderr
    assert "\x1b" not in done.stdout + done.stderr
    assert set(column(api, schema.sources.c.category)) == {"poker", None}
    short, _, state, _ = run_lyra("import", "--list").stdout.split(maxsplit=3)
    assert state == "done"
    assert "broken.pdf" in run_lyra("import", "--log", short).stdout
    assert run_lyra("import", "--remove", short).returncode == 0
    assert column(api, schema.items.c.id) == []


def test_an_import_that_finds_nothing_is_an_error(api, tmp_path):
    (tmp_path / "empty").mkdir()
    done = run_lyra("import", tmp_path / "empty")
    assert (done.returncode != 0, "Nothing was found" in done.stderr) == (True, True)
    assert upload(api, "  \n", "blank.txt")["state"] == "failed"


def test_with_a_cloud_in_use_it_asks(make_api, model, tmp_path):
    cloud = {"LLM_PRIMARY_LOCAL": "false"}
    api = make_api(cloud)
    assert send(api, "A page.", "page.txt").status_code == 409
    for name, answer in (("nobody", ""), ("yes", "y\n")):
        (tmp_path / f"{name}.txt").write_text(f"A page by {name}.")
        asked = run_lyra("import", tmp_path / f"{name}.txt", env=model.env | cloud, input=answer)
        assert "shown to a cloud (PRIMARY)" in asked.stdout
    with api.app.store.read() as db:
        kept = dict(db.execute(select(schema.items.c.text, schema.items.c.local_only)).all())
    assert kept == {"A page by nobody.": True, "A page by yes.": False}


def test_progress_is_plain_lines_without_a_terminal(api, capsys, monkeypatch):
    monkeypatch.setattr(meter, "EVERY", 0)
    record = api.app.library.new("export", "UTC", None, local_only=False)
    record.done_bytes, record.total_bytes = 25, 100
    with meter.progress() as report:
        report(record)
    assert capsys.readouterr().err.startswith("25% done, about ")


def test_an_upload_shows_progress_and_goes_on_after_a_restart(make_api, home):
    api = make_api()
    run, seen = api.app.library.importer.run, []

    def until_stopped(account, record, path, *, stop):
        return run(account, record, path, lambda now: (seen.append(now), stop.wait(60)), stop)

    api.app.library.importer.run = until_stopped
    route = f"/api/imports/{send(api, many()).json()['id']}"
    wait_until(lambda: seen, "the first batch")
    partway = get(api, route)
    assert (partway["state"], 0 < partway["done_bytes"] <= partway["total_bytes"]) == (
        "running",
        True,
    )
    assert 0 < partway["counts"]["imported"]["chats"] < MANY
    api.stop()

    api = make_api()
    wait_until(lambda: get(api, route)["state"] == "done", "the import")
    counts = get(api, route)["counts"]
    assert (counts["imported"], counts["already_there"]) == ({"chats": MANY, "messages": MANY}, {})
    wait_until(lambda: not any((home / "uploads").iterdir()), "the upload to go")


def test_the_command_resumes_after_a_kill(on_each, database_url, tmp_path):
    export, env = tmp_path / "export.json", {"LYRA_DATABASE_URL": database_url}
    export.write_text(many())
    command = [*LYRA, "import", str(export)]
    with subprocess.Popen(command, env=environment(env), stdout=subprocess.DEVNULL) as process:
        wait_until(lambda: column(on_each, func.count(schema.sources.c.id))[0], "the first batch")
        process.kill()
    assert column(on_each, schema.imports.c.state) == ["running"]
    assert "Resuming" in run_lyra("import", export, env=env).stdout
    [record] = get(on_each, "/api/imports")["imports"]
    assert record["counts"]["imported"] == {"chats": MANY, "messages": MANY}
    assert not record["counts"]["already_there"]
    assert len(column(on_each, schema.messages.c.id)) == MANY


def test_an_upload_that_a_crash_left_is_deleted_once_it_has_stopped_growing(make_api, home, clock):
    left = home / "uploads" / "left"
    left.parent.mkdir(parents=True)
    left.write_text("half of an export")
    os.utime(left, (clock().timestamp(),) * 2)
    api = make_api()
    api.settle()
    assert left.exists()
    clock.advance(minutes=11)
    api.settle()
    assert not left.exists()
