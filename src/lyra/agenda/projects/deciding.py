"""Which standing decision a new one replaces, and which facts say the same as one."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from lyra.agenda.projects import queries
from lyra.agenda.projects.shapes import Decision, Project
from lyra.language.claims import Embed
from lyra.language.talk.projects import Decided, aspect, decided
from lyra.language.text.terms import terms
from lyra.store.accounts import Account
from lyra.store.schema import facts, statements

LATEST = 0.1  # added to the cosine of the decision made last


def replaced(
    new: Decided, standing: Sequence[Decision], project: Project, embed: Embed | None
) -> Decision | None:
    """`standing` has the oldest first."""
    own = set(terms(" ".join(project.names)))
    if dropped := set(terms(new.instead_of)) - own:
        return next((old for old in reversed(standing) if dropped & set(terms(old.text))), None)
    about = aspect(new.text) - own
    same = [old for old in standing if about and aspect(old.text) - own == about]
    if same or not new.revises:
        return same[-1] if same else None
    rivals = [old for old in standing if not (about and aspect(old.text) - own)]
    if len(rivals) < 2 or not embed:
        return rivals[-1] if rivals else None
    vectors = embed([new.text, *(old.text for old in rivals[-20:])])
    likeness = vectors[1:] @ vectors[0]
    likeness[-1] += LATEST
    return rivals[-20:][int(likeness.argmax())]


def facts_stating(db: Connection, account: Account, decision: Decision) -> set[str]:
    """The ids of the facts, from the project's talk, whose latest wording is that decision."""
    s, talk = statements.c, queries.talk_of(account, decision.project_id)
    latest = select(s.fact_id, s.message_id, s.quote).join_from(statements, facts)
    rows = db.execute(latest.where(s.message_id.in_(talk), s.version == facts.c.version))
    chosen = terms(decision.text)
    return {
        fact_id
        for fact_id, message_id, quote in rows
        if _states(quote, chosen, its_own=message_id == decision.message_id)
    }


def _states(quote: str, chosen: Sequence[str], *, its_own: bool) -> bool:
    """Its own message may have been cut up otherwise for facts than for decisions."""
    readings = [set(terms(each.text)) for each in decided(quote)]
    if not its_own:
        return set(chosen) in readings
    if readings:
        return any(words <= set(chosen) or words >= set(chosen) for words in readings)
    return bool(chosen) and {chosen[0]} <= set(terms(quote)) <= set(chosen)
