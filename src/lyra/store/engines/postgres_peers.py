"""LISTEN and advisory locks, each on one connection of its own, outside the pool."""

import hashlib
import logging
import threading
from contextlib import suppress
from typing import Any

import psycopg
import sqlalchemy

from lyra.errors import StoreError
from lyra.store.engines.peers import CHANNEL, Hear, Peers

log = logging.getLogger(__name__)
LOOK_UP_SECONDS = 0.5  # how soon the listener sees that it is to stop
RECONNECT_SECONDS = 1.0
# Both ends notice within 30 seconds that the other's machine has gone, which frees its locks.
_KEEPALIVES = {"keepalives_idle": 15, "keepalives_interval": 5, "keepalives_count": 3}


class PostgresPeers(Peers):
    connected = True

    def __init__(self, pool: sqlalchemy.Engine, description: str) -> None:
        self._pool = pool
        self._description = description
        self._guard = threading.Lock()
        self._holder: psycopg.Connection[Any] | None = None
        self._held: set[str] = set()

    def listen(self, hear: Hear, stop: threading.Event) -> None:
        lost = False
        while not stop.is_set():
            try:
                with self._connect("lyra events") as connection:
                    connection.execute(f"LISTEN {CHANNEL}")
                    if lost:
                        log.info("Live events are back.")
                    lost = False
                    hear(None)
                    while not stop.is_set():
                        for notice in connection.notifies(timeout=LOOK_UP_SECONDS):
                            hear(notice.payload)
            except psycopg.Error as error:
                if not lost and not stop.is_set():
                    log.warning("Live events wait for the database: %s", _cause(error))
                lost = True
                stop.wait(RECONNECT_SECONDS)

    def try_lock(self, name: str) -> bool:
        with self._guard:
            if taken := self._ask("pg_try_advisory_lock", name):
                self._held.add(name)
            return taken

    def unlock(self, name: str) -> None:
        with self._guard, suppress(StoreError):  # then it went with the connection
            if name in self._held:
                self._held.remove(name)
                self._ask("pg_advisory_unlock", name)

    def is_locked(self, name: str) -> bool:
        with self._guard:
            return name in self._held or not self._ask("pg_try_advisory_xact_lock", name)

    def close(self) -> None:
        with self._guard:
            self._held.clear()
            self._hang_up()

    def _ask(self, function: str, name: str) -> bool:
        if self._holder:
            with suppress(psycopg.Error):
                return _call(self._holder, function, name)
            self._hang_up()
        try:
            self._holder = self._connect("lyra locks")
            for held in self._held:  # they were lost with the last connection
                _call(self._holder, "pg_try_advisory_lock", held)
            return _call(self._holder, function, name)
        except psycopg.Error as error:
            self._hang_up()
            raise StoreError(f"{self._description} cannot be used: {_cause(error)}") from error

    def _hang_up(self) -> None:
        if self._holder:
            self._holder.close()
        self._holder = None

    def _connect(self, purpose: str) -> psycopg.Connection[Any]:
        _, address = self._pool.dialect.create_connect_args(self._pool.url)
        options: dict[str, Any] = {"connect_timeout": 10, "tcp_user_timeout": 30_000}
        options |= {**_KEEPALIVES, **address, "application_name": purpose}
        connection = psycopg.connect(autocommit=True, **options)
        try:
            for name, value in _KEEPALIVES.items():
                connection.execute("SELECT set_config(%s, %s, false)", (f"tcp_{name}", str(value)))
        except BaseException:
            connection.close()
            raise
        return connection


def _call(connection: psycopg.Connection[Any], function: str, name: str) -> bool:
    # Hashed here: a session's id may be the user's words, and the server may log statements.
    digest = hashlib.blake2b(f"lyra {name}".encode(), digest_size=8).digest()
    key = int.from_bytes(digest, signed=True)
    row = connection.execute(f"SELECT {function}(CAST(%s AS bigint))", (key,)).fetchone()
    return bool(row and row[0])


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
