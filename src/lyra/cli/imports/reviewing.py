"""The facts that imports bring: reviewing them, and asking a model for more."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lyra.cli.opening import note_if_stopped
from lyra.cli.printing import agreed, has_id, say, short
from lyra.errors import NotFound

if TYPE_CHECKING:
    from lyra.app import App
    from lyra.library.records import Import


def show_review(app: "App") -> None:
    from sqlalchemy import func, select

    from lyra.language.text.clean import one_line
    from lyra.memory.facts import queries
    from lyra.store.schema import unread

    today = app.now(app.owner).date()
    with app.store.read() as db:
        found = queries.to_review(db, app.owner, today)
        waiting = db.scalar(select(func.count()).where(unread.c.account_id == app.owner.id))
    for fact in found:
        words = f"{fact.speaker}: {fact.text}" if fact.speaker else fact.text
        say(f"{short(fact.id)}  {one_line(words, 200)} (as of {fact.as_of})")
    how = "Still true: lyra import --confirm ID. No longer: lyra import --outdated ID."
    say(how if found else "No facts wait for review.")
    if waiting:
        say(f"Messages that are yet to be read for facts: {waiting:,}.")
        note_if_stopped(app, "they wait until she is")


def settle(app: "App", true: Sequence[str], outdated: Sequence[str]) -> None:
    """All or none."""
    from lyra.actions import Caller
    from lyra.features.facts import actions
    from lyra.language.text.clean import one_line
    from lyra.memory.facts import queries
    from lyra.store.schema import facts

    with app.store.read() as db:
        every = queries.read(db, queries.facts_where(app.owner, facts.c.unconfirmed, queries.HOLDS))
    lines, calls = [], []
    for given in (*true, *outdated):
        found = [fact for fact in every if has_id(fact.id, given)]
        if len(found) != 1:
            many = "More than one" if found else "No"
            raise NotFound(f"{many} unconfirmed fact has the id {given}. See --review.")
        [fact], holds = found, given in true
        calls.append(
            actions.confirm_fact(fact.id)
            if holds
            else actions.mark_memory(fact.id, "outdated", True)
        )
        lines.append(f"{'Confirmed' if holds else 'No longer true'}: {one_line(fact.text, 200)}")
    app.actions.run_all(Caller(app.owner, app.now(app.owner)), calls)
    say("\n".join(lines))


def offer_extraction(app: "App", among: Sequence["Import"], *, yes: bool) -> None:
    from lyra.library.records import counted

    extracting = app.library.extracting
    chatty = [record for record in among if "chats" in record.counts["imported"]]
    estimates = [(record, extracting.estimate(app.owner, record.id)) for record in chatty]
    if not any(estimate.calls for _, estimate in estimates):
        say("No imported message is left for a model to read.")
    for record, (calls, backends) in estimates:
        if not calls:
            continue
        say(f"Reading {record.name} takes {counted(calls, 'calls')} to {' or '.join(backends)}.")
        if yes or agreed("Go ahead?"):
            extracting.start(app.owner, record.id)
            say("They are made in the background.")
        else:
            say("\nNo call was made. --yes goes ahead without asking.")
