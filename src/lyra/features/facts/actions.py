"""Searching memory, and keeping, changing and deleting facts."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field
from sqlalchemy import select

from lyra.actions import Effect, Question, Result, Run, Undo, action
from lyra.actions.arguments import ProjectName, Prose, Words
from lyra.actions.deleting import FINAL, deleted
from lyra.agenda.notebook import Notebook
from lyra.agenda.saying import Saying
from lyra.errors import Conflict, InvalidInput, NotFound
from lyra.features.projects import actions as projects
from lyra.language.claims import Claim
from lyra.language.grounding import Talk, share_in
from lyra.language.text.clean import one_line
from lyra.memory import journal, marks
from lyra.memory.facts import Change, Fact, Facts, Scope, Source, queries, reader
from lyra.memory.facts.extraction import Proposal, believed
from lyra.memory.facts.history import versions
from lyra.memory.facts.reader import Reader
from lyra.memory.recall import Memory, Recall
from lyra.store import receipts
from lyra.store.accounts import Account
from lyra.store.receipts import Receipt
from lyra.store.schema import facts

SPARE = 100  # more hits are fetched than asked for, since some may be hidden
_SHOWN = ("id", "kind", "text", "at", "role", "name", "title", "place", "outdated")


@dataclass(frozen=True)
class FactEraser:
    """Deleting a fact reaches all of a person's data, so `app/` supplies it."""

    delete: Callable[[Account, str], str]  # gives a warning, if a trained voice has seen it


def _undo(run: Run, receipt: Receipt) -> None:
    run.use(Reader).undo(run.db, run.account, receipt)


def _origin(run: Run, receipt: Receipt) -> Saying:
    return Saying.of("", *filter(None, [queries.find(run.db, run.account, receipt.ref)]))


def _end_again(run: Run, receipt: Receipt) -> None:
    if (fact := queries.find(run.db, run.account, receipt.ref)) and not fact.true_until:
        run.use(Facts).end(run.db, run.account, fact, Source("user", max(run.now, fact.said_at)))


UNDO, RESTORED = Undo(reader.RECEIPT, _undo, _origin), Undo("restored", _end_again, _origin)


@action(Effect.READ, tool=True, mcp=True, in_project=True, standalone=True)
async def recall(
    run: Run,
    query: Annotated[Prose, Field(max_length=5000)],
    top_k: Annotated[int, Field(ge=1, le=50)] = 8,
    kinds: list[Literal["message", "fact", "note", "document"]] | None = None,
    project: ProjectName | None = None,
) -> Result[Sequence[Memory]]:
    """Search what the user has said before, with their facts, notes and documents. Best first.
    Ask in a plain sentence. `project` favours that project's material. `relevant` is false for a
    weak match, and `outdated` is true for what no longer holds."""

    def favoured() -> list[str]:
        with run.services.store.read() as db:
            its = projects.id_of(Run(run.caller, run.services, db), project)
        return run.use(Notebook).things_of(run.account, its)

    its, said = await asyncio.to_thread(favoured), run.caller.message
    found = await run.use(Recall).search(
        run.account,
        query,
        top_k + SPARE,
        now=run.now,
        kinds=kinds,
        without=[said.message_id] if said else (),
        local_only=run.caller.local_only or bool(said and said.local_only),
        among=its if run.caller.project_id else None,
        favoured=its,
    )
    hits = [hit for hit in found.memories if run.shows(hit.item) and not hit.muted]
    hits = [hit for hit in hits if hit.relevant or not said][:top_k]  # a reply shows them all
    assert run.now.tzinfo
    results = [
        {key: value for key, value in hit.shown(run.now.tzinfo).items() if key in _SHOWN and value}
        | {"relevant": hit.relevant}
        for hit in hits
    ]
    drawn = Saying("", local_only=any(hit.item.local_only for hit in hits))
    return Result(hits, drawn, data={"results": results, "degraded": found.degraded})


@action(Effect.ADD, UNDO, tool=True, mcp=True, may_replace=True)
def remember(
    run: Run,
    fact: Words,
    *,
    quote: str = "",
    replaces: str | None = None,
    pinned: bool = False,
    local_only: bool = False,
) -> Result[Fact | None]:
    """Keep one lasting fact that the user told you, as a short sentence such as "I live in
    Ghent". It may update an earlier fact, whose history is kept. For longer text, use save_note."""
    run.services.settings().need_memory()
    if run.message_id:
        return _changed(_from_message(run, fact, quote, replaces), run)
    db, account, book = run.db, run.account, run.use(Facts)
    claim, scope = run.use(Reader).claim_of(fact, run.now.date()), Scope.of_chat(account)
    private = local_only or run.caller.local_only
    source = Source("client" if run.door == "mcp" else "user", run.now, local_only=private)
    # Otherwise the answer would tell whether a guess at a hidden fact was right.
    local = select(facts.c.id).filter_by(account_id=account.id, local_only=True)
    hidden = set() if run.caller.sees_local else set(db.scalars(local))
    change = book.learn(db, account, scope, claim, source, beside=hidden)
    change = change or book.add(db, account, scope, claim, source)
    book.amend(db, account, change.fact.id, {"pinned": True} if pinned else {})
    run.use(Reader).report(db, account, change, None)
    return _changed(change, run)


