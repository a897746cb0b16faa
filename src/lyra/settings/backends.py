"""Which language-model backends exist."""

import ipaddress
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import urlsplit

from lyra.errors import ConfigError
from lyra.settings.variables import Variables

EMBEDDED = "EMBEDDED"
FALLBACK = "FALLBACK"
OPENAI = "OPENAI"
OPENAI_HOST = "api.openai.com"
OPENAI_MODEL = "gpt-4o-mini"
VENDOR_URLS = {"openai": f"https://{OPENAI_HOST}/v1", "anthropic": "https://api.anthropic.com"}
PROVIDERS = ("openai", "llamacpp", "ollama", "anthropic")
FIELDS = ("URL", "MODEL", "PROVIDER", "API_KEY", "CONTEXT", "TIMEOUT", "LOCAL", "SMALL")
VARIABLE = re.compile(rf"LLM_(\w+?)_({'|'.join(FIELDS)})")
_PRIVATE_SUFFIXES = (".localhost", ".local", ".lan", ".internal", ".home.arpa")
# Carrier-grade NAT space, where Tailscale and its like put a person's own machines.
_SHARED_SPACE = ipaddress.ip_network("100.64.0.0/10")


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
    small: bool | None = None  # None: asked of the server

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""


def is_private_host(host: str) -> bool:
    """Judged by the name alone: what DNS answers today says nothing of tomorrow."""
    host = host.rstrip(".").lower()
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        bare_name = "." not in host and not re.fullmatch(r"\d+|0x[\da-f]+", host)
        return bare_name or host.endswith(_PRIVATE_SUFFIXES)
    return address.is_private or address.is_loopback or address in _SHARED_SPACE


class Declared:
    """The LLM_<NAME>_<FIELD> variables, by backend."""

    def __init__(self, variables: Variables) -> None:
        self.variables = variables
        found = [match for name in variables.names() if (match := VARIABLE.fullmatch(name))]
        urls = {variables.text(f"LLM_{name}_URL") for name in (OPENAI, "CLOUD")} - {None}
        # Two addresses are two backends: the key of one must not be sent to the other.
        self._aliases = {} if len(urls) == 2 else {"CLOUD": OPENAI}
        self.fields: dict[str, dict[str, str]] = {}
        for match in found:
            self.fields.setdefault(self.canonical(match[1]), {}).setdefault(match[2], match[0])

    def canonical(self, name: str) -> str:
        name = name.strip().upper()
        return self._aliases.get(name, name)

    def variable(self, name: str, what: str) -> str:
        return self.fields.get(name, {}).get(what, f"LLM_{name}_{what}")

    def text(self, name: str, what: str) -> str | None:
        return self.variables.text(self.variable(name, what))

    def listed_in(self, variable: str) -> list[str]:
        names = (self.variables.text(variable) or "").split(",")
        return [self.canonical(name) for name in names if name.strip()]


def read_backends(declared: Declared, named: Collection[str]) -> dict[str, BackendSettings]:
    """`named` holds the backends that a role or EMBED_LLM asks for."""
    names = set(declared.fields)
    if OPENAI in named or declared.variables.in_a_file("OPENAI_API_KEY"):
        names.add(OPENAI)
    return {name: backend for name in sorted(names) if (backend := _backend(declared, name))}


def _backend(declared: Declared, name: str) -> BackendSettings | None:
    variables, variable = declared.variables, partial(declared.variable, name)
    provider = (declared.text(name, "PROVIDER") or "").lower() or None
    if provider and provider not in PROVIDERS:
        raise ConfigError(
            f"{variable('PROVIDER')} must be one of {', '.join(PROVIDERS)}, "
            f"not {declared.text(name, 'PROVIDER')!r}."
        )
    url = declared.text(name, "URL")
    elsewhere = url and _host(url, variable("URL")).endswith(".anthropic.com")
    is_openai = name == OPENAI and provider in (None, "openai") and not elsewhere
    api_key = _key(variables, variable("API_KEY"))
    if is_openai and not api_key:
        api_key = _key(variables, "OPENAI_API_KEY")
    if api_key and not url:
        url = VENDOR_URLS.get("openai" if is_openai else provider or "")
    if not url:
        return None
    if name == EMBEDDED:
        raise ConfigError(
            f"{variable('URL')}: EMBEDDED names the built-in model. Choose another name."
        )
    host = _host(url, variable("URL"))
    model = declared.text(name, "MODEL")
    if not model and (is_openai or host == OPENAI_HOST):
        model = OPENAI_MODEL
    # A local Ollama hands these models' prompts on to its makers' servers.
    relayed = (model or "").lower().endswith((":cloud", "-cloud"))
    return BackendSettings(
        name=name,
        url=url,
        model=model,
        provider=provider,
        api_key=api_key,
        context=variables.whole(variable("CONTEXT"), 512, 10_000_000),
        timeout=variables.number(variable("TIMEOUT"), 0.1, 86_400),
        local=variables.flag(variable("LOCAL"), is_private_host(host) and not relayed),
        small=variables.flag(variable("SMALL"), False) if declared.text(name, "SMALL") else None,
    )


def _key(variables: Variables, variable: str) -> str | None:
    key = variables.text(variable)
    if key and not re.fullmatch(r"[ -~]+", key):
        raise ConfigError(f"{variable} holds a character that no key has. Paste it again.")
    return key


def _host(url: str, variable: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.port != 0 and url.isprintable()
        if usable and parts.hostname:
            return parts.hostname
    except ValueError:
        pass
    raise ConfigError(f"{variable} must be an http(s) address, such as http://localhost:8080.")
