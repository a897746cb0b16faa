"""`lyra mirror`."""

from typing import Annotated

import typer

from lyra.cli.opening import opened
from lyra.cli.options import EnvFile
from lyra.cli.printing import say


def mirror(
    context: typer.Context,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Write everything again, mending edits.")
    ] = False,
    env_file: EnvFile = None,
) -> None:
    """Bring the graph in Neo4j up to date now."""
    import asyncio

    from lyra.memory.mirror.picture import mark

    with opened(context, env_file) as lyra:
        held = asyncio.run(lyra.mirror.update(rebuild=rebuild))
    say(f"Neo4j is up to date. Nodes: {len(held.nodes)}. Relationships: {len(held.edges)}.")
    say(f"This Lyra's are marked lyra: '{mark(lyra.owner)}'")
