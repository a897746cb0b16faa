"""What a backend's URL says: where its routes are, and often who serves them."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from lyra.settings.backends import OPENAI_HOST

OLLAMA_PORT = 11434
_HOSTS = {OPENAI_HOST: "openai", "api.anthropic.com": "anthropic", "ollama.com": "ollama"}
_ROUTES = {
    "/chat/completions": None,
    "/completions": None,
    "/embeddings": None,
    "/completion": "llamacpp",
    "/api/chat": "ollama",
    "/api/generate": "ollama",
    "/api/embed": "ollama",
    "/messages": "anthropic",
}


@dataclass(frozen=True)
class Address:
    host: str
    origin: str  # scheme, host and port: the only part that may be shown
    root: str = field(repr=False)  # the path under which a server has its own routes
    api: str = field(repr=False)  # the path under which it has OpenAI's or Anthropic's
    query: str = field(repr=False)
    login: tuple[str, str] | None = field(repr=False)
    provider: str | None

    @classmethod
    def parse(cls, url: str) -> "Address":
        parts = urlsplit(url)
        host, path = parts.hostname or "", parts.path.rstrip("/")
        route = next((route for route in _ROUTES if path.endswith(route)), "")
        base = path.removesuffix(route)
        exact = route == "/chat/completions" or re.search(r"/v\d[a-z\d]*(/|$)", base)
        by_port = "ollama" if parts.port == OLLAMA_PORT else None
        login = unquote(parts.username or ""), unquote(parts.password or "")
        return cls(
            host=host,
            origin=f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}",
            root=base.removesuffix("/v1"),
            api=base if exact else f"{base}/v1",
            query=parts.query,
            login=login if any(login) else None,
            provider=_ROUTES.get(route) or _HOSTS.get(host) or by_port,
        )

    def url(self, path: str) -> str:
        return self.origin + path + (f"?{self.query}" if self.query else "")
