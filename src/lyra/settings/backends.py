"""Which language-model backends exist, and which roles they hold."""

import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from urllib.parse import urlsplit

from lyra.errors import ConfigError
from lyra.settings.variables import Variables

EMBEDDED = "EMBEDDED"
FALLBACK = "FALLBACK"
PROVIDERS = ("openai", "llamacpp", "ollama", "anthropic")
_VARIABLE = re.compile(r"LLM_(\w+?)_(URL|MODEL|PROVIDER|API_KEY|CONTEXT|TIMEOUT|LOCAL|SMALL)")
_PRIVATE_SUFFIXES = (".localhost", ".local", ".lan", ".internal", ".home.arpa")
# Carrier-grade NAT space, where Tailscale and its like put a person's own machines.
_SHARED_SPACE = ipaddress.ip_network("100.64.0.0/10")


class Role(StrEnum):
    """A job for a model. The value is the variable that assigns it."""

    SPEAK = "SPEAK_LLM"
    DRAFT = "CORTEX_LLM"
    REFLECT = "MONOLOGUE_LLM"
    PLAN = "EXECUTIVE_LLM"
    REFINE = "REFINE_LLM"
    SUMMARIES = "INTAKE_LLM"
    FACTS = "NEOMEM_LLM"
    RELAY = "RELAY_LLM"
    TITLES = "UI_LLM"


@dataclass(frozen=True)
class BackendSettings:
    name: str
    url: str = field(repr=False)  # may hold a password
    model: str | None = None
    provider: str | None = None  # None: detected
    api_key: str | None = field(default=None, repr=False)
    context: int | None = None  # None: asked of the server
    timeout: float | None = None  # seconds to wait for the first token
    local: bool = True
    small: bool = False


def is_private_host(host: str) -> bool:
    """Judged by the name alone: what DNS answers today says nothing of tomorrow."""
    host = host.rstrip(".").lower()
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        bare_name = "." not in host and not re.fullmatch(r"\d+|0x[\da-f]+", host)
        return bare_name or host.endswith(_PRIVATE_SUFFIXES)
    return address.is_private or address.is_loopback or address in _SHARED_SPACE


def read_backends(variables: Variables) -> dict[str, BackendSettings]:
    names = {match[1] for name in variables.names() if (match := _VARIABLE.fullmatch(name))}
    return {
        name.upper(): _backend(variables, name, url)
        for name in sorted(names)
        if (url := variables.text(f"LLM_{name}_URL"))
    }


def _backend(variables: Variables, name: str, url: str) -> BackendSettings:
    prefix = f"LLM_{name}_"
    if name.upper() == EMBEDDED:
        raise ConfigError(f"{prefix}URL: EMBEDDED names the built-in model. Choose another name.")
    host = _host(url, f"{prefix}URL")
    provider = variables.text(f"{prefix}PROVIDER")
    if provider and provider.lower() not in PROVIDERS:
        raise ConfigError(
            f"{prefix}PROVIDER must be one of {', '.join(PROVIDERS)}, not {provider!r}."
        )
    api_key = variables.text(f"{prefix}API_KEY")
    if api_key and not re.fullmatch(r"[ -~]+", api_key):
        raise ConfigError(f"{prefix}API_KEY holds a character that no key has. Paste it again.")
    return BackendSettings(
        name=name.upper(),
        url=url,
        model=variables.text(f"{prefix}MODEL"),
        provider=provider.lower() if provider else None,
        api_key=api_key,
        context=variables.whole(f"{prefix}CONTEXT", 512, 10_000_000),
        timeout=variables.number(f"{prefix}TIMEOUT", 0.1, 86_400),
        local=variables.flag(f"{prefix}LOCAL", is_private_host(host)),
        small=variables.flag(f"{prefix}SMALL", False),
    )


def _host(url: str, variable: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.port != 0 and url.isprintable()
        if usable and parts.hostname:
            return parts.hostname
    except ValueError:
        pass
    raise ConfigError(f"{variable} must be an http(s) address, such as http://localhost:8080.")


def read_roles(
    variables: Variables, backends: Mapping[str, BackendSettings], *, embedded: bool
) -> dict[Role, tuple[str, ...]]:
    known = [*backends, *([EMBEDDED] if embedded else [])]
    last = [FALLBACK] if FALLBACK in backends else []
    roles = {}
    for role in Role:
        named = [name.strip().upper() for name in (variables.text(role) or "").split(",")]
        chain = [name for name in named if name] or _default_chain(backends, embedded)
        for name in chain:
            if name not in known:
                raise ConfigError(
                    f"{role} names the backend {name!r}, but LLM_{name}_URL is not set. "
                    f"Known backends: {', '.join(known) or 'none'}."
                )
        roles[role] = tuple(dict.fromkeys(chain + last))
    return roles


def _default_chain(backends: Mapping[str, BackendSettings], embedded: bool) -> list[str]:
    ordered = sorted(backends, key=lambda name: (name != "PRIMARY", name != "SECONDARY", name))
    if local := [name for name in ordered if backends[name].local]:
        return local[:1]
    clouds = [name for name in ordered if name != FALLBACK] or ordered
    if len(clouds) == 1:
        return clouds
    return [EMBEDDED] if embedded else []
