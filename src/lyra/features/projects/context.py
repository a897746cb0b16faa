"""Which projects a message is about, where the one at hand stands, and offering to start one."""

import hmac
from datetime import timedelta

from sqlalchemy import Connection, select

from lyra.actions import Question, Run
from lyra.actions.pending import asking
from lyra.agenda.notes.queries import of_project
from lyra.agenda.projects import queries
from lyra.agenda.projects.book import Projects
from lyra.agenda.projects.shapes import Project, Task
from lyra.agenda.projects.standing import only_asks, standing
from lyra.agenda.saying import Saying
from lyra.features.projects import actions, rules
from lyra.hearing import Outcome
from lyra.language.claims import relation_named
from lyra.language.closing import names_it
from lyra.language.talk.projects import decided, names_of_work
from lyra.language.text.terms import terms
from lyra.store import preferences
from lyra.store.accounts import Account
from lyra.store.schema import relations

_OFFERED = "projects offered"
LATELY = timedelta(days=60)


def context(run: Run) -> list[Outcome]:
    heard, every = run.heard, queries.every(run.db, run.account)
    named = queries.named_in(every, heard.text)
    if heard.off_the_record:
        return [Outcome(private=True)] if any(project.local_only for project in named) else []
    project = rules.at_hand(run) if every else None
    if every:
        _link(run, every, named, project)
    if project:
        return [_background(run, project)]
    return [] if heard.answered or run.questions else [*filter(None, [_offer(run)])]


def _link(run: Run, every: list[Project], named: list[Project], at_hand: Project | None) -> None:
    db, account, heard, keeper = run.db, run.account, run.heard, run.use(Projects)
    owner = queries.of_session(db, account, heard.session_id)
    to_do = [t for t in queries.tasks(db, account, status="open") if t.at <= heard.at]
    guessed = _guessed(heard.text, every, to_do, at_hand)
    for each in [p for p in every if p in named or p in guessed or p.id == owner]:
        keeper.link(db, account, each, [heard.message_id])
        if not only_asks(heard.text):
            keeper.touch(db, each.id, heard.at)
    if not at_hand:
        return
    # A decision said again is linked, so that a fact made of it ends with the decision.
    again = [terms(new.text) for new in decided(heard.text)]
    repeats = again and any(terms(d.text) in again for d in rules.standing_decisions(run, at_hand))
    # Otherwise another's task would take the place at hand of one that is local only.
    displaced = at_hand.local_only and any(r.kind == actions.UNDO.kind for r in run.receipts())
    if repeats or displaced:
        keeper.link(db, account, at_hand, [heard.message_id])


def _guessed(
    text: str, every: list[Project], to_do: list[Task], at_hand: Project | None
) -> list[Project]:
    """Those whose task it speaks of. A guess neither starts nor ends local-only talk."""
    if at_hand and at_hand.local_only:
        return []
    # A task about one word, as "book a van" is, would claim too much talk.
    ids = {t.project_id for t in to_do if len(terms(t.text)) > 2 and names_it(text, t.text)}
    return [p for p in every if p.id in ids and not p.local_only]


def _background(run: Run, project: Project) -> Outcome:
    db, account = run.db, run.account
    state = standing(db, account, project, of_project)
    decisions = [d for d in state.decisions if not d.replaced_by][-8:]
    to_do = [task for task in state.tasks if task.status == "open"][-8:]
    lines = [f"Project: {project.name}"]
    lines += [f"Decided: {d.text}" for d in decisions] + [f"To do: {t.text}" for t in to_do]
    drawn = Saying.of("", *decisions, *to_do)
    talk = db.scalars(queries.talk_of(account, project.id)).all()
    passages = db.scalars(queries.passages_of(project.id).limit(5000))
    return Outcome(
        background="\n".join(f"- {' '.join(line.split())}" for line in lines),
        favoured=[*talk[-5000:], *passages, *(note.id for note in state.notes)],
        local_only=project.local_only or drawn.local_only,
        sources=drawn.sources,
    )


def _offer(run: Run) -> Outcome | None:
    """Once, to make a project of a name that keeps coming up."""
    store, db, account, heard = run.services.store, run.db, run.account, run.heard
    if not (names := names_of_work(heard.text)):
        return None
    offered = preferences.get(db, account, _OFFERED) or []
    tasks = [set(terms(task.text)) for task in queries.tasks(db, account)]
    for start, end in names:
        name = heard.text[start:end]
        # A hash, since forgetting does not search preferences.
        mark = hmac.digest(account.secret, queries.key(name).encode(), "sha256")[:8].hex()
        if mark in offered or relation_named(name) or _is_someone(db, account, name):
            continue
        if any(task.issuperset(terms(name)) for task in tasks):
            continue  # it is part of one already
        said = queries.mentions(store, db, account, name, (heard.at - LATELY).timestamp())
        about_work = sum(bool(names_of_work(text)) for _, _, text in said)
        chats = len({session for _, session, _ in said})
        if about_work >= 2 and len(said) >= (3 if chats > 1 else 5):
            preferences.put(db, account, _OFFERED, [*offered, mark])
            asked = Saying(f'"{name}" keeps coming up. Shall I make it a project?')
            start_it = [actions.start_project(name, with_talk=True)]
            return asking(heard, Question(asked, start_it, "All right. I won't ask again."))
    return None


def _is_someone(db: Connection, account: Account, name: str) -> bool:
    r = relations.c
    known = select(r.id).where(r.account_id == account.id, r.target == name)
    return bool(db.scalar(known.where(r.kind.not_in(("project", "thing"))).limit(1)))
