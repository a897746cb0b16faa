"""The people who use this Lyra, for the owner's settings page."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, StringConstraints

from lyra.app import App
from lyra.errors import Conflict
from lyra.server.access import Granted, Lyra
from lyra.server.routes.page.settings.tokens import Secret
from lyra.store import accounts, tokens

router = APIRouter(prefix="/api/ui/people", include_in_schema=False)


class New(BaseModel):
    name: Annotated[str, StringConstraints(strip_whitespace=True)]


class Person(BaseModel):
    name: str
    owner: bool


@router.get("")
def list_people(lyra: Lyra) -> list[Person]:
    return [Person(name=each.name, owner=each.owner) for each in accounts.everyone(lyra.store)]


@router.post("")
def add_person(body: New, lyra: Lyra, grant: Granted) -> Secret:
    if grant.token is None:
        raise Conflict(
            "With a second person everyone must log in, so you would be locked out. "
            "Make a token of your own and log in with it first."
        )
    return _token_for(lyra, accounts.add(lyra.store, body.name, lyra.clock()))


@router.post("/{name}/token")
def new_token(name: str, lyra: Lyra) -> Secret:
    return _token_for(lyra, accounts.named(lyra.store, name))


@router.delete("/{name}", status_code=204)
def remove_person(name: str, lyra: Lyra) -> None:
    lyra.remove_account(accounts.named(lyra.store, name))


def _token_for(lyra: App, account: accounts.Account) -> Secret:
    with lyra.store.write() as db:
        issued = tokens.issue(db, account, "token", lyra.clock(), label="From the owner")
    return Secret(token=issued.secret)
