"""After forgetting, no byte of the word is left, and the server has not been stopped."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import select

from lyra.language.claims import Claim, Link
from lyra.memory.facts import Scope, Source
from lyra.store import accounts, schema
from lyra.turn.recording import PastMessage
from tests.support import mem0
from tests.support.calls import forget, get, post, save, say, transcript
from tests.support.model_server import Gate, Status
from tests.support.remains import in_files, in_tables, remains
from tests.support.servers import run_lyra

WORD = "Zanzibar"
KEPT = "My dog is called Biscuit"


def spread(server, model):
    """Lets the word get wherever use can take it."""
    model.script("Noted.", "ZANZIBAR sounds warm!", "On an island off Tanzania.", "Yes, zanzibar.")
    say(server, KEPT, session_id="home")
    say(server, "I live in Zanzibar", session_id="home")
    server.settle()
    asked = say(server, "Where do I live?", session_id="other")
    assert WORD in model.last_prompt
    say(server, "Are you sure of that?", session_id="other")
    say(server, "I moved to Ghent", session_id="home")
    long = "Some filler about the weather. " * 400 + "Zanzibar's beaches. " + "More of it. " * 400
    save(server, long, "Quite.", "Pack the tent", id="zanzibar-trip", title="Trip to ZANZIBAR")
    post(server, "/api/facts", text="Loves the food of Zanzibar", pinned=True)
    mem0.keep(server, "Flies on Monday", user_id="ana", metadata={"to": "zanzibar"})
    say(server, "Tell me a joke", session_id="jokes")
    get(server, "/debug/summary", session_id="home")
    server.settle()
    return asked


def by_http(server):
    return forget(server, "zanzibar")["note"]


def by_chat(server):
    assert "Backups" in say(server, f"Forget what I said about {WORD}", session_id="home")["reply"]
    return say(server, "yes", session_id="home")["reply"]


@pytest.mark.parametrize("way", [by_http, by_chat])
def test_no_table_or_file_holds_the_word(api_on_each, model, way):
    api = api_on_each
    asked = spread(api, model)
    with api.app.store.write() as db:
        me, link = api.app.owner, Link("Ida", "lives_in", WORD, "place")
        claim = Claim("Ida lives there", "Ida lives there", links=(link,), keys=("zanzibar",))
        api.app.facts.add(db, me, Scope.of_chat(me), claim, Source("user", api.app.clock()))
    api.settle()
    assert in_tables(api.app, WORD) >= {
        *("messages", "sessions", "items", "turns", "receipts"),
        *("facts", "statements", "fact_keys", "relations"),
    }
    assert remains(api, WORD) > in_tables(api.app, WORD)

    assert "Backups" in way(api)

    assert remains(api, WORD) == set()
    api.settle()
    assert remains(api, WORD) == set()
    assert remains(api, "Tanzania") == set()  # her reply drew on it without naming it
    assert get(api, f"/api/turns/{asked['turn_id']}")["prompt"] is None
    assert transcript(api, "home")[:2] == [("user", KEPT), ("assistant", "Noted.")]
    assert KEPT in [hit["text"] for hit in post(api, "/api/recall", query="my dog")["results"]]
    say(api, "Where have I lived?", session_id="home")
    assert "Ghent" in model.last_prompt
    assert WORD.lower() not in model.last_prompt.lower()


def test_the_command_forgets_beside_a_running_server(serve, model, home):
    server = serve(model.env)
    spread(server, model)
    assert any(name.endswith("-wal") for name in in_files(home, WORD))

    declined = run_lyra("forget", WORD, input="n\n")
    assert declined.returncode == 1
    assert "I live in Zanzibar" in declined.stdout
    assert in_files(home, WORD)

    done = run_lyra("forget", WORD, input="y\n")
    assert done.returncode == 0, done.stderr
    assert "Backups" in done.stdout
    assert in_files(home, WORD) == set()
    hits = post(server, "/api/recall", query="Where do I live? Zanzibar?", top_k=100)["results"]
    assert hits
    assert not any(WORD.lower() in hit["text"].lower() for hit in hits)
    assert WORD.lower() not in server.log().lower()


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("kayaking", ["I went kayaking", "Two KAYAKS for sale", "We kayaked home"]),
        ("Zoë", ["Zoë rang twice", "ZOË again", "Zoe\u0308 with a combining mark"]),
        ("Мирослава", ["Мирослава звонила", "Я видел Мирославу"]),
        ("東京", ["来週は東京に行きます"]),
        ("Zanzibar", ["See https://visitzanzibar.example/x", "#zanzibarlife", "myZanzibar_2"]),
    ],
)
def test_other_forms_of_the_word_go_too(api, word, said):
    for text in [*said, KEPT]:
        say(api, text)
    api.settle()
    assert remains(api, word)
    forget(api, word)
    assert remains(api, word) == set()
    assert [session["title"] for session in get(api, "/api/sessions")["sessions"]] == [KEPT]


def test_vectors_go_and_those_made_with_it_are_made_again(api):
    def vectors():
        both = select(schema.items.c.text, schema.vectors.c.in_context).join(schema.vectors)
        with api.app.store.read() as db:
            return dict(db.execute(both.where(schema.items.c.kind == "message")).all())

    save(api, "Any plans?", "You wanted to see Zanzibar.", "Yes, in the spring")
    api.settle()
    before = vectors()
    with api.app.store.read() as db:
        its = select(schema.vectors.c.plain).join(schema.items)
        vector = db.scalar(its.where(schema.items.c.text.contains(WORD)))
    forget(api, WORD)
    api.settle()

    after = vectors()
    assert set(after) == {"Any plans?", "Yes, in the spring"}
    assert after["Yes, in the spring"] != before["Yes, in the spring"]
    assert not any(vector[:64] in file.read_bytes() for file in api.settings.home.glob("*.db*"))


def test_a_models_summary_goes_even_if_it_uses_other_words(make_api, model):
    api = make_api({"INTAKE_LLM": "PRIMARY"})
    save(api, "I dream of Zanzibar", "Nice.", KEPT, "Sweet.", id="s")
    model.default = "They dream of the spice island."
    assert "spice" in get(api, "/debug/summary", session_id="s")["L5"]
    assert "summaries" in in_tables(api.app, "spice")
    forget(api, WORD)
    assert remains(api, "spice") == set()


def test_failed_jobs_and_turns_keep_neither_a_session_id_nor_an_echo(make_api, model):
    api = make_api({"INTAKE_LLM": "PRIMARY"})
    model.default = Status(500, {"error": {"message": "cannot parse 'I dream of Zanzibar'"}})
    save(api, "Pack the tent", "Will do.", id="zanzibar")
    save(api, "I dream of Zanzibar", "Nice.", KEPT, id="s")
    for session_id in ("zanzibar", "s"):
        get(api, "/debug/summary", session_id=session_id)
    turn_id = say(api, "Hello", session_id="s")["turn_id"]
    with api.app.store.read() as db:
        assert any(db.scalars(select(schema.jobs.c.error)))
    forget(api, WORD)
    assert remains(api, WORD) == set()
    assert get(api, f"/api/turns/{turn_id}")["steps"][-1]["degraded"]


def test_a_reply_under_way_does_not_put_it_back(api, model):
    say(api, "I live in Zanzibar")
    api.settle()
    model.script(gate := Gate("In Zanzibar."))
    with ThreadPoolExecutor() as pool:
        speaking = pool.submit(say, api, "Where do I live?")
        assert gate.reached.wait(60)
        forget(api, WORD)
        gate.release.set()
        speaking.result()
    assert remains(api, WORD) == set()


def test_nor_does_a_nudge_that_waits_for_the_end_of_a_reply(api, model, clock):
    say(api, "remind me to ring Zanzibar in an hour")
    clock.advance(hours=2)
    api.settle()
    model.script(gate := Gate("Hello."))
    with ThreadPoolExecutor() as pool:
        speaking = pool.submit(say, api, "good afternoon")
        assert gate.reached.wait(60)
        forget(api, WORD)
        gate.release.set()
    assert WORD in speaking.result()["reply"] and WORD not in model.last_prompt
    assert remains(api, WORD) == set()


def test_a_reader_does_not_stop_the_removal_of_an_account(api, home, clock, monkeypatch):
    monkeypatch.setattr("lyra.store.engines.sqlite.CHECKPOINT_MS", 1)
    ana = accounts.add(api.app.store, "ana", clock())
    api.app.recorder.session(ana, [PastMessage("user", "I live in Zanzibar")])
    (voice := home / "voices" / str(ana.id) / "hers").mkdir(parents=True)
    with closing(sqlite3.connect(home / "lyra.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM messages").fetchall()
        api.app.remove_account(ana)
    assert not voice.exists()
    clock.advance(minutes=2)
    api.settle()
    assert remains(api, WORD) == set()


def test_a_reader_puts_the_wiping_off_and_the_answer_says_so(serve, model, home):
    server = serve(model.env)
    say(server, "I live in Zanzibar")
    server.settle()
    (path,) = home.glob("*.db")
    with closing(sqlite3.connect(path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM messages").fetchall()
        assert "busy" in forget(server, WORD)["note"]
    assert in_files(home, WORD)
    server.kill()

    with closing(sqlite3.connect(path)) as db, db:  # a minute passes
        db.execute("UPDATE jobs SET run_at = '2000-01-01 00:00:00.000000'")
    serve(model.env).settle()
    assert in_files(home, WORD) == set()


def test_deleting_a_session_takes_all_that_was_made_from_it(api_on_each, model):
    api = api_on_each
    say(api, KEPT, session_id="kept")
    say(api, "I live in Zanzibar", session_id="gone")
    api.settle()
    model.script("In Zanzibar.")
    say(api, "Where do I live?", session_id="kept")
    api.settle()

    assert api.client.delete("/api/sessions/gone").status_code == 200

    assert remains(api, WORD) == set()
    assert [text for role, text in transcript(api, "kept") if role == "user"] == [
        KEPT,
        "Where do I live?",
    ]
    assert api.client.delete("/api/sessions/gone").status_code == 404


def test_deleting_a_fact_takes_its_history_and_the_prompts_that_showed_it(api_on_each, model):
    api = api_on_each
    fact = post(api, "/api/facts", text="I live in Zanzibar", pinned=True)
    say(api, "Tell me a joke")
    assert WORD in model.last_prompt
    api.client.patch(f"/api/facts/{fact['id']}", json={"text": "I live in Quelimane"})
    say(api, "Another joke")
    api.settle()

    assert api.client.delete(f"/api/facts/{fact['id']}").status_code == 200

    assert remains(api, WORD) | remains(api, "Quelimane") == set()


def test_the_last_rows_of_a_table_leave_no_samples(api_on_each):
    api = api_on_each
    for name in ("first", "second", "third"):
        save(api, f"The {name} time in Zanzibar", id=name)
    api.client.delete("/api/sessions/first")  # PostgreSQL now samples the rest
    forget(api, WORD)
    assert remains(api, WORD) == set()
