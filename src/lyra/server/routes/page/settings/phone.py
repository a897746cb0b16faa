"""Connecting a phone: a one-time login as a QR code, and ntfy."""

import secrets

from fastapi import APIRouter, Depends, HTTPException
from pydantic import BaseModel, Field

from lyra.agenda.delivery import message, sending
from lyra.errors import Conflict, InvalidInput
from lyra.server.access import Granted, Lyra, Who, unlimited
from lyra.settings.address import FORM, origin_of
from lyra.store import tokens

router = APIRouter(
    prefix="/api/ui/phone", include_in_schema=False, dependencies=[Depends(unlimited)]
)


class Offer(BaseModel):
    public_url: str | None
    topic: str


class Code(BaseModel):
    link: str
    image: str
    seconds: int


class Ntfy(BaseModel):
    server: str
    topic: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")


@router.get("")
def offer(lyra: Lyra) -> Offer:
    # On an open server, a topic's name is all that keeps others from reading it.
    return Offer(public_url=lyra.settings.public_url, topic=f"lyra-{secrets.token_hex(12)}")


@router.post("/code")
def make_code(lyra: Lyra, grant: Granted) -> Code:
    import segno

    if not (address := lyra.settings.public_url):
        raise Conflict("Set LYRA_PUBLIC_URL to an address that your phone can reach.")
    parent = (grant.token.parent_id or grant.token.id) if grant.token else None
    with lyra.store.write() as db:
        issued = tokens.issue(db, grant.account, "phone", lyra.clock(), parent_id=parent)
    link = f"{address}/#/login/{issued.secret}"  # a fragment reaches no proxy's log
    return Code(
        link=link,
        image=segno.make_qr(link).svg_data_uri(scale=5, light="#fff"),
        seconds=int(tokens.LIFETIMES["phone"].total_seconds()),
    )


@router.post("/ntfy", status_code=204)
def connect_ntfy(body: Ntfy, lyra: Lyra, account: Who) -> None:
    """Sends a test, and keeps the channel only if that was accepted."""
    if not (server := origin_of(body.server)):
        raise InvalidInput(f"The server's address must be {FORM}.")
    # Without the mode, Apprise may take the host for a topic on ntfy.sh.
    url = f"ntfy{server.removeprefix('http')}/{body.topic}?mode=private"
    try:
        sending.send(url, message.TITLE, message.TEST)
    except sending.NotAccepted as error:
        raise HTTPException(502, str(error)) from None
    with lyra.store.write() as db:
        lyra.jobs.lock(db)
        lyra.agenda.outbox.channels.add(db, account, url)
