"""Imports, and the chats and documents that they brought."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from lyra.store.schema.base import Time, account_column, in_session, metadata

imports = Table(
    "imports",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("name", Text, nullable=False),  # the path given, or the name of the upload
    Column("uploaded", Boolean, nullable=False),
    Column("category", Text),
    Column("local_only", Boolean, nullable=False),
    Column("tz", Text, nullable=False),
    Column("state", Text, nullable=False),  # running, done or failed
    Column("error", Text),
    Column("counts", JSON, nullable=False),
    Column("log", JSON, nullable=False),  # what was skipped, and why
    Column("done_bytes", BigInteger, nullable=False),
    Column("total_bytes", BigInteger, nullable=False),
    Column("extracted_to", Text),  # the id of the last message that was given to a model
    Column("created_at", Time, nullable=False),
    Column("updated_at", Time, nullable=False),
    Index("imports_by_time", "account_id", "created_at"),
)

# A chat or a document. It belongs to the import that first brought it.
sources = Table(
    "sources",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("import_id", Text, ForeignKey("imports.id", ondelete="CASCADE"), nullable=False),
    Column("key", LargeBinary, nullable=False),  # a keyed hash, by which it is known again
    Column("digest", LargeBinary),  # of a document's whole text
    Column("session_id", Text),  # of a chat
    Column("title", Text),  # of a document
    Column("project_id", Text, ForeignKey("projects.id", ondelete="SET NULL")),  # of a document
    Column("source", Text, nullable=False),
    Column("category", Text),
    Column("local_only", Boolean, nullable=False),
    Column("file_modified", Time, nullable=False),
    Column("imported_at", Time, nullable=False),
    in_session(),
    Index("sources_by_key", "account_id", "key"),
    Index("sources_by_digest", "account_id", "digest"),
    Index("sources_by_session", "account_id", "session_id"),
    Index("sources_by_import", "import_id"),
    Index("sources_by_project", "project_id"),
)

passages = Table(
    "passages",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("source_id", Text, ForeignKey("sources.id", ondelete="CASCADE"), nullable=False),
    Column("number", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Column("place", Text),  # a page or a chapter
    Column("digest", LargeBinary, nullable=False),
    Index("passages_by_source", "source_id"),
)
