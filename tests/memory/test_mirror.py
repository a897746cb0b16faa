"""The graph in a real Neo4j. One test walks the whole of it, so that the server starts once."""

import sys
from contextlib import closing

import pytest

from lyra.errors import ConfigError
from lyra.memory.mirror import link
from lyra.settings import load_settings
from tests.docs import manual
from tests.support.environment import environment
from tests.support.neo4j_server import Line, running_neo4j
from tests.support.programs import wait_until
from tests.support.servers import run_lyra

ODD = "o'neil\"})//`$rows\\"
TIES = """
    MATCH (a:LyraEntity {lyra: $lyra, account: $account, scope: $scope})-[r:RELATES]->(b)
    RETURN a.name, r.name, b.name, r.true_until IS NULL
"""
IDA = ("You", "sister", "Ida", True)
OSLO = ("You", "lives_in", "Oslo", True)


@pytest.fixture
def neo4j(tmp_path):
    with running_neo4j(tmp_path) as server:
        yield server


def say(api, message, **fields):
    return api.client.post("/chat", json={"message": message, **fields}).raise_for_status().json()


def test_the_mirror_follows_sql(neo4j, make_api, clock, postgres_url, tmp_path):
    def ties(account="me", scope=None, lyra=None):
        return set(neo4j.rows(TIES, lyra=lyra or mark, account=account, scope=scope or account))

    def everything():
        return str(neo4j.rows("MATCH (n:LyraEntity {lyra: $lyra}) RETURN n{.*}", lyra=mark))

    def state():
        return api.client.get("/health").json()["parts"]["neo4j"]

    def caught_up():
        if api.settle()["status"] == "ok":
            return True
        clock.advance(seconds=30)

    # Someone else's data, and another Lyra on PostgreSQL, whose Neo4j is not local.
    neo4j.rows("CREATE (:Person {name: 'Ida', user_id: 'me'})-[:RELATES]->(:Place {name: 'Oslo'})")
    with closing(Line(neo4j.port)) as line:
        far = {"NEO4J_LOCAL": "false", "LYRA_DATABASE_URL": postgres_url}
        other = make_api(neo4j.env(line.port) | far | {"LYRA_HOME": tmp_path / "other"})
        say(other, "My sister is called Ida")
        say(other, "My therapist is called Quillon", local_only=True)
        later = say(other, "I live in Oslo")["session_id"]
        other.settle()
        [(its_mark,)] = neo4j.rows("MATCH (n:LyraEntity) RETURN DISTINCT n.lyra")
        assert ties(lyra=its_mark) == {IDA, OSLO}
        other.client.patch(f"/api/sessions/{later}", json={"local_only": True}).raise_for_status()
        other.settle()
        assert ties(lyra=its_mark) == {IDA}
        assert "Quillon" in other.client.get("/api/graph").text
        assert b"Oslo" in line.sent and b"Quillon" not in line.sent
        other.stop()

    with closing(Line(neo4j.port)) as line:
        api = make_api(neo4j.env(line.port))
        say(api, "My sister is called Ida")
        say(api, "I live in Oslo", local_only=True)
        odd = {"user_id": ODD, "messages": [{"role": "user", "content": "My dog is called Rex"}]}
        api.client.post("/memories", json=odd).raise_for_status()
        assert api.settle()["parts"]["neo4j"] == "ok"
        [(mark,)] = set(neo4j.rows("MATCH (n:LyraEntity) RETURN n.lyra")) - {(its_mark,)}
        assert ties() == {IDA, OSLO}
        assert ties(scope=ODD) == {("You", "dog", "Rex", True)}
        documented = neo4j.rows(manual.block("docs/deploying/neo4j.md", "MATCH").text)
        assert {b["name"] for a, _, b in documented if a["lyra"] == mark} == {"Ida", "Oslo"}

        # A change ends a relation, and undoing it brings that back.
        clock.advance(days=1)
        [receipt] = say(api, "I moved to Bergen")["receipts"]
        api.settle()
        assert ties() == {IDA, (*OSLO[:3], False), ("You", "lives_in", "Bergen", True)}
        api.client.post(f"/api/receipts/{receipt['id']}/undo").raise_for_status()
        api.settle()
        assert ties() == {IDA, OSLO} and "Bergen" not in everything()

        # An outage that outlasts the retries of any job, with something forgotten meanwhile.
        line.up = False
        api.client.post("/api/forget", json={"text": "Ida", "confirm": True}).raise_for_status()
        say(api, "My cat is called Miso")
        wait_until(lambda: state() == "unavailable", "health to show the outage")
        clock.advance(days=90)
        health = api.settle()
        assert health["status"] == "degraded" and health["jobs"]["failed"] == 0
        assert IDA in ties()
        line.up = True
        wait_until(caught_up, "the mirror to catch up")
        mine = {OSLO, ("You", "cat", "Miso", True)}
        assert ties() == mine and "Ida" not in everything()

        # Accounts stay apart, and a command that knows nothing of Neo4j removes one.
        own = run_lyra("user", "token", "me").stdout.split()[-1]
        api.client.headers["X-API-Key"] = run_lyra("user", "add", "sam").stdout.split()[-1]
        say(api, "I live in Oslo")
        api.client.headers["X-API-Key"] = own
        api.settle()
        assert ties("sam") == {OSLO} and ties() == mine
        across = "MATCH (a:LyraEntity)--(b:LyraEntity) WHERE a.account <> b.account RETURN a"
        assert not neo4j.rows(across)
        assert run_lyra("user", "remove", "sam", "--yes").returncode == 0
        api.settle()
        assert "sam" not in everything() and ties() == mine

        # An emptied Neo4j is filled again.
        neo4j.rows("MATCH (n:LyraEntity {lyra: $lyra}) DETACH DELETE n", lyra=mark)
        clock.advance(minutes=5)
        wait_until(lambda: ties() == mine, "the mirror to be filled again")
        api.stop()

    # A rebuild mends edits, and keeps what the user has tied to her nodes.
    neo4j.rows("MATCH (n:LyraEntity {name: 'Miso'}) SET n.name = 'Mo' CREATE (:Vet)-[:TREATS]->(n)")
    rebuilt = run_lyra("mirror", "--rebuild", env=neo4j.env())
    assert mark in rebuilt.stdout, rebuilt.stderr
    assert ties() == mine
    assert neo4j.rows("MATCH (:Vet)-[:TREATS]->(n) RETURN n.name") == [("Miso",)]
    assert ties(lyra=its_mark) == {IDA}
    assert neo4j.rows("MATCH (a:Person)-->(b:Place) RETURN a.name, b.name") == [("Ida", "Oslo")]

    # An import gives her another mark, and nothing stays under her old one.
    empty = {"LYRA_HOME": tmp_path / "empty"}
    api.app.store.close()
    assert run_lyra("export", tmp_path / "new.json", env=empty).returncode == 0
    assert run_lyra("import", tmp_path / "new.json", "--replace").returncode == 0
    assert run_lyra("mirror", env=neo4j.env()).returncode == 0
    assert everything() == "[]" and ties(lyra=its_mark) == {IDA}

    assert "Neo4j/5." in run_lyra("doctor", env=neo4j.env()).stdout
    refused = run_lyra("mirror", env=neo4j.env() | {"NEO4J_PASSWORD": "mistyped"})
    assert refused.returncode == 1 and "NEO4J_PASSWORD" in refused.stderr
    assert "mistyped" not in refused.stderr and "Traceback" not in refused.stderr


def read(uri):
    """Settings are only read: nothing connects to these addresses."""
    return load_settings(environment({"NEO4J_URI": uri})).neo4j


def test_the_address_says_whether_it_is_local():
    assert read("bolt://neomem-neo4j:7687").local
    assert not read("neo4j+s://graph.example.com").local
    for uri in ("http://localhost:7474", "localhost", "bolt://x:port", "bolt://me:secret@x"):
        with pytest.raises(ConfigError, match="NEO4J_URI must") as error:
            read(uri)
        assert "secret" not in str(error.value)


@pytest.mark.anyio
async def test_a_missing_driver_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "neo4j", None)
    with pytest.raises(link.MirrorError, match="`neo4j` extra"):
        async with link.connected(read("bolt://graph.example.com")):
            pass
