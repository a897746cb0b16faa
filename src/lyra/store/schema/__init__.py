"""The tables as they are today. `migrations/` makes them; a test keeps the two in step."""

from lyra.store.schema.agenda import deliveries, inbox, preferences, questions, reminders
from lyra.store.schema.base import metadata
from lyra.store.schema.calendars import (
    calendar_events,
    calendar_forgotten,
    calendar_times,
    calendars,
)
from lyra.store.schema.character import character_edits
from lyra.store.schema.dream import dream_log, thought_sources, thoughts, undreamt
from lyra.store.schema.journal import (
    accounts,
    items,
    jobs,
    messages,
    sessions,
    turn_memories,
    turns,
    vectors,
)
from lyra.store.schema.learning import feedback
from lyra.store.schema.ledgers import ledger_rows, ledgers
from lyra.store.schema.library import imports, passages, sources
from lyra.store.schema.memory import (
    fact_keys,
    facts,
    forgotten,
    marks,
    receipts,
    relations,
    statements,
    submissions,
    summaries,
    unread,
)
from lyra.store.schema.modes import cash_moves, modes, session_modes
from lyra.store.schema.notes import note_revisions, note_sources, notes
from lyra.store.schema.projects import (
    decisions,
    project_messages,
    project_reminders,
    project_sessions,
    projects,
    tasks,
)
from lyra.store.schema.tokens import tokens

__all__ = [
    "accounts",
    "calendar_events",
    "calendar_forgotten",
    "calendar_times",
    "calendars",
    "cash_moves",
    "character_edits",
    "decisions",
    "deliveries",
    "dream_log",
    "fact_keys",
    "facts",
    "feedback",
    "forgotten",
    "imports",
    "inbox",
    "items",
    "jobs",
    "ledger_rows",
    "ledgers",
    "marks",
    "messages",
    "metadata",
    "modes",
    "note_revisions",
    "note_sources",
    "notes",
    "passages",
    "preferences",
    "project_messages",
    "project_reminders",
    "project_sessions",
    "projects",
    "questions",
    "receipts",
    "relations",
    "reminders",
    "session_modes",
    "sessions",
    "sources",
    "statements",
    "submissions",
    "summaries",
    "tasks",
    "thought_sources",
    "thoughts",
    "tokens",
    "turn_memories",
    "turns",
    "undreamt",
    "unread",
    "vectors",
]
