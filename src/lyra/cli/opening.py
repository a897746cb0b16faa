"""Opening Lyra for a command that runs no jobs. It works with or without a running server."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from lyra.cli.options import settings_for

if TYPE_CHECKING:
    from lyra.app import App
    from lyra.store.accounts import Account


@contextmanager
def opened(context: typer.Context, env_file: Path | None) -> Iterator["App"]:
    from lyra.app import App

    app = App(settings_for(context, env_file, quiet=True))
    with closing(app.store):
        yield app


def whose(app: "App", name: str | None) -> "Account":
    """The account that `--account` names, or else the owner's."""
    from lyra.store import accounts

    return accounts.named(app.store, name) if name else app.owner


def local_now(app: "App", tz: str | None) -> datetime:
    """A zone given to one command does not become the account's."""
    from lyra.clock import localize
    from lyra.language.text.clean import clean

    return localize(app.clock(), clean(tz)) if tz else app.now(app.owner)


def note_if_stopped(app: "App", consequence: str) -> None:
    from lyra.agenda.presence import is_running

    if not is_running(app.settings.home):
        where = " on this machine" if app.settings.database_url else ""
        typer.echo(f"Lyra is not running{where}, so {consequence}. Start her with: lyra", err=True)
