"""How processes on one database reach each other. This base is for an engine that has no way."""

import threading
from collections.abc import Callable

from sqlalchemy import Connection, func, select

CHANNEL = "lyra"
# Called with a topic, or with None when any may have been missed.
Hear = Callable[[str | None], None]


def announce(db: Connection, topic: str) -> None:
    """Every process hears it at the commit. A topic is a kind or a number, never what was said."""
    if db.dialect.name == "postgresql":
        db.execute(select(func.pg_notify(CHANNEL, topic)))


class Peers:
    """Blocking. A lock is the whole process's, outlasts transactions, and ends with the process."""

    connected = False  # whether announcements and locks reach other processes

    def listen(self, hear: Hear, stop: threading.Event) -> None:
        """Until `stop` is set, through any outage."""

    def try_lock(self, name: str) -> bool:
        return True

    def unlock(self, name: str) -> None:
        """It need not be held."""

    def is_locked(self, name: str) -> bool:
        return False

    def close(self) -> None:
        """Let go of every lock."""
