"""`lyra forget`. It works with or without a running server."""

from typing import Annotated

import typer

from lyra.cli.opening import opened
from lyra.cli.options import EnvFile
from lyra.cli.printing import agreed_or_exit, show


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
    from lyra.custody.wording import listing, tally
    from lyra.language.text.clean import clean

    text = clean(" ".join(words)) if words else None
    ids = [clean(given) for given in ids or ()]
    with opened(context, env_file) as app:
        found = app.forgetting.preview(app.owner, text, ids)
        if not found:
            print("Nothing matches, so nothing was forgotten.")
            return
        show(f"{listing(found)}\n")
        if warning := app.forgetting.report(app.owner, found).warning:
            print(warning)
        if not yes:
            agreed_or_exit(f"Forget {tally(found)} for good?", "Nothing was forgotten.")
        report = app.forgetting.forget(app.owner, text, ids)
        print(f"Forgotten: {tally(report.found) or 'nothing'}. {report.note}")
