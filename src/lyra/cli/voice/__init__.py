"""`lyra voice`: export her replies, train a voice on them, and keep the voices."""

import os
from pathlib import Path
from typing import Annotated

import typer

from lyra.cli.opening import opened, whose
from lyra.cli.options import AccountName, EnvFile
from lyra.cli.printing import agreed_or_exit, say
from lyra.cli.voice import training, using
from lyra.errors import Conflict, InvalidInput, StoreError

app = typer.Typer(help="Train a small model to be her mouth.", no_args_is_help=True)
app.command()(training.train)
app.command()(using.use)


@app.command()
def export(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A new JSONL file.")],
    unrated: Annotated[bool, typer.Option("--unrated", help="Also those with no thumb.")] = False,
    pairs: Annotated[bool, typer.Option("--pairs", help="Preference pairs instead.")] = False,
    local_only: Annotated[
        bool, typer.Option("--include-local-only", help="Also what is local only.")
    ] = False,
    overwrite: Annotated[bool, typer.Option("--replace", help="Over an existing file.")] = False,
    account: AccountName = None,
    env_file: EnvFile = None,
) -> None:
    """Write the replies that you liked, with their prompts, for a fine-tuning tool."""
    from lyra.voice import files, replies

    if pairs and unrated:
        raise InvalidInput("A pair always rests on a thumb up, so leave out --unrated.")
    if (exists := os.access(file, os.F_OK)) and not file.is_file():
        raise InvalidInput(f"{file} is not a file. Name one, such as replies.jsonl.")
    if exists and not overwrite:
        raise Conflict(f"{file} exists. Choose another name, or give --replace.")
    ratings = (1, 0, -1) if pairs else (1, 0) if unrated else (1,)
    with opened(context, env_file) as lyra:
        who = whose(lyra, account)
        with lyra.store.read() as db:
            found = replies.gather(db, who, ratings, local_only=local_only)
    for reason, count in found.left_out.items():
        training.tell(f"Left out {count}: {reason}.")
    if not (rows := (files.pairs if pairs else files.chats)(found.replies)):
        raise InvalidInput(
            "There are no pairs yet. Regenerate a reply, and give the better one a thumb up."
            if pairs
            else "There are no replies to export yet. Give those that you like a thumb up."
        )
    files.write(file, rows)
    one, many = ("pair", "pairs") if pairs else ("reply", "replies")
    say(f"Wrote {len(rows)} {one if len(rows) == 1 else many} to {file}")


@app.command("list")
def list_(context: typer.Context, account: AccountName = None, env_file: EnvFile = None) -> None:
    """List the trained voices."""
    from lyra.voice.shelf import Shelf

    with opened(context, env_file) as lyra:
        who = whose(lyra, account)
    shelf = Shelf(lyra.settings.home, who.id)
    for name in shelf.names():
        try:
            voice = shelf.get(name)
        except StoreError as error:
            say(f"{name}  {error}")
            continue
        before, after = (voice.report[side]["loss"] for side in ("base", "trained"))
        say(
            f"{name}  {voice.at:%Y-%m-%d}  {voice.base}  loss {before:.2f} to {after:.2f}  "
            f"liked replies: {len(voice.seen.turns)}{', some local only' * voice.local_only}"
        )
    for name in shelf.unfinished():
        say(f"{name}  unfinished; the same `lyra voice train` goes on with it")
    if not (shelf.names() or shelf.unfinished()):
        say("There are no voices yet. Make one with: lyra voice train")


@app.command()
def remove(
    context: typer.Context,
    name: str,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    account: AccountName = None,
    env_file: EnvFile = None,
) -> None:
    """Delete a voice, with its checkpoints."""
    from lyra.voice.shelf import Shelf

    with opened(context, env_file) as lyra:
        who = whose(lyra, account)
        shelf = Shelf(lyra.settings.home, who.id)
        if shelf.folder(name).exists() and not yes:
            agreed_or_exit(f"Delete the voice {name}, for good?")
        training.stop_using(lyra, who, name)
    shelf.remove(name)
    say(f"Removed {name}.")
