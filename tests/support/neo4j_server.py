"""A real Neo4j in a temporary folder, and a line to it that a test can cut."""

import secrets
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress

import pytest

from tests.support.environment import environment
from tests.support.programs import free_port, require_program, wait_until

_CONFIG = """\
server.default_listen_address=127.0.0.1
server.bolt.enabled=true
server.bolt.listen_address=127.0.0.1:{port}
server.bolt.telemetry.enabled=false
server.http.enabled=false
server.https.enabled=false
server.memory.pagecache.size=16m
db.tx_log.preallocate=false
dbms.security.auth_enabled=true
dbms.usage_report.enabled=false
client.allow_telemetry=false
"""
_JAVA = "-Xmx384m -XX:+UseSerialGC -XX:TieredStopAtLevel=1"


class Neo4j:
    def __init__(self, port, password, driver):
        self.port = port
        self.password = password
        self._driver = driver

    def env(self, port=None):
        uri = f"bolt://127.0.0.1:{port or self.port}"
        return {"NEO4J_URI": uri, "NEO4J_USERNAME": "neo4j", "NEO4J_PASSWORD": self.password}

    def rows(self, statement, **parameters):
        return [tuple(row) for row in self._driver.execute_query(statement, parameters).records]


@contextmanager
def running_neo4j(folder):
    program = require_program("neo4j-server", "Neo4j, with .ci/run")
    from neo4j import GraphDatabase

    port, password, log = free_port(), secrets.token_hex(12), folder / "log"
    (folder / "neo4j.conf").write_text(_CONFIG.format(port=port))
    with log.open("wb") as output:
        process = subprocess.Popen(
            [program, f"--home-dir={folder}", f"--config-dir={folder}", "--console-mode"],
            env=environment({"JAVA_OPTS": _JAVA}),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )

    def started():
        if process.poll() is not None:
            pytest.fail(f"Neo4j ended:\n{log.read_text()}")
        return "Started." in log.read_text()

    def driver(secret):
        return GraphDatabase.driver(
            f"bolt://127.0.0.1:{port}",
            auth=("neo4j", secret),
            telemetry_disabled=True,
            notifications_min_severity="OFF",
        )

    try:
        wait_until(started, lambda: f"Neo4j to start:\n{log.read_text()}", seconds=400)
        with driver("neo4j") as first:
            change = "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $new"
            first.execute_query(change, new=password, database_="system")
        with driver(password) as own:
            yield Neo4j(port, password, own)
    finally:
        process.kill()
        process.wait()


class Line:
    """Passes connections on to a loopback port, and keeps what was sent. Unless `up`, hangs up."""

    def __init__(self, to_port):
        self.up = True
        self.sent = bytearray()
        self._to = ("127.0.0.1", to_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._join, args=[client], daemon=True).start()

    def _join(self, client):
        with client, suppress(OSError):
            if self.up:
                with socket.create_connection(self._to) as server:
                    back = threading.Thread(target=_pass, args=[server, client, bytearray()])
                    back.start()
                    _pass(client, server, self.sent)
                    back.join()


def _pass(source, sink, kept):
    with suppress(OSError):
        while data := source.recv(65536):
            kept += data
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)
