"""`lyra forget`. It works with or without a running server."""

import sys
from contextlib import closing
from typing import Annotated

import typer

from lyra.cli.options import EnvFile, settings_for
from lyra.cli.printing import show


def forget(
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(help="Forget whatever holds all of these words.")
    ] = None,
    ids: Annotated[
        list[str] | None,
        typer.Option("--id", help="A message, fact or session. May be repeated."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    env_file: EnvFile = None,
) -> None:
    """Show what would go, then remove it for good."""
    from lyra.app import App
    from lyra.custody.wording import listing, tally
    from lyra.language.text.clean import clean

    text = clean(" ".join(words)) if words else None
    ids = [clean(given) for given in ids or ()]
    app = App(settings_for(context, env_file, quiet=True))
    with closing(app.store):
        found = app.forgetting.preview(app.owner, text, ids)
        if not found:
            print("Nothing matches, so nothing was forgotten.")
            return
        show(f"{listing(found)}\n")
        if warning := app.forgetting.report(app.owner, found).warning:
            print(warning)
        if not yes and not _agreed(f"Forget {tally(found)} for good? [y/N] "):
            sys.exit("Nothing was forgotten. Answer yes, or add --yes.")
        report = app.forgetting.forget(app.owner, text, ids)
        print(f"Forgotten: {tally(report.found) or 'nothing'}. {report.note}")


def _agreed(question: str) -> bool:
    try:
        return input(question).strip().lower() in ("y", "yes")
    except (EOFError, KeyboardInterrupt):
        print()
        return False
