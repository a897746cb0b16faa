"""The commands of `lyra agenda` that are about calendars."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lyra.cli.opening import note_if_stopped, opened
from lyra.cli.options import EnvFile
from lyra.cli.printing import has_id, say, short
from lyra.cli.serve import PORT
from lyra.errors import InvalidInput, NotFound

if TYPE_CHECKING:
    from lyra.agenda.calendars.keeping import Calendar
    from lyra.app import App


def calendars(context: typer.Context, env_file: EnvFile = None) -> None:
    """List the calendars that Lyra reads."""
    with opened(context, env_file) as app:
        lines = [_described(app, calendar) for calendar in app.agenda.calendars.every(app.owner)]
    say("\n".join(lines) or "No calendars. Add one with: lyra agenda add URL-OR-FILE")


def add(
    context: typer.Context,
    source: Annotated[
        str, typer.Argument(help="An ICS address or file. With -, either on standard input.")
    ],
    name: Annotated[str | None, typer.Option(help="What to call it.")] = None,
    local_only: Annotated[
        bool, typer.Option("--local-only", help="Keep its events from cloud models.")
    ] = False,
    env_file: EnvFile = None,
) -> None:
    """Read a calendar, for the week's view and clashes."""
    import asyncio

    from lyra.language.text.clean import clean

    given = clean(source) if "://" in source else _read(source)
    if isinstance(given, bytes) and source != "-":
        name = name or Path(source).stem
    with opened(context, env_file) as app:
        adding = app.agenda.calendars.add(
            app.owner, given, name and clean(name), local_only=local_only
        )
        calendar = asyncio.run(adding)
        say(_described(app, calendar))
        if calendar.url:
            note_if_stopped(app, "it will not be refreshed")


def refresh(
    context: typer.Context,
    which: Annotated[str | None, typer.Argument(help="An id or name; otherwise all.")] = None,
    env_file: EnvFile = None,
) -> None:
    """Fetch calendars again now."""
    import asyncio

    with opened(context, env_file) as app:
        chosen = [_chosen(app, which)] if which else app.agenda.calendars.every(app.owner)
        fresh = [asyncio.run(app.agenda.calendars.refresh(app.owner, c.id)) for c in chosen]
        say("\n".join(_described(app, calendar) for calendar in fresh) or "No calendars.")
    if any(calendar.error for calendar in fresh):
        raise typer.Exit(1)


def remove(
    context: typer.Context,
    which: Annotated[str, typer.Argument(help="An id or name.")],
    env_file: EnvFile = None,
) -> None:
    """Stop reading a calendar, and drop its events."""
    with opened(context, env_file) as app:
        calendar = _chosen(app, which)
        app.agenda.calendars.remove(app.owner, calendar.id)
    say(f"Removed: {calendar.name}")


def link(
    context: typer.Context,
    renew: Annotated[bool, typer.Option("--renew", help="Revoke it, and make another.")] = False,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="If not where Lyra last served.")
    ] = None,
    env_file: EnvFile = None,
) -> None:
    """Print the secret link at which a calendar can subscribe to the reminders."""
    from lyra.agenda.calendars import keys

    with opened(context, env_file) as app:
        with app.store.write() as db:
            if renew:
                keys.renew_link(db, app.owner)
            path = keys.link_path(db, app.owner)
        address = app.agenda.outbox.address()
        if not app.settings.public_url and (port or not address):
            address = f"http://localhost:{port or PORT}"
        print(f"{address}{path}")
        note_if_stopped(app, "the link will not answer")


def feed(context: typer.Context, env_file: EnvFile = None) -> None:
    """Print the reminders as an ICS file."""
    from lyra.agenda.calendars.feed import write

    with opened(context, env_file) as app, app.store.read() as db:
        sys.stdout.buffer.write(write(db, app.owner, app.clock(), by_link=False))


def _read(source: str) -> str | bytes:
    from lyra.agenda.calendars.reading import MAX_BYTES

    if source == "-":  # which keeps a secret address out of the shell's history
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
        is_address = b"://" in data[:12] and len(data.split()) == 1
        return data.decode(errors="replace") if is_address else data
    try:
        path = Path(os.path.expanduser(source))  # noqa: PTH111  (Path's own raises for ~nobody)
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InvalidInput(
            f"Cannot read that file: {error.strerror}. An address starts with https:// or "
            "webcal://."
        ) from None


def _chosen(app: "App", which: str) -> "Calendar":
    every = app.agenda.calendars.every(app.owner)
    found = [c for c in every if c.name.casefold() == which.casefold() or has_id(c.id, which)]
    if len(found) != 1:
        how_many = "Several calendars have" if found else "No calendar has"
        raise NotFound(f"{how_many} that id or name. `lyra agenda calendars` lists them.")
    return found[0]


def _described(app: "App", calendar: "Calendar") -> str:
    from lyra.agenda.calendars.fetching import host
    from lyra.agenda.reminders import wording

    origin = host(calendar.url) if calendar.url else "a file"
    events = f"{calendar.events:,} event{'' if calendar.events == 1 else 's'}"
    read = wording.moment(calendar.read_at, app.now(app.owner))
    local = ", local only" if calendar.local_only else ""
    lines = [f"{short(calendar.id)}  {calendar.name}: {events} from {origin}, read {read}{local}"]
    lines += [f"  {count} skipped: {cause}" for cause, count in calendar.skipped.items()]
    if calendar.error:
        lines.append(f"  The last good copy is kept. {calendar.error}")
    return "\n".join(lines)
