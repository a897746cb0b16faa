"""The checkout, and the programs that install from it."""

import subprocess
import sys
from pathlib import Path

from tests.support.programs import require_program

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "src/lyra"
OLDEST, NEWEST = "3.11", "3.14"


def package_files(package=PACKAGE):
    """Each file's bytes, by its name inside the package."""
    return {
        path.relative_to(package).as_posix(): path.read_bytes()
        for path in package.rglob("*")
        if path.is_file() and path.suffix != ".pyc" and path.name != ".DS_Store"
    }


def git(*args):
    command = [require_program("git", "git"), *map(str, args)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def require_python(version):
    """An interpreter of this version, or a skip."""
    if version == "{}.{}".format(*sys.version_info):
        return sys.executable
    return require_program(f"python{version}", f"Python {version}")
