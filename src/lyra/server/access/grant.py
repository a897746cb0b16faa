"""Who is calling, and how far they may go."""

from dataclasses import dataclass

from sqlalchemy import Connection

from lyra.store import accounts
from lyra.store.accounts import Account
from lyra.store.tokens import Token


@dataclass(frozen=True)
class Grant:
    account: Account
    token: Token | None = None  # None: let in as a program on this machine

    @classmethod
    def of(cls, db: Connection, token: Token) -> "Grant":
        return cls(accounts.get(db, token.account_id), token)

    @property
    def read_only(self) -> bool:
        return bool(self.token and self.token.read_only)

    @property
    def project_id(self) -> str | None:
        return self.token.project_id if self.token else None

    @property
    def limited(self) -> bool:
        return self.read_only or self.project_id is not None
