"""`kill -9` at seeded moments. Each step must end as it does for a Lyra that is never killed."""

import json
import os
import random
from collections import Counter
from contextlib import closing, nullcontext

import pytest
from sqlalchemy import inspect, text

from lyra.store import Store, migrations
from lyra.store.database import engine_for
from tests.faults.lives import forking
from tests.faults.state import as_left, contents, differences
from tests.support.environment import environment
from tests.support.imports import chat, memory
from tests.support.model_server import Chunks, ModelServer
from tests.support.remains import in_files, in_postgres_files

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
ON_EACH = pytest.mark.parametrize(("kind", "kills"), [("sqlite", 40), ("postgres", 6)])
SPARE = 4  # steps, for kills that come later than planned
NAMES = [a + b + "x" for b in ("quor", "zeli", "vomu", "wybo") for a in "BDFGJKLMNPRT"]


@pytest.fixture(scope="module")
def live():
    with forking() as live:
        yield live


class Reading:
    """A model that finds in a message a fact which code does not."""

    def play(self, wire):
        said = wire.messages[-1]["content"].rpartition("User: ")[2]
        fact = said.partition(". ")[2].rstrip(".")
        Chunks(json.dumps({"actions": [{"do": "fact", "what": fact}] * bool(fact)})).play(wire)


class Trial:
    def __init__(self, live, new_url, tmp_path, env, kills):
        self.live, self.kills, self.random = live, kills, random.Random(kills)
        self.home, self.url = tmp_path / "killed", new_url()
        self.env = environment(env | {"LYRA_HOME": self.home, "LYRA_DATABASE_URL": self.url})
        spared = {"LYRA_HOME": tmp_path / "spared", "LYRA_DATABASE_URL": new_url()}
        self.spared = environment(env | spared)
        self.landed = []  # (work, where) of each kill

    def fuse(self, aim, moments):
        delay = self.random.choice([0, self.random.uniform(0, 0.003)])
        return {"aim": aim, "moment": self.random.randint(1, moments), "delay": delay}

    def run(self, script, aim, after_kill=lambda step, found, before, after: False):
        """`after_kill` says whether the step's action took place, although it gave no answer."""
        reports = self.live(env=self.spared, script=script, fuse={"aim": aim}, spared=True)
        moments, expected = zip(*(v for name, v in reports if name == "done"), strict=True)
        targets = sorted([number for number, count in enumerate(moments) if count] * 2)
        targets = targets[: self.kills]
        assert len(targets) == self.kills
        at, acted, deaths = 0, False, 0
        for target in [*targets, None]:
            fuse = {"aim": aim}
            if target is not None:
                # A fuse that outlasts its step burns on into the next, and so must be made up for.
                fuse = self.fuse(aim, moments[target] if target >= at else 2)
            order = {"first": at, "acted": acted, "deaths": deaths, "target": target}
            accepted = []
            for name, value in self.live(env=self.env, script=script, fuse=fuse, **order):
                if name == "done":
                    assert not differences(value[1], expected[at]), (script[at], self.landed)
                    at, acted, deaths, accepted = at + 1, False, 0, []
                elif name == "killed":
                    self.landed.append(tuple(value))
                elif name == "accepted":
                    accepted.append(value)
                elif name == "acted":
                    acted = True
                elif name == "ended":
                    assert bool(value) == (target is not None)
            with as_left(self.home, self.url) as db:
                found = contents(db)
                said = [*map(list, db.execute(text("SELECT session_id, content FROM messages")))]
            assert [said.count(message) for message in accepted] == [1] * len(accepted)
            if target is not None:
                deaths += 1
                before = expected[at - 1] if at else dict.fromkeys(found, ())
                old, new = Counter(before["messages"]), Counter(expected[at]["messages"])
                assert old & new <= Counter(found["messages"]) <= old | new
                acted |= after_kill(script[at], found, before, expected[at])
        assert (at, len(self.landed)) == (len(script), self.kills)
        return {kind for kind, rows in found.items() if rows}

    def hit(self):
        return {part for pair in self.landed for part in pair}


@pytest.fixture
def trial(request, live, kind, kills, tmp_path, model):
    def new_url():
        database = (
            request.getfixturevalue("postgres").database() if kind == "postgres" else nullcontext()
        )
        request.addfinalizer(lambda: database.__exit__(None, None, None))
        return database.__enter__()

    reader = ModelServer()
    reader.default = Reading()
    reads = {"LLM_READER_URL": reader.url, "LLM_READER_MODEL": "m", "NEOMEM_LLM": "READER"}
    yield Trial(live, new_url, tmp_path, model.env | reads | {"SPEAK_LLM": "PRIMARY"}, kills)
    reader.stop()


