"""`lyra agenda`: the days ahead, the briefing and the inbox."""

from datetime import timedelta
from typing import Annotated

import typer

from lyra.cli.agenda import calendars
from lyra.cli.opening import local_now, opened
from lyra.cli.options import AsJson, EnvFile, Zone
from lyra.cli.printing import say

agenda = typer.Typer()


@agenda.callback(invoke_without_command=True)
def days_ahead(
    context: typer.Context,
    days: Annotated[int, typer.Option(min=1, max=366, help="How many days.")] = 7,
    start: Annotated[
        str | None, typer.Option("--from", help='The first day: a date, or "next monday".')
    ] = None,
    tz: Zone = None,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """Show the week's reminders and events, and manage calendars."""
    if context.invoked_subcommand:
        context.obj = context.obj._replace(env_file=env_file or context.obj.env_file)
        return
    from lyra.agenda.overview import in_words
    from lyra.agenda.reminders import editing, timing

    with opened(context, env_file) as app:
        now = local_now(app, tz)
        first = now.date()
        if start:
            due = timing.due_of(editing.read_when(start, now), str(now.tzinfo), now)
            first = due.astimezone(now.tzinfo).date()
        with app.store.read() as db:
            view = app.agenda.overview.view(db, app.owner, now, first, first + timedelta(days - 1))
        if as_json:
            from lyra.server.routes.api.agenda import Days

            print(Days.of(view).model_dump_json(indent=2))
        else:
            say(in_words(view))
            if view.undated:
                say(f"\n{len(view.undated)} more with no date; `lyra remind` lists all.")
        for calendar in app.agenda.calendars.every(app.owner):
            if calendar.error:
                typer.echo(f"A calendar may be out of date. {calendar.error}", err=True)


@agenda.command()
def briefing(context: typer.Context, tz: Zone = None, env_file: EnvFile = None) -> None:
    """Today, and what is overdue."""
    with opened(context, env_file) as app:
        now = local_now(app, tz)
        with app.store.read() as db:
            said = app.agenda.briefing.write(db, app.owner, now)
    say(said.text if said else "Nothing is planned for today, and nothing is overdue.")


@agenda.command("inbox")
def show_inbox(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, max=1000)] = 20,
    as_json: AsJson = False,
    env_file: EnvFile = None,
) -> None:
    """What Lyra has brought up, newest first. A star marks what is unread."""
    from lyra.agenda import inbox
    from lyra.agenda.reminders import wording

    with opened(context, env_file) as app:
        if as_json:
            from lyra.server.routes.api.agenda import list_inbox

            print(list_inbox(app, app.owner, limit=limit).model_dump_json(indent=2))
            return
        now = app.now(app.owner)
        with app.store.read() as db:
            items = inbox.where(db, app.owner, limit=limit)
    lines = [f"{' ' if i.read else '*'} {wording.moment(i.at, now)}: {i.text}" for i in items]
    say("\n".join(lines) or "The inbox is empty.")


for command in (
    calendars.calendars,
    calendars.add,
    calendars.refresh,
    calendars.remove,
    calendars.link,
    calendars.feed,
):
    agenda.command()(command)
