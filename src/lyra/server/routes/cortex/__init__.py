"""Cortex: `/chat`, `/reason`, `/ingest` and `/debug`."""

from fastapi import APIRouter

from lyra.server.routes.cortex import debug, talk

router = APIRouter()
for part in (talk, debug):
    router.include_router(part.router)
