"""Opening the notebook for one command."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import typer

from lyra.cli.opening import opened

if TYPE_CHECKING:
    from lyra.actions import Call, Result
    from lyra.agenda.source import Source
    from lyra.app import App

T = TypeVar("T")


@contextmanager
def reading(context: typer.Context, env_file: Path | None) -> Iterator[tuple["App", "Source"]]:
    from lyra.agenda.source import Source

    with opened(context, env_file) as lyra:
        now = lyra.now(lyra.owner)
        with lyra.store.read() as db:
            yield lyra, Source(db, lyra.owner, at=now)


def do(context: typer.Context, env_file: Path | None, call: "Call[T]") -> "Result[T]":
    with opened(context, env_file) as lyra:
        return lyra.do(lyra.owner, call)
