"""Opening the notebook for one command, in one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from lyra.cli.opening import opened

if TYPE_CHECKING:
    from lyra.agenda.source import Source
    from lyra.app import App


@contextmanager
def writing(context: typer.Context, env_file: Path | None) -> Iterator[tuple["App", "Source"]]:
    from lyra.agenda.source import Source

    with opened(context, env_file) as lyra:
        now = lyra.now(lyra.owner)
        with lyra.store.write() as db:
            yield lyra, Source(db, lyra.owner, at=now)
