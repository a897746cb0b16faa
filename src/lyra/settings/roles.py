"""Which backend does which job."""

from collections.abc import Collection, Mapping
from enum import StrEnum

from lyra.errors import ConfigError
from lyra.settings.backends import (
    EMBEDDED,
    FALLBACK,
    OPENAI,
    OPENAI_HOST,
    BackendSettings,
    Declared,
)

OPENAI_EMBED_MODEL = "text-embedding-3-small"
NONE = "NONE"
Backends = Mapping[str, BackendSettings]


class Role(StrEnum):
    """A job for a model. The value is the variable that assigns it."""

    SPEAK = "SPEAK_LLM"
    ACT = "ACT_LLM"
    DRAFT = "CORTEX_LLM"
    REFLECT = "MONOLOGUE_LLM"
    PLAN = "EXECUTIVE_LLM"
    REFINE = "REFINE_LLM"
    SUMMARIES = "INTAKE_LLM"
    FACTS = "NEOMEM_LLM"
    RELAY = "RELAY_LLM"
    TITLES = "UI_LLM"


_OPTIONAL = (Role.ACT, Role.FACTS, Role.SUMMARIES)
# The act step is the mind's. It also reads facts, so a choice of who may do that comes first.
_FOLLOWS = {Role.ACT: (Role.FACTS, Role.DRAFT)}


def named_in_roles(declared: Declared) -> set[str]:
    return {name for role in Role for name in declared.listed_in(role)}


def read_embedder(declared: Declared, backends: Backends) -> tuple[str | None, str | None]:
    """The backend and the model. No backend means the built-in embedder."""
    names = declared.listed_in("EMBED_LLM")
    if len(names) > 1:
        raise ConfigError("EMBED_LLM takes one backend: two models' vectors cannot be compared.")
    if names in ([], [EMBEDDED]):
        return None, None
    _require("EMBED_LLM", names[0], backends)
    usual = OPENAI_EMBED_MODEL if backends[names[0]].host == OPENAI_HOST else None
    return names[0], declared.variables.text("EMBED_MODEL") or usual


def only_embeds(declared: Declared, name: str, embed_model: str | None) -> bool:
    """Without EMBED_MODEL, the backend's own model is the one that embeds."""
    chats = embed_model and declared.text(name, "MODEL") not in (None, embed_model)
    return not chats and name not in named_in_roles(declared)


def read_roles(
    declared: Declared, backends: Backends, *, embedded: bool
) -> dict[Role, tuple[str, ...]]:
    known = [*backends, *([EMBEDDED] if embedded else [])]
    last = [FALLBACK] if FALLBACK in backends else []
    roles: dict[Role, tuple[str, ...]] = {}
    for role in Role:
        named = next(filter(declared.listed_in, (role, *_FOLLOWS.get(role, ()))), role)
        chain = declared.listed_in(named) or _default_chain(backends, embedded)
        if chain == [NONE] and named in _OPTIONAL and NONE not in known:
            roles[role] = ()  # code does these alone
            continue
        for name in chain:
            _require(named, name, known)
        roles[role] = tuple(dict.fromkeys(chain + last))
    return roles


def _require(variable: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        cause = {
            EMBEDDED: "LYRA_EMBEDDED_MODEL is none",
            OPENAI: "neither OPENAI_API_KEY nor LLM_OPENAI_URL is set",
        }.get(name, f"LLM_{name}_URL is not set")
        raise ConfigError(
            f"{variable} names the backend {name!r}, but {cause}. "
            f"Known backends: {', '.join(known) or 'none'}."
        )


def _default_chain(backends: Backends, embedded: bool) -> list[str]:
    ordered = sorted(backends, key=lambda name: (name != "PRIMARY", name != "SECONDARY", name))
    if local := [name for name in ordered if backends[name].local]:
        return local[:1]
    clouds = [name for name in ordered if name != FALLBACK] or ordered
    if len(clouds) == 1:
        return clouds
    return [EMBEDDED] if embedded else []
