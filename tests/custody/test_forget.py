"""What is chosen to go, and what is left alone."""

import pytest
from sqlalchemy import Column, MetaData, Table, Text, delete, insert, inspect, select

from lyra.custody import Forgetting
from lyra.custody.matching import Words
from lyra.store import accounts, schema
from lyra.store.forgettable import Found
from lyra.turn.recording import PastMessage
from tests.support.access import bearer, token
from tests.support.calls import forget, get, post, save, say, transcript
from tests.support.remains import in_tables, rows
from tests.support.servers import run_lyra


def test_forgetting_answers_for_every_table(api):
    """A package with a new table gives `Forgetting` a `Forgettable` that names it."""
    covered = {table.name for table in api.app.forgetting.tables}
    assert covered == set(schema.metadata.tables)
    with api.app.store.read() as db:
        made = set(inspect(db).get_table_names()) - {"lyra_version"}
    assert {name for name in made if not name.startswith("items_text")} == covered


def test_a_preview_changes_nothing_and_lists_what_then_goes(api_on_each):
    api = api_on_each
    say(api, "I live in Porto", session_id="s")
    say(api, "My dog is called Biscuit", session_id="s")
    api.settle()
    before = rows(api.app)

    preview = post(api, "/api/forget", text="porto")

    assert rows(api.app) == before
    assert not preview["forgotten"]
    assert {"message", "fact", "title"} == set(preview["counts"])
    assert "Backups" in preview["note"]
    assert forget(api, "porto") == preview | {"forgotten": True}
    assert forget(api, "porto")["items"] == []
    assert get(api, "/api/sessions/s")["title"] == "My dog is called Biscuit"


def test_a_fact_goes_back_to_what_it_was(api, clock):
    say(api, "I live in Porto")
    clock.advance(days=1)
    say(api, "I moved to Ghent")
    (fact,) = get(api, "/api/facts")["facts"]
    forget(api, "Ghent")
    (left,) = get(api, "/api/facts")["facts"]
    assert (left["id"], left["quote"], left["true_until"]) == (fact["id"], "I live in Porto", None)


@pytest.mark.parametrize("kind", ["message", "fact", "session"])
def test_forgetting_by_id(api, kind):
    save(api, "I live in Porto", "Porto is lovely.", id="gone")
    save(api, "Pack the tent", id="kept")
    api.settle()
    ids = {
        "message": get(api, "/api/sessions/gone")["messages"][0]["id"],
        "fact": get(api, "/api/facts")["facts"][0]["id"],
        "session": "gone",
    }
    forget(api, ids=[ids[kind], "unknown"])
    assert in_tables(api.app, "Porto") == set()
    assert transcript(api, "kept") == [("user", "Pack the tent")]


def test_another_account_is_left_alone(api):
    app = api.app
    api.client.headers.update(bearer(token(api)))
    ana = accounts.ensure(app.store, "ana", app.clock())
    app.recorder.session(ana, [PastMessage("user", "I live in Porto")], session_id="hers")
    save(api, "I live in Porto")
    api.settle()
    hers = app.forgetting.preview(ana, "Porto")
    assert {thing.kind for thing in hers} >= {"message", "fact"}

    forget(api, "Porto", ids=[thing.id for thing in hers])

    assert app.forgetting.preview(ana, "Porto") == hers
    assert app.recorder.session(ana, [PastMessage("user", "I live in Porto")]).dropped == 0


class Cards:
    table = Table("cards", MetaData(), *(Column(c, Text) for c in ("id", "text", "message_id")))
    tables = (table,)
    broken = False

    def find(self, db, account, target):
        return [
            Found("card", id_, text)
            for id_, text, source in db.execute(select(self.table))
            if target.holds(text) or id_ in target.ids or source in target.message_ids
        ]

    def remove(self, db, account, found):
        db.execute(delete(self.table).where(self.table.c.id.in_([card.id for card in found])))
        if self.broken:
            raise RuntimeError("halfway")


def test_a_package_plugs_in_and_all_goes_or_nothing(api):
    app, cards = api.app, Cards()
    forgetting = Forgetting(app.store, app.jobs, app.facts, app.reader, app.clock, [cards])
    save(api, "I live in Porto", id="s")
    api.settle()
    source = get(api, "/api/sessions/s")["messages"][0]["id"]
    with app.store.write() as db:
        cards.table.create(db)
        made = [("a", "Porto", None), ("b", "Home", source), ("c", "Id", None), ("d", "Kept", None)]
        db.execute(insert(cards.table).values(made))
    before = rows(app)

    cards.broken = True
    with pytest.raises(RuntimeError):
        forgetting.forget(app.owner, "Porto")
    assert rows(app) == before

    cards.broken = False
    report = forgetting.forget(app.owner, "Porto", ["c"])
    assert [thing.id for thing in report.found if thing.kind == "card"] == ["a", "b", "c"]
    with app.store.read() as db:
        assert db.scalars(select(cards.table.c.id)).all() == ["d"]


@pytest.mark.parametrize(
    ("words", "text", "matches"),
    [
        ("Ida", "IDA's birthday", True),
        ("Ida", "On Friday in Florida", False),
        ("Ida", "https://florida.example", False),
        ("Porto", "A week in Portofino", False),
        ("Porto", "Write to me@visitporto.example", True),
        ("Don", "I don't know", False),
        ("Will", "Will rang", True),
        ("my trip to Oslo", "Oslo was the best of my trips", True),
        ("my trip to Oslo", "Oslo is cold", False),
        ("universe", "at university", False),
        ("child", "my children", True),
        ("cafe", "at the Café", True),
        ("4711", "My PIN is 4711.", True),
        ("4711", "Order 147110", False),
        ("hunter2", "password=hunter2;", True),
        ("Oslo", r"first line\nOslo", True),
        ("50% OR x*", "50 things", False),
    ],
)
def test_matching(words, text, matches):
    assert Words(words)(text) is matches


def test_bad_input_is_named_and_loses_nothing(api):
    save(api, "I live in Porto")
    api.settle()
    before = rows(api.app)
    for body, cause in [
        ({}, "what to forget"),
        ({"ids": []}, "what to forget"),
        ({"text": ""}, "one word"),
        ({"text": " % * _ "}, "one word"),
        ({"text": "x" * 1001}, "1000"),
        ({"text": ["Porto"]}, "string"),
        ({"ids": "abc"}, "list"),
        ({"ids": ["a"] * 10_001}, "10000"),
        ({"text": "Porto", "confirm": "false"}, "boolean"),
    ]:
        response = api.client.post("/api/forget", json={"confirm": True} | body)
        assert response.status_code in (400, 422), body
        assert cause in response.text
    assert forget(api, "'; DROP TABLE messages; --")["items"] == []
    assert rows(api.app) == before


def test_the_command_needs_words_and_a_yes():
    bare = run_lyra("forget")
    assert bare.returncode != 0
    assert "what to forget" in bare.stderr
    assert "Traceback" not in bare.stderr
    run_lyra("ask", "I live in Porto")
    assert "--yes" in run_lyra("forget", "Porto").stderr
    assert "Forgotten: 1 message" in run_lyra("forget", "Porto", "--yes").stdout
