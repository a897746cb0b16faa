"""Where the graph is mirrored."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from lyra.errors import ConfigError
from lyra.settings.backends import is_private_host
from lyra.settings.variables import Variables

_SCHEMES = [name + tls for name in ("bolt", "neo4j") for tls in ("", "+s", "+ssc")]


@dataclass(frozen=True)
class Neo4jSettings:
    uri: str  # holds no password
    username: str
    password: str | None = field(repr=False)
    local: bool  # otherwise it is sent nothing that is local only


def read_neo4j(variables: Variables) -> Neo4jSettings | None:
    uri = variables.text("NEO4J_URI")
    if not uri:
        return None
    try:
        parts = urlsplit(uri)
        host = parts.hostname if parts.scheme in _SCHEMES and parts.port != 0 else None
    except ValueError:
        host = None
    if not host or "@" in uri or not uri.isprintable():
        raise ConfigError(
            "NEO4J_URI must look like bolt://localhost:7687 or neo4j+s://graph.example.com. "
            "The login goes in NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    return Neo4jSettings(
        uri=uri,
        username=variables.text("NEO4J_USERNAME") or "neo4j",
        password=variables.text("NEO4J_PASSWORD"),
        local=variables.flag("NEO4J_LOCAL", is_private_host(host)),
    )
