"""Showing how far an import has come: a bar in a terminal, and plain lines elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lyra.library.records import Import

EVERY = 5.0  # seconds between plain lines


@contextmanager
def progress() -> Iterator[Callable[["Import"], None]]:
    if not sys.stderr.isatty():
        yield _Lines()
        return
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    columns = (*Progress.get_default_columns(), DownloadColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Importing", total=None)
        yield lambda record: bar.update(task, completed=record.done_bytes, total=record.total_bytes)


class _Lines:
    def __init__(self) -> None:
        self._started = self._last = time.monotonic()

    def __call__(self, record: "Import") -> None:
        now = time.monotonic()
        if now - self._last >= EVERY and 0 < record.done_bytes < record.total_bytes:
            self._last, share = now, record.done_bytes / record.total_bytes
            left = (now - self._started) * (1 - share) / share
            print(f"{share:.0%} done, about {left:,.0f} s left", file=sys.stderr, flush=True)
