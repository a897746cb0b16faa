"""`/api/ui`: routes for Lyra's own page. They are private, and change with it."""

from fastapi import APIRouter

from lyra.server.routes.page import (
    browsing,
    chat,
    deleting,
    herself,
    notebook,
    nudges,
    session_search,
    settings,
    status,
    today,
    transcript,
    welcome,
)

router = APIRouter()
for part in (
    *(status, welcome, chat, transcript, session_search, deleting),
    *(browsing, nudges, today, notebook, herself, settings),
):
    router.include_router(part.router)
