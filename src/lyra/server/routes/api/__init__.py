"""`/api`: one module for each thing that she keeps."""

from fastapi import APIRouter

from lyra.server.routes.api import (
    agenda,
    calendars,
    channels,
    character,
    dream,
    facts,
    forget,
    imports,
    ledgers,
    modes,
    notes,
    perceive,
    projects,
    ratings,
    recall,
    receipts,
    reminders,
    sessions,
    turns,
)

router = APIRouter()
for part in (
    *(sessions, turns, perceive, receipts),
    *(imports, facts, recall, forget),
    *(reminders, agenda, calendars, channels),
    *(projects, ledgers, notes),
    *(character, modes, ratings, dream),
):
    router.include_router(part.router)
