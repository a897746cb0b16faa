"""Notes."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, Table, Text

from lyra.store.schema.base import Time, account_column, metadata

notes = Table(
    "notes",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("project_id", Text, ForeignKey("projects.id", ondelete="SET NULL")),
    Column("revision", Integer, nullable=False),  # the current one
    Column("local_only", Boolean, nullable=False),
    Column("created_at", Time, nullable=False),
    Index("notes_by_account", "account_id"),
    Index("notes_by_project", "project_id"),
)

# Each holds the whole note as it was then.
note_revisions = Table(
    "note_revisions",
    metadata,
    Column("note_id", Text, ForeignKey("notes.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    account_column(),
    Column("title", Text, nullable=False),
    Column("tags", JSON, nullable=False),
    Column("at", Time, nullable=False),
    Column("text", Text, nullable=False),
)

# The messages that a revision came from.
note_sources = Table(
    "note_sources",
    metadata,
    Column("note_id", Text, ForeignKey("notes.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("message_id", Text, ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    account_column(),
    Index("note_sources_by_message", "message_id"),
)
