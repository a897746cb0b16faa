"""Deleting memories, for good. The journal keeps its messages."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query

from lyra.app import App
from lyra.errors import NotFound
from lyra.memory.facts import Scope, queries, scopes
from lyra.server.access import Lyra, Who
from lyra.server.routes.neomem.asked import Ids, scope_of
from lyra.server.routes.neomem.shown import Gone
from lyra.store.accounts import Account

router = APIRouter()


@router.delete("/memories/{memory_id}", response_model_exclude_none=True)
def delete_memory(memory_id: str, lyra: Lyra, account: Who) -> Gone:
    """With its history and relations."""
    with lyra.store.read() as db:
        if queries.find(db, account, memory_id) is None:
            raise NotFound("No memory has that id.")
    lyra.submissions.drop_sources(account, [memory_id])
    report = lyra.forgetting.delete_facts(account, [memory_id])
    return Gone(message="Memory deleted successfully", note=report.warning or None)


@router.delete("/memories", response_model_exclude_none=True)
def delete_memories(ids: Annotated[Ids, Query()], lyra: Lyra, account: Who) -> Gone:
    return _empty(lyra, account, ids.scope(), "All relevant memories deleted")


@router.delete("/entities/{kind}/{entity_id:path}", response_model_exclude_none=True)
def delete_entity(
    kind: Literal["user", "agent", "run"], entity_id: str, lyra: Lyra, account: Who
) -> Gone:
    return _empty(lyra, account, scope_of({f"{kind}_id": entity_id}), "Entity deleted")


@router.post("/reset", response_model_exclude_none=True)
def reset(lyra: Lyra, account: Who) -> Gone:
    """Every fact of this account, in every scope."""
    return _empty(lyra, account, Scope(), "All memories reset")


def _empty(lyra: App, account: Account, scope: Scope, message: str) -> Gone:
    lyra.submissions.drop(account, scope)
    with lyra.store.read() as db:
        ids = scopes.ids_where(db, account, scopes.within(scope))
    report = lyra.forgetting.delete_facts(account, ids, mute=False)
    return Gone(message=message, note=report.warning or None)
