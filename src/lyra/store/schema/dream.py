"""What she thought while idle. It is kept apart from what the user said."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Table, Text

from lyra.store.schema.base import Serial, Time, account_column, metadata


def _message() -> Column[str]:
    message = ForeignKey("messages.id", ondelete="CASCADE")
    return Column("message_id", Text, message, primary_key=True)


thoughts = Table(
    "thoughts",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("kind", Text, nullable=False),  # narrative or thread
    Column("topic", Text, nullable=False),  # of a thread
    Column("project_id", Text, ForeignKey("projects.id", ondelete="SET NULL")),
    Column("text", Text, nullable=False),
    Column("made_by", Text, nullable=False),  # code, model or user
    Column("settled", Boolean, nullable=False),  # no model need be asked to word it
    Column("status", Text, nullable=False),  # open, resolved or faded
    Column("at", Time, nullable=False),  # of its last change
    Index("thoughts_by_account", "account_id"),
)

thought_sources = Table(
    "thought_sources",
    metadata,
    Column("thought_id", Text, ForeignKey("thoughts.id", ondelete="CASCADE"), primary_key=True),
    _message(),
    account_column(),
    Column("quote", Text),  # null if only an earlier wording drew on it
    Index("thought_sources_by_message", "message_id"),
)

# Talk behind a thread that was forgotten. She does not dream of it again.
undreamt = Table("undreamt", metadata, _message(), account_column())

dream_log = Table(
    "dream_log",
    metadata,
    Column("id", Serial, primary_key=True),
    account_column(),
    Column("at", Time, nullable=False),
    Column("step", Text, nullable=False),
    Column("text", Text, nullable=False),  # code's own words, never the user's
    Column("thought_id", Text, ForeignKey("thoughts.id", ondelete="CASCADE")),
    Index("dream_log_by_account", "account_id", "id"),
    sqlite_autoincrement=True,
)
