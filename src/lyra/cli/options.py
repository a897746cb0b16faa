"""Options that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from lyra.settings import Settings

EnvFile = Annotated[
    Path | None, typer.Option(help="Read settings from this file too.", show_default=False)
]
Hosts = Annotated[str, typer.Option("--host", help="The address to listen on.")]
Ports = Annotated[
    list[int] | None,
    typer.Option("--port", min=0, max=65535, help="May be repeated.", show_default="7078"),
]


def settings_for(context: typer.Context, env_file: Path | None, *, quiet: bool) -> "Settings":
    """`--env-file` may stand before the command or after it."""
    from lyra import logs
    from lyra.settings import load_settings

    settings = load_settings(os.environ, env_file=env_file or context.obj)
    logs.configure(verbose=settings.verbose, quiet=quiet)
    return settings