def in_rounds(kills, steps_for, aimed):
    """Rounds with a name each, of which `aimed` steps do the work that is aimed at."""
    rounds = -(-(kills // 2 + SPARE) // aimed)
    return [step for name in NAMES[:rounds] for step in steps_for(name)]


@ON_EACH
def test_turns(trial, kills):
    def talk(name):
        said = (
            f"My friend {name} lives in Ghent",
            f"Remind me to call {name} in 10 minutes",
            f"note that the gate code of {name} is 2291",
            f"log 20 to poker, for {name}",
            f"start a project called {name}",
            f"we decided on {name} glass",
            f"add buy hinges to {name}",
            "cash mode",
            "bought in for 300",
        )
        return [
            ["turn", message.replace("300", f"3{NAMES.index(name)}0"), name] for message in said
        ]

    made = trial.run(in_rounds(kills, talk, 9), "turn")
    assert made >= {"facts", "reminders", "nudges", "notes", "ledgers", "decisions", "tasks"}
    assert len(trial.hit()) > kills / 4


@ON_EACH
def test_jobs(trial, kills):
    def talk(name):
        return [
            ["turn", f"Remind me to call {name} in 10 minutes", "home"],
            ["turn", "How are you?", name],
            ["save", f"old {name}", f"My cousin {name} works as a baker", "How nice."],
            ["turn", f"I have a cat called {name}. Ferns calm me down near {name}.", "home"],
        ]

    aims = ["job index", "job remind", "job facts", "job facts by model"]
    assert trial.run(in_rounds(kills, talk, 4), aims) >= {"nudges", "vectors", "facts"}
    assert len(trial.hit() & {*aims}) >= (3 if kills > 10 else 1)


@ON_EACH
def test_imports(trial, kills, tmp_path):
    def files(name):
        chats = [chat(f"{name}{n}", f"My friend {name} owns {n} goats", "Nice.") for n in range(8)]
        made = {
            f"{name}-a.json": json.dumps(chats[:5]),
            f"{name}-b.json": json.dumps(chats[3:]),
            f"{name}-c.json": json.dumps([memory(f"Knits for {name}"), memory(f"Owes {name} tea")]),
            f"{name}.md": f"# {name}\n\nFeed {name} twice a day.\n\n# Walks\n\n{name} likes mud.",
        }
        for file, content in made.items():
            (tmp_path / file).write_text(content)
        ways = ("import_file", "import_upload", "import_upload", "import_file", "import_removal")
        return [
            [w, str(tmp_path / f)] for w, f in zip(ways, [*made, f"{name}-b.json"], strict=True)
        ]

    assert trial.run(in_rounds(kills, files, 5), "import") >= {"sources", "passages", "facts"}
    assert trial.hit() >= {"import_file", "import"}


@ON_EACH
def test_forgetting(trial, kills):
    def talk(name):
        past = [f"My friend {name} lives in Ghent", "Nice.", "I like tea", "Good."]
        if NAMES.index(name) % 3 == 2:
            return [
                ["save", f"s{NAMES.index(name)}", *past],
                ["forget_session", f"s{NAMES.index(name)}"],
            ]
        return [
            ["turn", f"My friend {name} lives in Ghent. Remind me to call {name} tomorrow", "home"],
            ["forget_word", name],
        ]

    outcomes = Counter()

    def all_or_nothing(step, found, before, after):
        assert differences(before, after)
        gone = not differences(found, after)
        assert gone or not differences(found, before)
        if gone:  # nobody asks again, so the purge is up to Lyra
            name = step[1] if step[0] == "forget_word" else NAMES[int(step[1][1:])]
            outcomes["unpurged"] += bool(traces_of(name))
            at = script.index(step)
            order = {"script": script[: at + 1], "first": at, "acted": True, "deaths": 1}
            trial.live(env=trial.env, fuse={"aim": "nothing"}, **order)
            assert not traces_of(name)
        outcomes[gone] += 1
        return gone

    def traces_of(name):
        return in_postgres_files(trial.url, name) if trial.url else in_files(trial.home, name)

    script = in_rounds(kills, talk, 1)
    trial.run(script, "forget", all_or_nothing)
    assert outcomes[False] and (outcomes["unpurged"] or kills < 10)


def _of_format(trial, revision):
    """An empty database if `revision` is None, or else one with a chat in it."""
    engine = engine_for(trial.home, trial.url)
    if trial.url:
        with engine.writing() as db:
            db.exec_driver_sql("DROP SCHEMA IF EXISTS lyra CASCADE")
    trial.home.mkdir(exist_ok=True)
    for path in trial.home.glob("lyra.db*"):
        path.unlink()
    with closing(Store(engine)), engine.migration_lock():
        if not revision:
            return
        with engine.migrating() as db:
            migrations.upgrade_to(db, revision)
            at = "'2026-01-02 03:04:05.000000'"
            for statement in (
                "INSERT INTO accounts (name, owner, secret, removals, created_at)"
                f" VALUES ('me', true, :bytes, 0, {at})",
                f"INSERT INTO sessions VALUES (1, 's', 'Old', false, {at}, {at})",
                "INSERT INTO messages VALUES ('m', 1, 's', NULL, 0, true, 'user', NULL, 'Kept',"
                f" :bytes, {at}, 'UTC', 'live', false, false)",
            ):
                db.execute(text(statement), {"bytes": b"0" * 32})


@ON_EACH
def test_migration(trial, kills):
    """Each database is killed over and over, and then must open."""
    known, in_a_row = migrations.revisions(), 10 if kills > 10 else 3
    for old in [known[0], None, known[3], known[7]][: kills // in_a_row]:
        _of_format(trial, old)
        reports = trial.live(env=trial.env, fuse={"aim": "migration"}, spared=True)
        moments = dict(reports)["done"][0]
        _of_format(trial, old)
        for left in reversed(range(in_a_row + 1)):
            fuse = trial.fuse("migration", moments) if left else {"aim": "migration"}
            reports = dict(trial.live(env=trial.env, fuse=fuse))
            assert bool(reports["ended"]) == bool(left)
            with as_left(trial.home, trial.url) as db:
                revision = migrations.revision_of(db, "it")
                assert revision in ((old, known[-1]) if left else (known[-1],))
                assert inspect(db).has_table("tokens") == (revision == known[-1])
                if old:
                    assert db.scalars(text("SELECT content FROM messages")).all() == ["Kept"]
            if left and revision != old:
                _of_format(trial, old)
