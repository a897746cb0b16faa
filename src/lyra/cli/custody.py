"""`lyra backup`, `restore` and `export`, and `lyra import` of an export."""

import os
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lyra.cli.opening import opened, whose
from lyra.cli.options import EnvFile, settings_for
from lyra.cli.printing import say
from lyra.errors import InvalidInput

if TYPE_CHECKING:
    from lyra.app import App

_TOLD = ("messages", "facts", "reminders", "notes", "projects", "ledgers")


def backup(
    context: typer.Context,
    path: Annotated[str, typer.Argument(help="A new file, or a folder to put one in.")],
    env_file: EnvFile = None,
) -> None:
    """Save a verified copy of the whole database. Lyra may be running."""
    from lyra.clock import system_clock
    from lyra.custody import backups

    target = Path(path).absolute()
    with backups.unopened(settings_for(context, env_file, quiet=True)) as store:
        if path.endswith(("/", os.sep)) or (os.access(target, os.F_OK) and target.is_dir()):
            made = backups.back_up_in(store, target, "lyra", system_clock())
        else:
            made = backups.back_up(store, target)
    say(f"Saved and verified {made.stat().st_size / 1e6:,.1f} MB:\n{made}")


def restore(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="A backup.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Over existing data, which is saved first.")
    ] = False,
    env_file: EnvFile = None,
) -> None:
    """Go back to a backup. Lyra must be stopped."""
    from lyra.clock import system_clock
    from lyra.custody import backups

    settings = settings_for(context, env_file, quiet=True)
    saved = backups.restore(settings, path, system_clock(), replace=replace)
    say(f"Restored {path}. What was forgotten or revoked since it was made is back too.")
    if saved:
        say(f"What was there before is in {saved}")


def export(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="A new folder; or NAME.json for the JSON alone.")],
    account: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose data.", show_default="the owner")
    ] = None,
    everyone: Annotated[bool, typer.Option("--everyone", help="Every account.")] = False,
    env_file: EnvFile = None,
) -> None:
    """Write your data as JSON, which `lyra import` reads, and as Markdown to read."""
    from lyra.custody.export import writing
    from lyra.store import accounts

    if account and everyone:
        raise InvalidInput("Give --account or --everyone, not both.")
    with opened(context, env_file) as app:
        known = accounts.everyone(app.store)
        one = whose(app, account)
        people = known if everyone else [one]
        counts = writing.export(app.store, people, path.absolute(), app.clock(), app.settings.tz)
    say(f"Exported {', '.join(person.name for person in people)} to {path}: {_tally(counts)}.")
    say("Keep it private: it holds the addresses of calendars and notification channels too.")
    if len(people) < len(known):
        say("The other accounts are not in it. --everyone takes them all.")


def own_export(path: Path) -> Path | None:
    """The export's JSON, if `path` is that or the folder that `lyra export` wrote."""
    from lyra.custody.export import staging, tables
    from lyra.library.chats.stream import Records

    file = path / tables.FILE_NAME if path.is_dir() else path
    if not os.access(file, os.R_OK) or not file.is_file():
        return None
    with file.open("rb") as stream:
        records = Records(stream)
        ours = tables.FORMAT in records.opening and staging.is_header(next(iter(records), None))
    return file if ours else None


def import_export(app: "App", file: Path, account: str | None, *, replace: bool) -> None:
    from lyra.custody.export.importing import bring_in
    from lyra.library.chats.stream import Records

    home, now = app.settings.home, app.clock()
    with file.open("rb") as stream:
        done = bring_in(app.store, home, file, Records(stream), now, name=account, replace=replace)
    say(f"Imported into {', '.join(done.names)}: {_tally(done.counts)}.")
    say("It can be found by keyword now. Vectors follow once Lyra runs.")
    if tokens := done.counts["tokens"]:
        say(f"Its tokens and logins ({tokens}) work here too. See: lyra user list")
    if done.overruled:
        say(f"Preferences that had another value here ({done.overruled}) now have the export's.")
    if done.safety_copy:
        say(f"What was there before is in {done.safety_copy}")


def _tally(counts: Counter[str]) -> str:
    return ", ".join(
        f"{counts[name]:,} {name[: -1 if counts[name] == 1 else None]}" for name in _TOLD
    )
