"""Ledgers."""

from sqlalchemy import JSON, Boolean, Column, Date, ForeignKey, Index, Integer, Table, Text

from lyra.store.schema.base import Time, account_column, metadata

ledgers = Table(
    "ledgers",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("message_id", Text, ForeignKey("messages.id", ondelete="SET NULL")),
    Column("name", Text, nullable=False),
    Column("fields", JSON, nullable=False),  # pairs of name and type
    Column("local_only", Boolean, nullable=False),
    Column("created_at", Time, nullable=False),
    Index("ledgers_by_account", "account_id"),
    Index("ledgers_by_message", "message_id"),
)

ledger_rows = Table(
    "ledger_rows",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("ledger_id", Text, ForeignKey("ledgers.id", ondelete="CASCADE"), nullable=False),
    Column("message_id", Text, ForeignKey("messages.id", ondelete="SET NULL")),
    Column("serial", Integer, nullable=False),  # the order of entry
    Column("batch", Text, nullable=False),  # shared by the rows that came in together
    Column("day", Date, nullable=False),
    Column("cells", JSON, nullable=False),  # numbers as text, since SQLite has only floats
    Column("local_only", Boolean, nullable=False),
    Column("removed", Boolean, nullable=False),  # kept for undo
    Index("ledger_rows_by_day", "ledger_id", "day"),
    Index("ledger_rows_by_message", "message_id"),
)
