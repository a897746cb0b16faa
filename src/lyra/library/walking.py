"""The files under a path."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from lyra.library.shapes import File, Skipped


@contextmanager
def walk(path: Path, name: str | None = None) -> Iterator[Sequence[File | Skipped]]:
    """`name` stands in for the path of an upload. Raises `InvalidInput` to refuse all of it."""
    found = []
    for each in sorted(p for p in path.rglob("*") if p.is_file()) if path.is_dir() else [path]:
        below, stat = each.relative_to(path).parts, each.stat()
        modified = datetime.fromtimestamp(stat.st_mtime, UTC)
        folder = below[0] if len(below) > 1 else None
        found.append(
            File(name or str(each), folder, modified, stat.st_size, partial(each.open, "rb"))
        )
    yield found
