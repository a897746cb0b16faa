"""Who gets in: for now, only this machine's own programs and Lyra's own page."""

import ipaddress
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request

from lyra.app import App
from lyra.store.accounts import Account

_FORWARDING = ("forwarded", "via", "x-real-ip", "cf-connecting-ip", "true-client-ip")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def refusal(request: Request) -> str | None:
    """Why a request may not pass. Any web page can make a browser call loopback."""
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


async def lyra_app(request: Request) -> App:
    app: App = request.app.state.lyra
    return app


Lyra = Annotated[App, Depends(lyra_app)]


async def signed_in(request: Request, lyra: Lyra) -> Account:
    if cause := refusal(request):
        port = (request.scope.get("server") or (None, 7078))[1]
        raise HTTPException(
            403,
            f"Lyra refused this request because {cause}. Call her directly from the machine "
            f"she runs on, at http://localhost:{port}, or through an SSH tunnel to that port.",
        )
    return lyra.owner


Who = Annotated[Account, Depends(signed_in)]
