"""The page's login. These routes are open."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel, Field

from lyra.language.text.clean import one_line
from lyra.server.access import Lyra, cookie, identify
from lyra.server.access.grant import Grant
from lyra.store import tokens

router = APIRouter(prefix="/api/ui/login", include_in_schema=False)


class Offer(BaseModel):
    token: str = Field(max_length=1000)
    device: str = Field("", max_length=1000)


class Visitor(BaseModel):
    name: str | None = None  # None: not let in
    owner: bool = False
    read_only: bool = False
    logged_in: bool = False  # and so can log out


class Admitted(BaseModel):
    token: str | None  # after set-up, the owner's first lasting one


async def _own_page(request: Request, lyra: Lyra) -> None:
    if not cookie.from_own_origin(request, lyra.settings.public_url):
        raise HTTPException(403, "Log in from Lyra's own page.")


OwnPage = Annotated[None, Depends(_own_page)]


@router.get("")
def visitor(request: Request, lyra: Lyra) -> Visitor:
    try:
        grant = identify(request, lyra)
    except HTTPException:
        return Visitor()
    return Visitor(
        name=grant.account.name,
        owner=grant.account.owner and not grant.limited,
        read_only=grant.read_only,
        logged_in=grant.token is not None,
    )


@router.post("")
def log_in(body: Offer, request: Request, response: Response, lyra: Lyra, _: OwnPage) -> Admitted:
    now, throttle = lyra.clock(), request.app.state.throttle
    attempt = throttle.attempt(request, now)
    with lyra.store.read() as db:  # a wrong guess takes no write lock
        token = tokens.find(db, body.token.strip(), now)
    wrong = HTTPException(401, "That token is wrong, used up or revoked.")
    if token is None or token.kind == "login":
        raise wrong
    if token.project_id:
        raise HTTPException(403, "A project's token is for programs, and cannot open the page.")
    with lyra.store.write() as db:
        if token.kind != "token" and not tokens.use_up(db, token):
            raise wrong
        account, first = Grant.of(db, token).account, None
        if token.kind == "setup":
            token, first = tokens.issue(db, account, "token", now, label="set-up")
        login = tokens.issue(
            db,
            account,
            "login",
            now,
            label=one_line(body.device, 60),
            read_only=token.read_only,
            parent_id=token.id if token.kind == "token" else token.parent_id,
        )
    throttle.succeeded(attempt)
    cookie.give(request, response, login.secret)
    return Admitted(token=first)


@router.delete("", status_code=204)
def log_out(request: Request, response: Response, lyra: Lyra, _: OwnPage) -> None:
    with lyra.store.read() as db:
        login = tokens.find(db, request.cookies.get(cookie.NAME, ""), lyra.clock())
    if login and login.kind == "login":
        with lyra.store.write() as db:
            tokens.revoke(db, Grant.of(db, login).account, login.id)
    response.delete_cookie(cookie.NAME)
