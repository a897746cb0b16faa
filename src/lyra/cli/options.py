"""Options that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

if TYPE_CHECKING:
    from lyra.settings import Settings

EnvFile = Annotated[
    Path | None, typer.Option(help="Read settings from this file too.", show_default=False)
]
AccountName = Annotated[
    str | None, typer.Option("--account", help="Whose it is.", show_default="the owner")
]
Zone = Annotated[str | None, typer.Option("--tz", help="An IANA zone, such as Europe/Lisbon.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, as the API gives it.")]
Hosts = Annotated[
    str | None, typer.Option("--host", help="The address to listen on.", show_default="127.0.0.1")
]
Ports = Annotated[
    list[int] | None,
    typer.Option("--port", min=0, max=65535, help="May be repeated.", show_default="7078"),
]
Workers = Annotated[
    int | None,
    typer.Option(
        "--workers", min=1, max=64, help="Server processes; more need PostgreSQL.", show_default="1"
    ),
]


class Leading(NamedTuple):
    """Options given before the command. The same option after it wins."""

    host: str | None
    port: list[int] | None
    env_file: Path | None
    workers: int | None = None


def settings_for(context: typer.Context, env_file: Path | None, *, quiet: bool) -> "Settings":
    from lyra import logs
    from lyra.settings import load_settings
    from lyra.settings.database import check_database_host

    settings = load_settings(os.environ, env_file=env_file or context.obj.env_file)
    logs.configure(verbose=settings.verbose, quiet=quiet)
    check_database_host(settings.database_url)
    return settings
