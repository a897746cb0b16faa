"""One's own tokens and logged-in browsers, for the settings page."""

from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import BaseModel, StringConstraints

from lyra.agenda.projects import queries as projects
from lyra.server.access import Granted, Lyra, Who, unlimited
from lyra.server.shapes import Time
from lyra.store import tokens

router = APIRouter(
    prefix="/api/ui/tokens", include_in_schema=False, dependencies=[Depends(unlimited)]
)


class New(BaseModel):
    label: Annotated[str, StringConstraints(strip_whitespace=True)] = ""
    read_only: bool = False
    project: str | None = None


class Secret(BaseModel):
    token: str


class Listed(BaseModel):
    id: str
    kind: tokens.Kind
    label: str
    read_only: bool
    project: str | None
    created_at: Time
    in_use: bool  # revoking it logs the caller out


@router.get("")
def list_tokens(lyra: Lyra, grant: Granted) -> list[Listed]:
    mine = (grant.token.id, grant.token.parent_id) if grant.token else ()
    with lyra.store.read() as db:
        names = {project.id: project.name for project in projects.every(db, grant.account)}
        return [
            Listed(**vars(each), project=names.get(each.project_id or ""), in_use=each.id in mine)
            for each in reversed(tokens.of(db, grant.account, lyra.clock()))
        ]


@router.post("")
def make_token(body: New, lyra: Lyra, account: Who) -> Secret:
    with lyra.store.write() as db:
        issued = tokens.issue(
            db,
            account,
            "token",
            lyra.clock(),
            label=body.label,
            read_only=body.read_only,
            project_id=projects.get(db, account, body.project).id if body.project else None,
        )
    return Secret(token=issued.secret)


@router.delete("/{token_id}", status_code=204)
def revoke_token(token_id: str, lyra: Lyra, account: Who) -> None:
    with lyra.store.write() as db:
        tokens.revoke(db, account, token_id)
