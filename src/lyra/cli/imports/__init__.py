"""`lyra import`. It works with or without a running server."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lyra.cli.custody import import_export, own_export
from lyra.cli.imports.meter import progress
from lyra.cli.imports.reviewing import offer_extraction, settle, show_review
from lyra.cli.opening import local_now, note_if_stopped, opened
from lyra.cli.options import EnvFile, Zone
from lyra.cli.printing import agreed, has_id, say, short
from lyra.errors import InvalidInput, NotFound

if TYPE_CHECKING:
    from lyra.app import App
    from lyra.library.records import Import

LOGGED = 10  # lines of the log that a summary shows


def import_(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Exports, documents or folders.")
    ] = None,
    category: Annotated[str | None, typer.Option(help="In place of the folder's name.")] = None,
    local_only: Annotated[
        bool | None,
        typer.Option("--local-only/--allow-cloud", help="Whether to keep it from clouds."),
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the imports.")] = False,
    log: Annotated[str | None, typer.Option(metavar="ID", help="Show what one skipped.")] = None,
    remove: Annotated[str | None, typer.Option(metavar="ID", help="Remove one.")] = None,
    review: Annotated[bool, typer.Option("--review", help="List facts to confirm.")] = False,
    confirm: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A fact is still true.")
    ] = None,
    outdated: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A fact is true no longer.")
    ] = None,
    extract: Annotated[
        bool, typer.Option("--extract", help="Have a model read the chats for facts.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Extract without asking.")] = False,
    account: Annotated[
        str | None, typer.Option(metavar="NAME", help="Where an export of Lyra's own goes.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Put such an export in place of the account's data.")
    ] = False,
    tz: Zone = None,
    env_file: EnvFile = None,
) -> None:
    """Bring in chats and documents. Running it again adds only what is new."""
    if not (paths or listing or log or remove or review or confirm or outdated or extract):
        raise InvalidInput("Name a file or folder to import.")
    for path in paths or ():
        if not path.exists():
            raise InvalidInput(f"There is no file or folder {path}.")
    own = next(filter(None, map(own_export, paths or ())), None)
    if own and (len(paths or ()) > 1 or category or local_only is not None or extract):
        raise InvalidInput(f"{own} is Lyra's own export. Import it by itself, and as it is.")
    if not own and (account or replace):
        raise InvalidInput("--account and --replace are only for what `lyra export` wrote.")
    with opened(context, env_file) as app:
        if own:
            import_export(app, own, account, replace=replace)
            return
        if listing:
            lines = [
                f"{short(r.id)}  {r.created_at:%Y-%m-%d}  {r.state_at(app.clock())}  {r.name}"
                for r in _every(app)
            ]
            say("\n".join(lines) or "Nothing has been imported.")
        if log:
            _show(_named(app, log), most=None)
        if remove:
            record = _named(app, remove)
            note = app.voice_warning(app.owner, *app.library.contents(app.owner, record.id))
            app.library.remove(app.owner, record.id)
            say(f"Removed {record.name}, and all that was made from it. {note}".strip())
        if confirm or outdated:
            settle(app, confirm or (), outdated or ())
        ran: list[Import] = []
        if paths:
            zone = str(local_now(app, tz).tzinfo)
            private = _keep_local(app) if local_only is None else local_only
            ran = [_run(app, path, zone, category, private) for path in paths]
            if errors := [f"{record.name}: {record.error}" for record in ran if record.error]:
                raise InvalidInput(" ".join(errors))
            say("It can be found by keyword now. Vectors and facts follow in the background.")
            if any(record.may_bring_facts for record in ran):
                say(
                    "Its facts are unconfirmed. To see those that matter most: lyra import --review"
                )
        if extract:
            # The chats of a path belong to its first import.
            names = {record.name for record in ran}
            offer_extraction(app, [r for r in _every(app) if r.name in names or not ran], yes=yes)
        if ran or extract:
            note_if_stopped(app, "the background work waits until she is")
        if review:
            show_review(app)


def _run(app: "App", path: Path, tz: str, category: str | None, local_only: bool) -> "Import":
    from lyra.language.text.clean import clean

    library, path = app.library, path.resolve()
    new = library.new(clean(str(path)), tz, category and clean(category), local_only=local_only)
    record = library.begin(app.owner, new)
    say(f"{'Importing' if record is new else 'Resuming'} {record.name} ({short(record.id)})")
    sys.stdout.flush()
    with progress() as report:
        library.importer.run(app.owner, record, path, report)
    _show(record, LOGGED)
    return record


def _show(record: "Import", most: int | None) -> None:
    lines = [*record.summary(), *(f"  {what}: {why}" for what, why in record.log[:most])]
    if most and len(record.log) > most:
        lines.append(f"  For the rest: lyra import --log {short(record.id)}")
    if lines:
        say("\n".join(lines))


def _keep_local(app: "App") -> bool:
    if not (clouds := app.library.clouds()):
        return False
    if agreed(f"May what you import be shown to a cloud ({', '.join(clouds)})?"):
        return False
    say("It will be local only. --allow-cloud allows the cloud.")
    return True


def _every(app: "App") -> list["Import"]:
    from lyra.library import records

    with app.store.read() as db:
        return records.where(db, app.owner)


def _named(app: "App", given: str) -> "Import":
    found = [record for record in _every(app) if has_id(record.id, given)]
    if len(found) != 1:
        raise NotFound(f"{'More than one' if found else 'No'} import has that id. See --list.")
    return found[0]
