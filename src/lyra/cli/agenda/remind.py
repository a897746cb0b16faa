"""`lyra remind`."""

import re
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from lyra.cli.opening import local_now, note_if_stopped, opened
from lyra.cli.options import EnvFile, Zone
from lyra.cli.printing import has_id, say, short
from lyra.errors import InvalidInput, NotFound

if TYPE_CHECKING:
    from lyra.agenda.reminders.shapes import Reminder
    from lyra.app import App

_ACTS = ("done", "snooze", "cancel")


def remind(
    context: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(help="What and when; or done, snooze or cancel, then an id or some words."),
    ] = None,
    at: Annotated[str | None, typer.Option(help='When: ISO 8601, or "friday at 4".')] = None,
    repeat: Annotated[str | None, typer.Option(help='"every monday", or an RRULE.')] = None,
    tz: Zone = None,
    env_file: EnvFile = None,
) -> None:
    """Set a reminder: lyra remind call Ada tomorrow at 4. Alone, it lists them."""
    from lyra.agenda.reminders import book
    from lyra.agenda.reminders.editing import MAX_TEXT
    from lyra.language.text.clean import clean

    text = " ".join(clean(" ".join(words or ())).split())
    at, repeat = (given and clean(given) for given in (at, repeat))
    if len(text) > MAX_TEXT:
        raise InvalidInput(f"A reminder has up to {MAX_TEXT} characters.")
    act, _, rest = text.partition(" ")
    with opened(context, env_file) as app:
        now = local_now(app, tz)
        if not (text or at or repeat):
            with app.store.read() as db:
                every = book.still_open(db, app.owner)
            every.sort(key=lambda r: (not r.due, r.due or r.created_at))
            say(_listed(every, now) or "No reminder is open.")
        elif act.lower() not in _ACTS:
            _set(app, text, at, repeat, now)
        elif repeat or (at and act.lower() != "snooze"):
            raise InvalidInput(f"That option does not go with {act}. {_to_set(text)}")
        else:
            _change(app, act.lower(), rest, at, now)


def _set(app: "App", text: str, at: str | None, repeat: str | None, now: datetime) -> None:
    from lyra.actions import Caller
    from lyra.agenda.reminders import wording
    from lyra.agenda.reminders.typed import requests_in
    from lyra.features.reminders.rules import setting

    calls, lines = [*map(setting, requests_in(text, at, repeat, now))], []
    for made in app.actions.run_all(Caller(app.owner, now), calls):
        lines.append(f"{made.said.text} [{short(made.value.id)}]")
        with app.store.read() as db:
            clashes = app.agenda.overview.clashes(db, app.owner, made.value)[:3]
        lines += [f"That clashes with {e.text} ({wording.moment(e.start, now)})." for e in clashes]
    say("\n".join(lines))
    note_if_stopped(app, "nothing will be delivered")


def _change(app: "App", act: str, which: str, at: str | None, now: datetime) -> None:
    from lyra.actions import Caller
    from lyra.agenda.reminders import book
    from lyra.agenda.reminders.typed import without_time
    from lyra.features.reminders.actions import snooze_reminder
    from lyra.features.reminders.rules import closing

    which, when = without_time(which, at, now) if act == "snooze" else (which, None)
    with app.store.read() as db:
        old = _chosen(book.still_open(db, app.owner), act, which, now)
    call = snooze_reminder(old.id, until=when) if act == "snooze" else closing(old, act)
    say(app.actions.run(Caller(app.owner, now), call).said.text)
    if act == "snooze":
        note_if_stopped(app, "nothing will be delivered")


def _chosen(every: list["Reminder"], act: str, which: str, now: datetime) -> "Reminder":
    from lyra.custody.matching import Words

    if not re.search(r"\w", which):
        raise InvalidInput(f"Say which: lyra remind {act} ID, or some of its words.")
    holds = Words(which)
    found = (
        [r for r in every if r.text.casefold() == which.casefold()]
        or [r for r in every if has_id(r.id, which)]
        or [r for r in every if holds(r.text)]
    )
    if not found:
        hint = _to_set(f"{act} {which}") if act == "cancel" else "`lyra remind` lists them."
        raise NotFound(f'No open reminder matches "{which}". {hint}')
    if len(found) > 1:
        say(_listed(found, now))
        raise InvalidInput(f"{len(found)} reminders match, so nothing was changed. Give an id.")
    return found[0]


def _to_set(text: str) -> str:
    return f"To set a reminder with those words: lyra remind to {text}"


def _listed(reminders: list["Reminder"], now: datetime) -> str:
    from lyra.agenda.reminders import wording

    return "\n".join(f"{short(r.id)}  {' '.join(wording.line(r, now).split())}" for r in reminders)
