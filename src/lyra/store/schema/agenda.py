"""Reminders, and what becomes of them."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, Table, Text

from lyra.store.schema.base import Time, account_column, metadata

reminders = Table(
    "reminders",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("message_id", Text, ForeignKey("messages.id", ondelete="SET NULL")),  # of the quote
    Column("text", Text, nullable=False),
    Column("quote", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("explicit", Boolean, nullable=False),
    Column("status", Text, nullable=False),
    Column("someday", Boolean, nullable=False),
    Column("topic", Text),
    Column("tz", Text, nullable=False),
    Column("due", Time),  # of a repeating one: its next occurrence
    Column("timed", Boolean, nullable=False),  # false if only the day was said
    Column("rrule", Text),
    Column("start", Text),  # the wall-clock time that the rule counts from
    Column("snoozed_until", Time),
    Column("next_at", Time),  # when she next looks at it
    Column("ignored", Integer, nullable=False),  # nudges since the user last took notice
    Column("nudged_at", Time),
    Column("local_only", Boolean, nullable=False),
    Column("created_at", Time, nullable=False),
    Column("closed_at", Time),
    Index("reminders_by_status", "account_id", "status"),
    Index("reminders_by_message", "message_id"),
)

inbox = Table(
    "inbox",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("reminder_id", Text, ForeignKey("reminders.id", ondelete="CASCADE")),
    Column("text", Text, nullable=False),
    Column("at", Time, nullable=False),
    Column("asked", Boolean, nullable=False),  # the others count towards the daily cap
    Column("told", Boolean, nullable=False),  # in a chat
    Column("read", Boolean, nullable=False),
    Column("local_only", Boolean, nullable=False),
    Column("due", Time),  # the occurrence that it is about
    Column("answered", Boolean, nullable=False),  # with Done or Snooze
    Index("inbox_by_time", "account_id", "at", "id"),
    Index("inbox_by_reminder", "reminder_id"),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("item_id", Text, ForeignKey("inbox.id", ondelete="CASCADE"), nullable=False),
    Column("channel", Text, nullable=False),  # a keyed hash of its URL, which is a secret
    Column("state", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("detail", Text),
    Column("sent_at", Time),
    Index("deliveries_by_item", "item_id"),
)

# What she asked after a message. The next one may answer it.
questions = Table(
    "questions",
    metadata,
    Column("message_id", Text, ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    Column("kind", Text, primary_key=True),
    account_column(),
    Column("about", JSON, nullable=False),
)

preferences = Table(
    "preferences",
    metadata,
    account_column(primary_key=True),
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)
