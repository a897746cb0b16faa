"""Talking to Neo4j. Statements are constants, and every value goes as a parameter."""

import asyncio
import importlib
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, LiteralString

from lyra.errors import LyraError
from lyra.memory.mirror.picture import Picture
from lyra.settings.neo4j import Neo4jSettings
from lyra.store.batches import batches

if TYPE_CHECKING:
    from neo4j import AsyncSession

CONNECT_SECONDS = 10
STATEMENT_SECONDS = 120
BATCH = 1000

_UNIQUE = "CREATE CONSTRAINT lyra_entity_id IF NOT EXISTS FOR (n:LyraEntity) REQUIRE n.id IS UNIQUE"
_NODES = "MATCH (n:LyraEntity {lyra: $lyra}) RETURN n.id, n.digest"
_EDGES = "MATCH (n:LyraEntity {lyra: $lyra})-[r:RELATES {lyra: $lyra}]->() RETURN r.id, n.id"
_DROP_NODES = "UNWIND $rows AS id MATCH (n:LyraEntity {id: id, lyra: $lyra}) DETACH DELETE n"
_DROP_EDGES = """
    UNWIND $rows AS row
    MATCH (:LyraEntity {id: row.source, lyra: $lyra})-[r:RELATES {id: row.id, lyra: $lyra}]->()
    DELETE r
"""
_PUT_NODES = "UNWIND $rows AS row MERGE (n:LyraEntity {id: row.id}) SET n = row"
_PUT_EDGES = """
    UNWIND $rows AS row
    MATCH (a:LyraEntity {id: row.source}) MATCH (b:LyraEntity {id: row.target})
    MERGE (a)-[r:RELATES {id: row.properties.id}]->(b) SET r = row.properties
"""


class MirrorError(LyraError):
    """Neo4j cannot be used."""


class Link:
    def __init__(self, session: "AsyncSession") -> None:
        self._session = session

    async def version(self) -> str:
        async with asyncio.timeout(STATEMENT_SECONDS):
            summary = await (await self._session.run("RETURN 1")).consume()
        return summary.server.agent

    async def match(self, mark: str, picture: Picture, *, rebuild: bool) -> None:
        """Make the nodes that bear `mark` agree with the picture. What must go goes first."""
        await self._run(_UNIQUE)
        nodes = dict(await self._run(_NODES, lyra=mark))
        edges = dict(await self._run(_EDGES, lyra=mark))
        kept = set() if rebuild else edges.keys() & picture.edges.keys()
        stale = [{"id": id_, "source": source} for id_, source in edges.items() if id_ not in kept]
        changed = [
            n for id_, n in picture.nodes.items() if rebuild or nodes.get(id_) != n["digest"]
        ]
        await self._each(_DROP_NODES, mark, [id_ for id_ in nodes if id_ not in picture.nodes])
        await self._each(_DROP_EDGES, mark, stale)
        await self._each(_PUT_NODES, mark, changed)
        await self._each(_PUT_EDGES, mark, [e for i, e in picture.edges.items() if i not in kept])

    async def _each(self, statement: LiteralString, mark: str, rows: Sequence[object]) -> None:
        for some in batches(rows, BATCH):
            await self._run(statement, lyra=mark, rows=some)

    async def _run(self, statement: LiteralString, **parameters: Any) -> list[Any]:
        async with asyncio.timeout(STATEMENT_SECONDS):
            return await (await self._session.run(statement, parameters)).values()


@asynccontextmanager
async def connected(settings: Neo4jSettings) -> AsyncIterator[Link]:
    """Raises `MirrorError`, whose text holds no password and none of the data."""
    try:
        await asyncio.to_thread(importlib.import_module, "neo4j")  # slow enough to stall a reply
    except ImportError:
        raise MirrorError(
            "NEO4J_URI is set, but Neo4j's driver is missing. "
            "Install Lyra with the `neo4j` extra, or unset NEO4J_URI."
        ) from None
    from neo4j import AsyncGraphDatabase
    from neo4j.exceptions import AuthError, DriverError, Neo4jError

    where = f"Neo4j at {settings.uri}"
    try:
        driver = AsyncGraphDatabase.driver(
            settings.uri,
            auth=(settings.username, settings.password) if settings.password else None,
            telemetry_disabled=True,
            notifications_min_severity="OFF",
            connection_timeout=CONNECT_SECONDS,
        )
        async with driver, driver.session() as session:
            yield Link(session)
    except AuthError:
        raise MirrorError(
            f"{where} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
        ) from None
    except Neo4jError as error:  # its message may quote a value
        raise MirrorError(f"{where} answered {error.code}.") from None
    except (DriverError, OSError, ValueError) as error:
        cause = str(error).split("\n")[0].rstrip(":.") or "it gave no answer in time"
        raise MirrorError(
            f"{where} cannot be reached: {cause}. Check that it runs, and NEO4J_URI."
        ) from None
