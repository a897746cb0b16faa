"""Who gets in: a token, the page's cookie, or this machine while Lyra is one person's."""

from typing import Annotated

from fastapi import Depends, HTTPException, Request

from lyra.app import App
from lyra.server.access import cookie, limits, local
from lyra.server.access.grant import Grant
from lyra.store import accounts, tokens
from lyra.store.accounts import Account

_HOW = (
    "Send a token as `Authorization: Bearer TOKEN` or `X-API-Key: TOKEN`, or log in on her page. "
    "On the machine she runs on, `lyra user token NAME` makes one; the owner's name is `me`."
)


async def lyra_app(request: Request) -> App:
    app: App = request.app.state.lyra
    return app


Lyra = Annotated[App, Depends(lyra_app)]


def identify(request: Request, lyra: Lyra) -> Grant:
    """Blocking. It does not apply a token's limits."""
    headers, now = request.headers, lyra.clock()
    scheme, _, bearer = headers.get("authorization", "").partition(" ")
    keys = [bearer if scheme.lower() in ("bearer", "token") else "", headers.get("x-api-key", "")]
    offered = [(key.strip(), "token") for key in keys]
    if cookie.from_own_origin(request, lyra.settings.public_url):
        offered.append((request.cookies.get(cookie.NAME, ""), "login"))
    with lyra.store.read() as db:
        for secret, kind in offered:
            if (token := tokens.find(db, secret, now)) and token.kind == kind:
                return Grant.of(db, token)
        shared = request.app.state.exposed or lyra.settings.public_url or accounts.count(db) > 1
    # Any other key is the dummy that OpenAI's clients insist on.
    revoked = any(tokens.SHAPE.fullmatch(key.strip()) for key in keys)
    if shared or revoked:
        cause = "That token is wrong, or was revoked." if any(keys) else "Lyra needs a login."
        raise HTTPException(401, f"{cause} {_HOW}", {"WWW-Authenticate": "Bearer"})
    if why := local.refusal(request):
        port = (request.scope.get("server") or (None, 7078))[1]
        raise HTTPException(
            403,
            f"Lyra refused this request because {why}. Call her directly at "
            f"http://localhost:{port}, or show who you are. {_HOW}",
        )
    return Grant(lyra.owner)


def granted(request: Request, lyra: Lyra) -> Grant:
    grant = identify(request, lyra)
    if grant.limited:
        with lyra.store.read() as db:
            limits.check(db, grant, request)
    return grant


Granted = Annotated[Grant, Depends(granted)]


async def signed_in(grant: Granted) -> Account:
    return grant.account


async def unlimited(grant: Granted) -> None:
    """For routes that give out secrets, which would outlive the token."""
    if grant.limited:
        raise HTTPException(403, "This needs a token with no limits.")


async def owner_only(grant: Granted) -> None:
    await unlimited(grant)
    if not grant.account.owner:
        raise HTTPException(403, "Only the owner of this Lyra may do that.")


Who = Annotated[Account, Depends(signed_in)]
