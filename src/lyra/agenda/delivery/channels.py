"""Where an account's notifications go."""

import hmac
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection

from lyra.agenda.delivery import sending
from lyra.errors import ConfigError, Conflict, InvalidInput, NotFound
from lyra.store import preferences
from lyra.store.accounts import Account

MOST = 10
_OWN = "channels"
_SERVED = "channels of the server"


@dataclass(frozen=True)
class Channel:
    id: str
    url: str = field(repr=False)
    fixed: bool  # it comes from LYRA_NOTIFY

    @classmethod
    def of(cls, account: Account, url: str, *, fixed: bool = False) -> "Channel":
        digest = hmac.digest(account.secret, f"channel {url}".encode(errors="replace"), "sha256")
        return cls(digest[:8].hex(), url, fixed)


def check_setting(urls: Sequence[str]) -> None:
    for number, url in enumerate(urls, 1):
        try:
            sending.check(url)
        except InvalidInput as error:
            raise ConfigError(f"LYRA_NOTIFY, URL {number} of {len(urls)}: {error}") from None


class Channels:
    def __init__(self, of_owner: Sequence[str]) -> None:
        self._of_owner = of_owner

    def of(self, db: Connection, account: Account) -> dict[str, Channel]:
        own = [Channel.of(account, url) for url in _own(db, account)]
        return {channel.id: channel for channel in (*own, *self._fixed(account))}

    def get(self, db: Connection, account: Account, channel_id: str) -> Channel:
        if found := self.of(db, account).get(channel_id):
            return found
        raise NotFound("No channel has that id.")

    def ids(self, db: Connection, account: Account) -> set[str]:
        """With the server's: a command that runs beside it may not have its LYRA_NOTIFY."""
        return {*self.of(db, account), *(preferences.get(db, account, _SERVED) or ())}

    def note_served(self, db: Connection, owner: Account) -> None:
        preferences.put(db, owner, _SERVED, [channel.id for channel in self._fixed(owner)])

    def add(self, db: Connection, account: Account, url: str) -> Channel:
        new, own = Channel.of(account, url), _own(db, account)
        if known := self.of(db, account).get(new.id):
            return known
        if len(own) >= MOST:
            raise Conflict(f"There are {MOST} channels already. Remove one first.")
        preferences.put(db, account, _OWN, [*own, url])
        return new

    def remove(self, db: Connection, account: Account, channel_id: str) -> None:
        channel = self.get(db, account, channel_id)
        if channel.fixed:
            raise Conflict("That channel comes from LYRA_NOTIFY. Remove it there.")
        preferences.put(db, account, _OWN, [url for url in _own(db, account) if url != channel.url])

    def _fixed(self, account: Account) -> list[Channel]:
        return [Channel.of(account, url, fixed=True) for url in self._of_owner if account.owner]


def _own(db: Connection, account: Account) -> list[str]:
    return preferences.get(db, account, _OWN) or []
