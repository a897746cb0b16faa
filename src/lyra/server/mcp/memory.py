"""Searching memory, and adding to it."""

import asyncio
from typing import Annotated, Literal

from pydantic import Field
from sqlalchemy import select

from lyra.memory.facts import Scope, Source
from lyra.server.mcp.shapes import Answer, Caller, ProjectName, Tool
from lyra.store.schema import facts
from lyra.turn.tools.shapes import Arguments, Prose, Words

SPARE = 100  # more are fetched than asked for, since some may be hidden
_SHOWN = ("id", "kind", "text", "at", "role", "name", "title", "place", "outdated")


class Recall(Arguments):
    """Search what the user has said before, with their facts, notes and documents. Best first.
    Ask in a plain sentence. `relevant` is false for a weak match, and `outdated` is true for
    what no longer holds."""

    query: Annotated[Prose, Field(max_length=5000)]
    top_k: int = Field(8, ge=1, le=50)
    kinds: list[Literal["message", "fact", "note", "document"]] | None = None
    project: ProjectName | None = Field(None, description="Favour this project's material")


class Remember(Arguments):
    """Keep one lasting fact that the user told you, as a short sentence such as "I live in
    Ghent". It may update an earlier fact, whose history is kept. For longer text, use save_note."""

    fact: Words


async def _recall(caller: Caller, given: Recall) -> Answer:
    lyra, account = caller.lyra, caller.account

    def things() -> list[str]:
        with lyra.store.read() as db:
            project = caller.project_id(db, given.project)
        return lyra.notebook.things_of(account, project)

    now, favoured = await asyncio.to_thread(lyra.now, account), await asyncio.to_thread(things)
    found = await lyra.recall.search(
        account,
        given.query,
        given.top_k + SPARE,
        now=now,
        kinds=given.kinds,
        local_only=caller.local,
        among=favoured if caller.grant.project_id else None,
        favoured=favoured,
    )
    assert now.tzinfo
    results = [
        {key: value for key, value in hit.shown(now.tzinfo).items() if key in _SHOWN and value}
        | {"relevant": hit.relevant}
        for hit in found.memories
        if caller.shows(hit.item) and not hit.muted
    ]
    return {"results": results[: given.top_k], "degraded": found.degraded}


def _remember(caller: Caller, given: Remember) -> Answer:
    lyra, account = caller.lyra, caller.account
    lyra.settings.need_memory()
    now, scope = lyra.now(account), Scope.of_chat(account)
    claim = lyra.reader.claim_of(given.fact, now.date())
    source = Source("client", now, local_only=caller.local)
    with lyra.store.write() as db:
        lyra.facts.lock(db, account)
        # Otherwise the answer would tell whether a guess at a hidden fact was right.
        private = select(facts.c.id).filter_by(account_id=account.id, local_only=True)
        hidden = set() if caller.local else set(db.scalars(private))
        change = lyra.facts.learn(db, account, scope, claim, source, beside=hidden)
        change = change or lyra.facts.add(db, account, scope, claim, source)
    return {"id": change.fact.id, "text": change.fact.text, "change": change.event}


TOOLS = (
    Tool("recall", Recall, _recall),
    Tool("remember", Remember, _remember, "changes", in_project=False),
)
