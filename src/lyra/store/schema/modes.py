"""Modes, and what cash mode adds to a ledger's rows."""

from sqlalchemy import JSON, Column, ForeignKey, Index, Table, Text

from lyra.store.schema.base import Time, account_column, in_session, metadata

# The user's own. The built-in ones are a file in the package.
modes = Table(
    "modes",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("name", Text, nullable=False),
    Column("tools", JSON, nullable=False),
    Column("guidance", Text, nullable=False),
    Index("modes_by_name", "account_id", "name", unique=True),
)

session_modes = Table(
    "session_modes",
    metadata,
    account_column(primary_key=True),
    Column("session_id", Text, primary_key=True),
    Column("mode", Text, nullable=False),  # its id
    Column("cautioned_at", Time),
    in_session(),
)

cash_moves = Table(
    "cash_moves",
    metadata,
    Column("row_id", Text, ForeignKey("ledger_rows.id", ondelete="CASCADE"), primary_key=True),
    account_column(),
    Column("kind", Text, nullable=False),
)
