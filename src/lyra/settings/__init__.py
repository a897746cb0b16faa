"""Settings, read from the environment and Lyra's own env files."""

import re
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import platformdirs

from lyra.clock import system_zone, zone
from lyra.errors import ConfigError, InvalidInput
from lyra.settings.address import read_public_url
from lyra.settings.backends import EMBEDDED, BackendSettings, Declared, read_backends
from lyra.settings.database import read_database_url
from lyra.settings.envfile import Stamp, parse_env, read_if_there, stamp
from lyra.settings.neo4j import Neo4jSettings, read_neo4j
from lyra.settings.notes import read_notes
from lyra.settings.roles import Role, named_in_roles, only_embeds, read_embedder, read_roles
from lyra.settings.variables import Variables

__all__ = ["EMBEDDED", "BackendSettings", "Role", "Settings", "load_settings"]


@dataclass(frozen=True)
class Origin:
    """Where settings came from, so that the home's file can be read again."""

    home: Path
    fixed: Variables  # the environment and --env-file, as they were at the start

    @property
    def file(self) -> Path:
        return self.home / ".env"

    def outside(self) -> Variables:
        return deepcopy(self.fixed)

    def load(self, text: str | None = None) -> "Settings":
        """`text` stands in for the file."""
        variables, seen = self.outside(), stamp(self.file)
        text = read_if_there(self.file) if text is None else text
        variables.add_values(parse_env(text, self.file))
        return _read(variables, self, seen)


@dataclass(frozen=True)
class Settings:
    origin: Origin = field(repr=False, compare=False)
    stamp: Stamp = field(repr=False, compare=False)  # of the home's file, before it was read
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
    cortex_enabled: bool = True
    path: Literal["fast", "considered", "deep"] | None = None  # None: chosen for each turn
    embed_backend: str | None = None  # None: the built-in embedder
    embed_model: str | None = None  # None: that backend's own model
    notify: tuple[str, ...] = field(default=(), repr=False)  # the owner's Apprise URLs
    neo4j: Neo4jSettings | None = None
    backup_dir: Path | None = None  # None: no nightly backups
    backup_keep: int = 7
    notes: tuple[str, ...] = ()  # what may surprise the user, told at start-up and by doctor

    def need_memory(self) -> None:
        if not self.memory_enabled:
            raise ConfigError("Nothing was stored, because MEMORY_ENABLED is false.")


def load_settings(
    environ: Mapping[str, str], *, env_file: Path | None = None, home: Path | None = None
) -> Settings:
    """The environment wins over `env_file`, which wins over `$LYRA_HOME/.env`."""
    variables = Variables(environ)
    if env_file:
        variables.add_file(env_file)
    given = home or variables.text("LYRA_HOME") or platformdirs.user_data_dir("lyra", False)
    return Origin(_expanded("LYRA_HOME", given).absolute(), variables).load()


def _read(variables: Variables, origin: Origin, seen: Stamp) -> Settings:
    declared = Declared(variables)
    backends = read_backends(
        declared, {*named_in_roles(declared), *declared.listed_in("EMBED_LLM")}
    )
    embed_backend, embed_model = read_embedder(declared, backends)
    talkers = dict(backends)
    if embed_backend and only_embeds(declared, embed_backend, embed_model):
        del talkers[embed_backend]
    embedded_model = variables.text("LYRA_EMBEDDED_MODEL")
    embedded = (embedded_model or "").lower() != "none"
    roles = read_roles(declared, talkers, embedded=embedded)
    return Settings(
        origin=origin,
        stamp=seen,
        home=origin.home,
        cache=_cache(variables),
        tz=_zone(variables),
        database_url=read_database_url(variables),
        backends=backends,
        roles=roles,
        embedded_model=embedded_model,
        public_url=read_public_url(variables),
        memory_enabled=variables.flag("MEMORY_ENABLED", True),
        persona_enabled=variables.flag("PERSONA_ENABLED", True),
        debug_prompt=variables.flag("DEBUG_PROMPT", False),
        verbose=variables.flag("VERBOSE_DEBUG", False),
        cortex_enabled=variables.flag("CORTEX_ENABLED", True),
        path=_path(variables),
        embed_backend=embed_backend,
        embed_model=embed_model,
        notify=_urls(variables.text("LYRA_NOTIFY") or ""),
        neo4j=read_neo4j(variables),
        backup_dir=_backup_dir(variables, origin.home),
        backup_keep=variables.whole("LYRA_BACKUP_KEEP", 1, 1000) or Settings.backup_keep,
        notes=tuple(read_notes(declared, backends, roles, embed_backend)),
    )


def _expanded(variable: str, path: str | Path) -> Path:
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise ConfigError(
            f"{variable} starts with ~, but there is no such home folder. Write ~/ or a full path."
        ) from None


def _cache(variables: Variables) -> Path:
    given = variables.text("LYRA_CACHE") or platformdirs.user_cache_dir("lyra", False)
    return _expanded("LYRA_CACHE", given).absolute()


def _backup_dir(variables: Variables, home: Path) -> Path | None:
    """A relative path counts from the home, since a service has no current folder to speak of."""
    given = variables.text("LYRA_BACKUP_DIR") or "backups"
    if given.lower() in ("none", "off", "false"):
        return None
    return home / _expanded("LYRA_BACKUP_DIR", given)


def _urls(text: str) -> tuple[str, ...]:
    """Apart by spaces or commas. A comma may also be part of one, as in a list of recipients."""
    parts = (part.strip(",") for part in re.split(r"\s+|,(?=\w{1,20}://)", text))
    return tuple(dict.fromkeys(filter(None, parts)))


def _path(variables: Variables) -> Literal["fast", "considered", "deep"] | None:
    match (variables.text("LYRA_PATH") or "auto").lower():
        case "auto":
            return None
        case "fast" | "considered" | "deep" as path:
            return path
    raise ConfigError("LYRA_PATH must be fast, considered, deep or auto.")


def _zone(variables: Variables) -> str:
    name = variables.text("LYRA_TZ")
    try:
        return zone(name).key if name else system_zone()
    except InvalidInput as error:
        raise ConfigError(f"LYRA_TZ: {error}") from None
