"""Whether a Lyra is running in a home, and so will deliver reminders."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from lyra.store import new_id


@contextmanager
def marked(home: Path) -> Iterator[None]:
    """A lock for each process, which the system releases however the process ends."""
    path = home / f"running-{new_id()}.lock"
    lock = FileLock(path, mode=0o600, thread_local=False)
    with suppress(OSError):  # only a hint depends on it
        is_running(home)  # clears away the files of those that were killed
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            path.unlink()


def is_running(home: Path) -> bool:
    running = False
    for path in home.glob("running-*.lock"):
        try:
            with FileLock(path, timeout=0):
                pass
            path.unlink(missing_ok=True)
        except (Timeout, OSError):
            running = True
    return running
