"""Whether a request comes from this machine's own programs, or from Lyra's page on it."""

import ipaddress
from urllib.parse import urlsplit

from fastapi import Request

_FORWARDING = ("forwarded", "via", "x-real-ip", "cf-connecting-ip", "true-client-ip")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def refusal(request: Request) -> str | None:
    """Why it needs a token. Any web page can make a browser call loopback."""
    headers = request.headers
    if not request.client or not is_loopback(request.client.host):
        return "it came from another machine"
    if any(name in _FORWARDING or name.startswith("x-forwarded-") for name in headers):
        return "it came through a proxy"
    host = headers.get("host", "")
    try:
        if "@" in host or not is_loopback(urlsplit(f"//{host}").hostname or ""):
            return "its Host header names another site"
    except ValueError:
        return "its Host header is malformed"
    if headers.get("origin", f"http://{host}").lower() != f"http://{host}".lower():
        return "it came from another site's page"
    return None
