"""Mem0's REST API, in its old and its new shape at once. docs/api/mem0.md describes it."""

from fastapi import APIRouter

from lyra.server.routes.neomem import deleting, reading, refusals, writing

router = APIRouter(tags=["mem0"])
for part in (writing, reading, deleting, refusals):
    router.include_router(part.router)
