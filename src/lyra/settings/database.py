"""Where the database is."""

import re
import socket
from urllib.parse import quote, urlsplit

from lyra.errors import ConfigError
from lyra.settings.variables import Variables


def read_database_url(variables: Variables) -> str | None:
    if url := variables.text("LYRA_DATABASE_URL"):
        if not url.startswith(("postgres://", "postgresql://", "postgresql+psycopg://")):
            raise ConfigError(
                "LYRA_DATABASE_URL must start with postgresql://. Leave it unset to use SQLite."
            )
        return url
    host = variables.text("POSTGRES_HOST")
    if not host:
        return None
    user = quote(variables.text("POSTGRES_USER") or "postgres", safe="")
    password = quote(variables.text("POSTGRES_PASSWORD") or "", safe="")
    port = variables.whole("POSTGRES_PORT", 1, 65535) or 5432
    database = quote(variables.text("POSTGRES_DB") or "postgres", safe="")
    host = f"[{host}]" if ":" in host else host
    return f"postgresql://{user}:{password}@{host}:{port}/{database}"


def check_database_host(url: str | None) -> None:
    """Explain a Compose service's name outside Compose, which the driver's own error does not."""
    try:
        host = urlsplit(url or "").hostname or ""
    except ValueError:
        return  # the store says what is wrong with it
    if host == "localhost" or not re.fullmatch(r"[a-z][\w-]*", host):
        return
    try:
        socket.getaddrinfo(host, None)
    except (OSError, UnicodeError):
        raise ConfigError(
            f"The PostgreSQL host {host!r} cannot be found. The name of a Compose service resolves "
            "only inside Compose. Run Lyra on that Compose network; or publish the database's "
            "port and set POSTGRES_HOST=localhost (or that host in LYRA_DATABASE_URL); or remove "
            "POSTGRES_HOST and LYRA_DATABASE_URL to keep a separate memory in a SQLite file."
        ) from None
