"""What is derived from an account's secret: the feed's link and UIDs, and hashes of events."""

import hmac
import secrets

from sqlalchemy import Connection

from lyra.store import Store, accounts, preferences
from lyra.store.accounts import Account

_SALT = "feed salt"


def digest(account: Account, purpose: str, text: str = "") -> str:
    return hmac.new(account.secret, f"calendar {purpose} {text}".encode(), "sha256").hexdigest()[
        :32
    ]


def uid_ending(account: Account) -> str:
    """It tells this account's reminders from any other event, another Lyra's included."""
    return f"@{digest(account, 'feed')[:12]}.lyra"


def link_path(db: Connection, account: Account) -> str:
    return f"/feed/{_link_secret(db, account)}.ics"


def renew_link(db: Connection, account: Account) -> None:
    preferences.put(db, account, _SALT, secrets.token_hex(16))


def holder_of(store: Store, secret: str) -> Account | None:
    everyone = accounts.everyone(store)
    with store.read() as db:
        for account in everyone:
            if hmac.compare_digest(_link_secret(db, account).encode(), secret.encode()):
                return account
    return None


def _link_secret(db: Connection, account: Account) -> str:
    return digest(account, "link", preferences.get(db, account, _SALT) or "")
