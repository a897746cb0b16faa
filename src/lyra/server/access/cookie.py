"""The page's cookie."""

from urllib.parse import urlsplit

from fastapi import Request, Response

from lyra.store.tokens import LIFETIMES

NAME = "lyra_login"


def from_own_origin(request: Request, public_url: str | None) -> bool:
    """SameSite is not enough: it takes other ports and sibling subdomains for the same site."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        return site in ("same-origin", "none")
    if (origin := headers.get("origin")) is None:
        return True
    hosts = (headers.get("host", ""), urlsplit(public_url or "").netloc)
    return origin.lower() in [f"{s}://{h.lower()}" for s in ("http", "https") for h in hosts if h]


def give(request: Request, response: Response, secret: str) -> None:
    # Behind a proxy, only the browser knows that the page came over TLS.
    origin = request.headers.get("origin") or str(request.base_url)
    response.set_cookie(
        NAME,
        secret,
        max_age=int(LIFETIMES["login"].total_seconds()),
        httponly=True,
        samesite="strict",
        secure=origin.startswith("https:"),
    )
