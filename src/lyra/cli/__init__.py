"""The `lyra` command. Commands import what they need when they run, so that help is instant."""

import os
import sys
from typing import Annotated

import typer

from lyra import __version__
from lyra.cli import (
    agenda,
    custody,
    doctor,
    forget,
    imports,
    mcp,
    mirror,
    serve,
    service,
    talk,
    user,
    voice,
)
from lyra.cli.agenda import remind
from lyra.cli.notebook import ledgers, notes, projects
from lyra.cli.options import EnvFile, Hosts, Leading, Ports, Workers
from lyra.errors import NO_ROOM, LyraError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for command in (serve.serve, talk.chat, talk.ask, talk.search, forget.forget, doctor.doctor):
    app.command()(command)
app.command()(remind.remind)
app.command()(mirror.mirror)
app.command()(mcp.mcp)
app.command("import")(imports.import_)
app.command()(custody.export)
app.command()(custody.backup)
app.command()(custody.restore)
app.add_typer(agenda.agenda, name="agenda")
app.add_typer(projects.app, name="project")
app.add_typer(ledgers.app, name="ledger")
app.add_typer(notes.app, name="note")
app.add_typer(user.app, name="user")
app.add_typer(voice.app, name="voice")
app.add_typer(service.app, name="service")


@app.callback(invoke_without_command=True)
def root(
    context: typer.Context,
    host: Hosts = None,
    port: Ports = None,
    env_file: EnvFile = None,
    workers: Workers = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Lyra, a companion that remembers. Without a command, she serves."""
    context.obj = Leading(host, port, env_file, workers)
    if version:
        print(__version__)
        raise typer.Exit
    if context.invoked_subcommand is None:
        serve.serve(context, host, port)


def _set_encodings() -> None:
    """Pipes and files are UTF-8, where Windows would choose its code page and garble text."""
    streams = ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8"))
    for stream, encoding in streams:
        if reconfigure := getattr(stream, "reconfigure", None):
            settled = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            # A console may lack some characters.
            reconfigure(encoding=None if settled else encoding, errors="replace")


def main() -> None:
    _set_encodings()
    try:
        app(prog_name="lyra")
    except LyraError as error:
        sys.exit(f"lyra: {error}")
    except OSError as error:
        if error.errno in NO_ROOM:
            sys.exit(f"lyra: Cannot write {error.filename or 'a file'}: {error.strerror}.")
        if not error.filename:
            raise
        sys.exit(f"lyra: Cannot use {error.filename}: {error.strerror}.")
