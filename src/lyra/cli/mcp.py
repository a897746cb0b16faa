"""`lyra mcp`."""

import os
from contextlib import suppress
from typing import Annotated

import typer

from lyra.cli.opening import opened
from lyra.cli.options import EnvFile


def mcp(
    context: typer.Context,
    user: Annotated[
        str | None,
        typer.Option("--user", "--account", help="Whose memory.", show_default="the owner's"),
    ] = None,
    local: Annotated[
        bool, typer.Option("--local", help="The client's model is local: show local-only things.")
    ] = False,
    env_file: EnvFile = None,
) -> None:
    """Be an MCP server on standard input and output. LYRA_TOKEN, if set, limits the client."""
    import asyncio

    from lyra.server.mcp import stdio

    with opened(context, env_file) as lyra, suppress(KeyboardInterrupt):
        who = stdio.clients(lyra, user, os.environ.get("LYRA_TOKEN"), local=local)
        asyncio.run(stdio.serve(lyra, who))
