"""The settings page. What concerns the whole installation is for the owner alone."""

from fastapi import APIRouter, Depends

from lyra.server.access import owner_only
from lyra.server.routes.page.settings import models, people, phone, privacy, tokens, upkeep

router = APIRouter()
for part in (tokens, phone, privacy):
    router.include_router(part.router)
for part in (models, people, upkeep):
    router.include_router(part.router, dependencies=[Depends(owner_only)])
