"""A real PostgreSQL in a temporary folder."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.support.programs import free_port, on_path, skip_for

OLDEST_POSTGRES = 13  # for DROP DATABASE WITH (FORCE)
OLDEST_PGVECTOR = (0, 5)  # for HNSW
_faults = {}  # by the path of initdb, so that an unfit server is tried only once


class Unfit(Exception):
    pass


class Postgres:
    def __init__(self, port, password, start, stop):
        self.start, self.stop = start, stop  # only for a test that has this server to itself
        self.port = port
        self._password = password

    def url(self, database):
        return f"postgresql://postgres:{self._password}@127.0.0.1:{self.port}/{database}"

    @contextmanager
    def database(self, options=""):
        """The URL of a new, empty database."""
        name = f"test_{secrets.token_hex(6)}"
        self._execute(f"CREATE DATABASE {name} {options}")
        try:
            yield self.url(name)
        finally:
            self._execute(f"DROP DATABASE {name} WITH (FORCE)")

    def check_fit(self):
        import psycopg

        with psycopg.connect(self.url("postgres")) as connection:
            major = connection.info.server_version // 10_000
            found = connection.execute(
                "SELECT default_version FROM pg_available_extensions WHERE name = 'vector'"
            ).fetchone()
        if not found:
            raise Unfit(f"is PostgreSQL {major} without pgvector")
        if tuple(map(int, found[0].split(".")[:2])) < OLDEST_PGVECTOR:
            raise Unfit(f"has pgvector {found[0]}, which is too old")
        if major < OLDEST_POSTGRES:
            raise Unfit(f"is PostgreSQL {major}, which is too old")

    def _execute(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)


@contextmanager
def running_postgres():
    """The first PostgreSQL on PATH that starts and has pgvector, or a skip."""
    candidates = on_path("initdb")
    for initdb in (path for path in candidates if path not in _faults):
        with ExitStack() as stack:
            try:
                server = stack.enter_context(_started(initdb.resolve().parent))
                server.check_fit()
            except Unfit as fault:
                _faults[initdb] = f"{initdb} {fault}"
                continue
            yield server
            return
    skip_for("initdb", "PostgreSQL with pgvector", [_faults[path] for path in candidates])


@contextmanager
def _started(programs):
    # Not under pytest's own folder, which only its owner can enter.
    folder = Path(tempfile.mkdtemp(prefix="lyra-postgres-"))
    account = _unprivileged(folder)
    data, log = folder / "data", folder / "log"
    port, password = free_port(), secrets.token_hex(12)

    def run(program, *args):
        # A file, not a pipe: the server would keep a pipe open.
        with tempfile.TemporaryFile("w+") as output:
            command = [programs / program, "-D", data, *args]
            try:
                code = subprocess.call(command, cwd=folder, stdout=output, stderr=output, **account)
            except OSError as error:  # such as a folder that `nobody` may not enter
                raise Unfit(f"does not run ({error})") from None
            output.seek(0)
            if code and program == "initdb":
                raise Unfit(f"does not run ({' '.join(output.read().split())[-200:]})")
            if code:
                pytest.fail(f"{program}: {output.read()}{log.read_text() if log.exists() else ''}")

    try:
        secret = folder / "password"
        secret.write_text(password)
        secret.chmod(0o644)
        run(
            *("initdb", "--username=postgres", "--auth=scram-sha-256", f"--pwfile={secret}"),
            *("--encoding=UTF8", "--no-locale", "--no-sync"),
        )
        with (data / "postgresql.conf").open("a") as config:
            config.write(
                f"port = {port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n"
                "fsync = off\nsynchronous_commit = off\nfull_page_writes = off\n"
            )
        server = Postgres(
            port,
            password,
            start=lambda: run("pg_ctl", "--wait", "--log", log, "start"),
            stop=lambda: run("pg_ctl", "--wait", "--mode=fast", "stop"),
        )
        server.start()
        try:
            yield server
        finally:
            if (data / "postmaster.pid").exists():
                run("pg_ctl", "--wait", "--mode=immediate", "stop")
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _unprivileged(folder):
    """Arguments for `subprocess`, since PostgreSQL refuses to run as root."""
    if os.name != "posix" or os.geteuid() != 0:
        return {}
    import pwd

    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
