"""Reading a switch of mode, or of tilt watching, in a message."""

from collections.abc import Mapping
from typing import Any

from lyra.actions import Proposal, Reading, Run, Suggestion
from lyra.agenda.saying import Saying
from lyra.features.modes import actions
from lyra.identity.modes import catalog, choices
from lyra.identity.modes.shapes import CASH, TALK, Mode
from lyra.language.talk import modes as mode_talk
from lyra.language.talk.modes import Switch

_ALSO_CALLED = {"normal": TALK, "default": TALK, "chat": TALK, "poker": CASH, "project": "build"}


def commands(run: Run, about: Mapping[str, Any]) -> Reading | None:
    heard = run.heard
    if switch := mode_talk.switch(heard.text):
        return _switch(run, switch)
    if (watch := mode_talk.watching(heard.text)) is not None:
        return Reading([actions.watch_tilt(watch)])
    if not mode_talk.asks_which(heard.text):
        return None
    mode = choices.current(run.db, run.account, heard.session_id, heard.mode)
    names = catalog.names(run.db, run.account)
    said = f"This chat is in {mode.name} mode. The modes are {names}."
    return Reading(reply=Saying(f"{said} {actions.watching(mode.watch_tilt)}."))


def check(run: Run, given: Suggestion) -> Proposal | None:
    """On a model's suggestion."""
    name = given.talk.title(given.what)
    if not (name and given.asked and (mode := _named(run, name.text.lower()))):
        return None
    return Proposal(actions.switch_mode(mode.id, run.heard.session_id), name.quote)


def _switch(run: Run, asked: Switch) -> Reading | None:
    heard = run.heard
    if not (new := _named(run, asked.name)):
        missing = Saying(catalog.missing(run.db, run.account, asked.name))
        return Reading(reply=missing) if asked.plainly and not asked.more else None
    if asked.leave:
        old = choices.current(run.db, run.account, heard.session_id, heard.mode)
        if new.id != old.id:
            return (
                None if asked.more else Reading(reply=Saying(f"This chat is in {old.name} mode."))
            )
        new = Mode()
    # The rest of a longer message is read in the new mode.
    return Reading([actions.switch_mode(new.id, heard.session_id)], more=asked.more)


def _named(run: Run, name: str) -> Mode | None:
    found = catalog.find(run.db, run.account, name)
    return found or catalog.find(run.db, run.account, _ALSO_CALLED.get(name, ""))
