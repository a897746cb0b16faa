"""What lets someone in."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, LargeBinary, Table, Text

from lyra.store.schema.base import Time, account_column, metadata

tokens = Table(
    "tokens",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("kind", Text, nullable=False),
    Column("digest", LargeBinary, nullable=False),
    Column("label", Text, nullable=False),
    Column("read_only", Boolean, nullable=False),
    Column("project_id", Text, ForeignKey("projects.id", ondelete="CASCADE")),
    # A login ends with the token that made it.
    Column("parent_id", Text, ForeignKey("tokens.id", ondelete="CASCADE")),
    Column("created_at", Time, nullable=False),
    Column("expires_at", Time),
    Index("tokens_by_digest", "digest", unique=True),
)
