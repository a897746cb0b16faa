"""Signed links that answer one inbox item without a login."""

import hmac
import re
import uuid
from datetime import timedelta

from sqlalchemy import Connection, select

from lyra.agenda import inbox
from lyra.agenda.inbox import Item
from lyra.errors import NotFound
from lyra.store import accounts, schema
from lyra.store.accounts import Account

LIFETIME = timedelta(days=7)  # from the item's own time, so a link cannot state another
ACTIONS = ("done", "snooze")
_TOKEN = re.compile(r"[0-9a-f]{64}")  # nothing that a chat app would take for formatting


def path(account: Account, item: Item, action: str) -> str:
    return f"/links/{action}/{_token(account, item.id, action)}"


def verify(db: Connection, action: str, token: str) -> tuple[Account, Item]:
    if action in ACTIONS and _TOKEN.fullmatch(token):
        item_id = str(uuid.UUID(token[:32]))
        whose = db.scalar(select(schema.inbox.c.account_id).filter_by(id=item_id))
        account = accounts.get(db, whose) if whose else None
        if account and hmac.compare_digest(token, _token(account, item_id, action)):
            return account, inbox.get(db, account, item_id)
    raise NotFound("This link is not valid, or its reminder has been deleted.")


def _token(account: Account, item_id: str, action: str) -> str:
    signature = hmac.digest(account.secret, f"link {action} {item_id}".encode(), "sha256")
    return uuid.UUID(item_id).hex + signature[:16].hex()
