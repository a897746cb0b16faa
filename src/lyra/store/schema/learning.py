"""What she learns from."""

from sqlalchemy import Column, ForeignKey, Index, Table, Text

from lyra.store.schema.base import Time, account_column, metadata

feedback = Table(
    "feedback",
    metadata,
    Column("turn_id", Text, ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True),
    Column("source", Text, primary_key=True),  # thumb or reaction
    account_column(),
    Column("verdict", Text, nullable=False),
    Column("message_id", Text, ForeignKey("messages.id", ondelete="CASCADE")),  # the reaction
    Column("at", Time, nullable=False),
    Index("feedback_by_time", "account_id", "at"),
    Index("feedback_by_message", "message_id"),
)
