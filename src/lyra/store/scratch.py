"""Writing a file so that it appears whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = ".lyra-unfinished-"


@contextmanager
def scratch(inside: Path) -> Iterator[Path]:
    """A folder that only its owner can enter, on the disk where the result is to lie."""
    with tempfile.TemporaryDirectory(prefix=PREFIX, dir=inside, ignore_cleanup_errors=True) as name:
        yield Path(name)


def publish(made: Path, target: Path) -> Path:
    """Give a finished file its name, in a way that outlasts a power cut."""
    with made.open("r+b") as file:
        os.fsync(file.fileno())
    made.replace(target)
    with suppress(OSError):  # Windows and some network drives cannot open a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    return target
