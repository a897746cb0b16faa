"""Packages of the checkout, and a uv to install them with."""

import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.environment import environment
from tests.support.installing import ROOT, git


@pytest.fixture(scope="session")
def uv():
    """Runs uv outside the checkout, with a cache of its own, and returns what it printed."""
    from uv import find_uv_bin

    with tempfile.TemporaryDirectory(prefix="lyra-uv-", ignore_cleanup_errors=True) as folder:
        own = {
            "UV_CACHE_DIR": Path(folder, "cache"),
            "UV_PYTHON": sys.executable,
            "UV_PYTHON_DOWNLOADS": "never",
            "UV_COMPILE_BYTECODE": "0",
        }

        def run(*args, env=None):
            done = subprocess.run(
                [find_uv_bin(), *map(str, args)],
                env=environment(own | (env or {})),
                cwd=folder,
                capture_output=True,
                encoding="utf-8",
            )
            assert done.returncode == 0, done.stderr
            return done.stdout

        yield run


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The checkout as it would be committed, so without whatever .gitignore hides."""
    folder = tmp_path_factory.mktemp("repository")
    git("init", folder)
    here = ("--git-dir", folder / ".git", "--work-tree", ROOT)
    packed = ("src", "pyproject.toml", "constraints.txt", "README.md")
    git(*here, "add", *packed, "Makefile", ".ci", ".gitignore", ".gitattributes")
    git(*here, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "All")
    return folder


@pytest.fixture(scope="session")
def wheel(uv, tmp_path_factory):
    """Built from the sdist, which lies beside it."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--out-dir", folder, ROOT)
    [built] = folder.glob("*.whl")
    return built
