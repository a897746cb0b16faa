"""Settings, read once from the environment and Lyra's own env files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import platformdirs

from lyra.clock import system_zone, zone
from lyra.errors import ConfigError, InvalidInput
from lyra.settings.backends import EMBEDDED, BackendSettings, Role, read_backends, read_roles
from lyra.settings.variables import Variables

__all__ = ["EMBEDDED", "BackendSettings", "Role", "Settings", "load_settings"]


@dataclass(frozen=True)
class Settings:
    home: Path
    cache: Path  # models, shared between homes
    tz: str
    database_url: str | None = field(repr=False)  # None: SQLite in `home`
    backends: Mapping[str, BackendSettings]
    roles: Mapping[Role, tuple[str, ...]]  # failover chains of backend names
    embedded_model: str | None  # None: chosen for this machine
    public_url: str | None
    memory_enabled: bool
    persona_enabled: bool
    debug_prompt: bool
    verbose: bool


def load_settings(
    environ: Mapping[str, str], *, env_file: Path | None = None, home: Path | None = None
) -> Settings:
    """The environment wins over `env_file`, which wins over `$LYRA_HOME/.env`."""
    variables = Variables(environ)
    if env_file:
        variables.add_file(env_file)
    home = _folder(home or variables.text("LYRA_HOME") or platformdirs.user_data_dir("lyra", False))
    if (home / ".env").is_file():
        variables.add_file(home / ".env")

    backends = read_backends(variables)
    embedded_model = variables.text("LYRA_EMBEDDED_MODEL")
    embedded = (embedded_model or "").lower() != "none"
    return Settings(
        home=home,
        cache=_folder(variables.text("LYRA_CACHE") or platformdirs.user_cache_dir("lyra", False)),
        tz=_zone(variables),
        database_url=_database_url(variables),
        backends=backends,
        roles=read_roles(variables, backends, embedded=embedded),
        embedded_model=embedded_model,
        public_url=variables.text("LYRA_PUBLIC_URL"),
        memory_enabled=variables.flag("MEMORY_ENABLED", True),
        persona_enabled=variables.flag("PERSONA_ENABLED", True),
        debug_prompt=variables.flag("DEBUG_PROMPT", False),
        verbose=variables.flag("VERBOSE_DEBUG", False),
    )


def _folder(path: str | Path) -> Path:
    return Path(path).expanduser().absolute()


def _zone(variables: Variables) -> str:
    name = variables.text("LYRA_TZ")
    try:
        return zone(name).key if name else system_zone()
    except InvalidInput as error:
        raise ConfigError(f"LYRA_TZ: {error}") from None


def _database_url(variables: Variables) -> str | None:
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
