"""A program that is on PATH but unfit makes a test skip, with the reason, and hides no other."""

import os

import pytest

from tests.support import postgres as postgres_support
from tests.support.postgres import running_postgres
from tests.support.programs import require_program

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the programs are shell scripts")


@pytest.fixture
def put_first(tmp_path_factory, monkeypatch):
    def put(name, script):
        path = tmp_path_factory.mktemp("bin") / name
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        monkeypatch.setenv("PATH", str(path.parent), prepend=os.pathsep)
        return path

    return put


@pytest.mark.parametrize(
    ("name", "script", "reason"),
    [
        ("python3.14", "echo 'pyenv: command not found' >&2; exit 127", "127: pyenv: command not"),
        ("llama-server", "echo 'libllama.so: cannot open' >&2; exit 1", "libllama.so"),
        ("docker-compose", "echo 'Usage: config [options]'", "has no --format"),
    ],
)
def test_an_unfit_program_is_a_skip_that_says_why(put_first, monkeypatch, name, script, reason):
    monkeypatch.setenv("PATH", str(put_first(name, script).parent))
    with pytest.raises(pytest.skip.Exception, match=f"{reason}.*install a better one"):
        require_program(name, "a better one")


def test_a_fit_program_is_found_behind_an_unfit_one(put_first):
    fit = put_first("python3.14", "exit 0")
    put_first("python3.14", "exit 127")
    assert require_program("python3.14", "Python") == fit


def test_a_fit_postgres_is_found_behind_an_unfit_one(postgres, put_first):
    put_first("initdb", "exit 1")
    with running_postgres() as server:
        assert server.port != postgres.port


def test_a_postgres_with_too_old_a_pgvector_is_a_skip(postgres, monkeypatch):
    monkeypatch.setattr(postgres_support, "OLDEST_PGVECTOR", (99, 0))
    monkeypatch.setattr(postgres_support, "_faults", {})
    with pytest.raises(pytest.skip.Exception, match=r"pgvector 0\..+too old"), running_postgres():
        pytest.fail("it was taken")
