"""Projects."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Table, Text

from lyra.store.schema.base import Time, account_column, in_session, metadata


def _project() -> Column[str]:
    return Column("project_id", Text, ForeignKey("projects.id", ondelete="CASCADE"), nullable=False)


def _source() -> Column[str]:
    return Column("message_id", Text, ForeignKey("messages.id", ondelete="SET NULL"))


projects = Table(
    "projects",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    _source(),
    Column("name", Text, nullable=False),
    Column("aliases", JSON, nullable=False),
    Column("status", Text, nullable=False),
    Column("local_only", Boolean, nullable=False),
    Column("created_at", Time, nullable=False),
    Column("active_at", Time, nullable=False),
    Index("projects_by_account", "account_id"),
    Index("projects_by_message", "message_id"),
)

decisions = Table(
    "decisions",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    _project(),
    _source(),
    Column("text", Text, nullable=False),
    Column("quote", Text, nullable=False),
    Column("at", Time, nullable=False),
    Column("replaced_by", Text, ForeignKey("decisions.id", ondelete="SET NULL")),
    Index("decisions_by_project", "project_id"),
    Index("decisions_by_message", "message_id"),
    Index("decisions_by_successor", "replaced_by"),
)

tasks = Table(
    "tasks",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    _project(),
    _source(),
    Column("text", Text, nullable=False),
    Column("at", Time, nullable=False),
    Column("status", Text, nullable=False),
    Index("tasks_by_project", "project_id"),
    Index("tasks_by_message", "message_id"),
)

project_messages = Table(
    "project_messages",
    metadata,
    Column("message_id", Text, ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    Column("project_id", Text, ForeignKey("projects.id", ondelete="CASCADE"), primary_key=True),
    account_column(),
    Index("project_messages_by_project", "project_id"),
)

# Sessions that are wholly a project's.
project_sessions = Table(
    "project_sessions",
    metadata,
    account_column(primary_key=True),
    Column("session_id", Text, primary_key=True),
    _project(),
    in_session(),
    Index("project_sessions_by_project", "project_id"),
)

# Reminders that were given to a project. Those set in talk about it are its own without a row.
project_reminders = Table(
    "project_reminders",
    metadata,
    Column("reminder_id", Text, ForeignKey("reminders.id", ondelete="CASCADE"), primary_key=True),
    account_column(),
    _project(),
    Index("project_reminders_by_project", "project_id"),
)
