"""The parts of her character that the user has rewritten."""

from sqlalchemy import JSON, Column, Table, Text

from lyra.store.schema.base import account_column, metadata

character_edits = Table(
    "character_edits",
    metadata,
    account_column(primary_key=True),
    Column("part", Text, primary_key=True),  # anchor, values or preferences
    Column("lines", JSON, nullable=False),
)
