"""Adding and changing memories."""

import asyncio
from dataclasses import replace
from typing import Any

from fastapi import APIRouter

from lyra.errors import InvalidInput, NotFound
from lyra.memory.facts import Source, queries
from lyra.memory.facts.submissions import Outcome, Said
from lyra.server.access import Lyra, Who
from lyra.server.routes.neomem import asked, shown

router = APIRouter()
PROCEDURAL = "procedural_memory"


@router.post("/memories", response_model_exclude_unset=True)
async def add_memories(body: asked.Addition, lyra: Lyra, account: Who) -> shown.Added:
    """Learn the facts in the user's messages; with `infer: false`, keep each message as it is."""
    scope = body.scope()
    lyra.settings.need_memory()
    if body.memory_type not in (None, PROCEDURAL):
        raise InvalidInput(f"memory_type can only be {PROCEDURAL}.")
    source = Source(
        "code",
        await asyncio.to_thread(lyra.now, account),
        details=asked.checked_metadata(body.metadata),
        expires=asked.checked_expiry(body.expiration_date),
    )
    said = [
        Said(message.role.lower(), message.content, message.name or None)
        for message in body.messages
        if message.content.strip() and message.role.lower() not in ("system", "developer")
    ]
    procedural = bool(body.memory_type and scope.agent_id and said)
    if procedural:
        said = [Said("assistant", "\n".join(f"{each.role}: {each.text}" for each in said))]
        source = replace(source, details={**(source.details or {}), "memory_type": PROCEDURAL})
    if procedural or body.infer is False:
        for each in said:
            asked.checked_text(each.text)
        source = replace(source, made_by="client")
        keep = lyra.submissions.verbatim
        outcome = Outcome(await asyncio.to_thread(keep, account, scope, said, source))
    else:
        outcome = await lyra.submissions.infer(account, scope, said, source, body.prompt or "")

    def report() -> shown.Added:
        with lyra.store.read() as db:
            return shown.added(db, account, outcome.changes)

    added = await asyncio.to_thread(report)
    if outcome.left:
        added.pending = outcome.left
    return added


@router.put("/memories/{memory_id}")
def update_memory(memory_id: str, body: asked.Update, lyra: Lyra, account: Who) -> shown.Done:
    """Metadata is merged into what is there. An `expiration_date` of null takes it away."""
    lyra.settings.need_memory()
    values: dict[str, Any] = {}
    if "expiration_date" in body.model_fields_set:
        values["expires"] = asked.checked_expiry(body.expiration_date)
    claim = None
    if body.text is not None:
        text = asked.checked_text(body.text)
        read = lyra.reader.claim_of(text, lyra.now(account).date())
        claim = replace(read, text=text, quote=text, ends=False)
    with lyra.store.write() as db:
        lyra.facts.lock(db, account)
        fact = queries.find(db, account, memory_id)
        if fact is None or fact.true_until:
            raise NotFound("No memory has that id.")
        if body.metadata is not None:
            values["details"] = asked.checked_metadata({**(fact.details or {}), **body.metadata})
        if not values and not claim:
            raise InvalidInput("Give at least one of text, metadata and expiration_date.")
        if claim and claim.text != fact.text:
            lyra.facts.edit(db, account, fact.id, claim)
        lyra.facts.amend(db, account, fact.id, values | {"updated_at": lyra.clock()})
    return shown.Done(message="Memory updated successfully!")