@action(Effect.ADD, UNDO)
def keep_claims(run: Run, *, claims: Sequence[Claim]) -> Result[None]:
    """What the rules read in this message."""
    run.use(Reader).keep(run.db, run.account, _entry(run), claims)
    return Result(None)


@action(Effect.CHANGE)
def drop_claims(run: Run, *, about: Sequence[str]) -> Result[None]:
    """What the rules took for facts in this message has turned out to be a request about these."""
    for receipt in run.receipts():
        fact = queries.find(run.db, run.account, receipt.ref) if receipt.kind == UNDO.kind else None
        if fact and not fact.critical and any(share_in(each, fact.quote) >= 0.5 for each in about):
            run.use(Facts).unsay(run.db, run.account, [receipt.undo["statement"]])
            receipts.drop_one(run.db, receipt.id)
    return Result(None)


@action(Effect.CHANGE)
def disregard_message(run: Run) -> Result[None]:
    """It was a command, and holds no fact."""
    run.use(Reader).disregard(run.db, run.account, run.heard.message_id)
    return Result(None)


@action(Effect.CHANGE, UNDO)
def edit_fact(run: Run, id: str, text: str | None, pinned: bool | None) -> Result[Fact]:
    db, account, book = run.db, run.account, run.use(Facts)
    if text:
        change = book.edit(db, account, id, run.use(Reader).claim_of(text, run.now.date()))
        run.use(Reader).report(db, account, change, run.message_id)
    if pinned:
        book.confirm(db, account, id)
    return Result(book.amend(db, account, id, {} if pinned is None else {"pinned": pinned}))


@action(Effect.CHANGE)
def confirm_fact(run: Run, id: str) -> Result[None]:
    """Say that a fact from an import is still true."""
    run.use(Facts).confirm(run.db, run.account, id)
    return Result(None)


@action(Effect.CHANGE, UNDO)
def end_fact(run: Run, id: str) -> Result[Fact | None]:
    """It is true no longer, and stays as history."""
    old = queries.get(run.db, run.account, id)
    source = Source("user", max(run.now, old.said_at), run.message_id)
    change = run.use(Facts).end(run.db, run.account, old, source)
    run.use(Reader).report(run.db, run.account, change, run.message_id)
    return _changed(change, run)


@action(Effect.CHANGE, RESTORED)
def take_back_fact(run: Run, id: str) -> Result[None]:
    """Take back its last change."""
    db, account = run.db, run.account
    said = queries.statements_of(db, queries.get(db, account, id).id)
    last = versions(said)[-1]
    undone = (last.ended_by,) if last.ended_by else last.said
    if len(undone) == len(said):
        raise Conflict("This fact has never changed. To be rid of it, delete it.")
    run.use(Facts).unsay(db, account, [statement.id for statement in undone])
    run.use(Reader).leave(db, account, [s.message_id for s in undone if s.message_id])
    fact = queries.get(db, account, id)
    text = f"True again: {one_line(fact.text, 200)}"
    receipt = run.receipt(RESTORED.kind, text, id) if last.ended_by else None
    return Result(None, Saying.of(text, fact), receipt)


@action(Effect.CHANGE)
def mark_memory(run: Run, id: str, mark: marks.Mark, on: bool) -> Result[None]:
    """Any memory, by the id that recall gives."""
    marks.set_mark(run.db, run.use(Facts), run.account, id, mark, on, run.services.clock())
    return Result(None)


def _ask_to_delete(run: Run, id: str) -> Question:
    fact = queries.get(run.db, run.account, id)
    asked = f'Delete the fact “{one_line(fact.text, 200)}” for good? Say "yes" to go ahead.'
    return Question(Saying.of(asked, fact), [delete_fact(id)])


@action(Effect.DESTROY, FINAL, ask=_ask_to_delete, standalone=True)
def delete_fact(run: Run, id: str) -> Result[str]:
    """With its history and relations. The messages that said it stay, muted."""
    with run.services.store.read() as db:
        queries.get(db, run.account, id)
    warning = run.use(FactEraser).delete(run.account, id)
    with run.services.store.write() as db:
        done = deleted(Run(run.caller, run.services, db), "The fact", id)
    return Result(warning, Saying(f"{done.said.text} {warning}".strip()), done.receipt)


def _entry(run: Run) -> journal.Entry:
    if not (entry := journal.find(run.db, run.account, run.heard.message_id)):
        raise NotFound("The message has been deleted.")
    return entry


def _from_message(run: Run, text: str, quote: str, replaces: str | None) -> Change | None:
    proposal: Proposal | None = Proposal(text, quote, replaces)
    if run.door == "tool":
        found = Talk.of(run.heard.text).source_of(text)
        proposal = believed(text, found, run.heard.text)
    if not proposal:
        raise InvalidInput("The user's last message does not state that. Nothing was kept.")
    change = run.use(Reader).add(run.db, run.account, _entry(run), proposal)
    if change and change.event in ("updated", "ended") and run.door == "tool":
        raise Conflict("That would replace a known fact, which a tool may not do.")
    return change


def _changed(change: Change | None, run: Run) -> Result[Fact | None]:
    if not change:
        return Result(None, data={"change": "known already"})
    fact = change.fact
    given = [r for r in run.receipts() if r.undo.get("statement") == change.statement_id]
    said = Saying(given[0].text if given else "", local_only=fact.local_only)
    data = {"id": fact.id, "text": fact.text, "change": change.event}
    return Result(fact, said, given[0] if given else None, data)
