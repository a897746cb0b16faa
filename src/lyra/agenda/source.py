"""Where a change to a project, note or ledger comes from."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection

from lyra.store.accounts import Account


class Source(NamedTuple):
    """Who changes something, and by which message if by any."""

    db: Connection
    account: Account
    message_id: str | None = None
    at: datetime | None = None
