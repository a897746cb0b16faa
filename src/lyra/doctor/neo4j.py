"""The check of Neo4j. It writes nothing."""

from lyra.doctor.finding import Finding
from lyra.memory.mirror import link
from lyra.settings.neo4j import Neo4jSettings


async def server(settings: Neo4jSettings) -> Finding:
    async with link.connected(settings) as neo4j:
        version = await neo4j.version()
    reach = "local" if settings.local else "not local, so it gets nothing that is local only"
    return Finding("ok", "neo4j", f"{version} at {settings.uri}, {reach}")
