"""Accounts, the journal, searchable items, traces and jobs."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    text,
)

from lyra.store.schema.base import Serial, Time, account_column, in_session, metadata

accounts = Table(
    "accounts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("owner", Boolean, nullable=False),
    Column("tz", Text),  # the zone that a client last sent
    Column("secret", LargeBinary, nullable=False),  # keys the hashes of its messages
    Column("removals", Integer, nullable=False),  # rises when items go, so that caches can tell
    Column("created_at", Time, nullable=False),
    sqlite_autoincrement=True,
)

sessions = Table(
    "sessions",
    metadata,
    account_column(primary_key=True),
    Column("id", Text, primary_key=True),
    Column("title", Text),
    Column("local_only", Boolean, nullable=False),
    Column("created_at", Time, nullable=False),
    Column("updated_at", Time, nullable=False),
    Index("sessions_by_time", "account_id", "updated_at", "id"),
)

messages = Table(
    "messages",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("session_id", Text, nullable=False),
    # No foreign key: a forgotten parent leaves its children where they are.
    Column("parent_id", Text),
    Column("position", Integer, nullable=False),
    Column("active", Boolean, nullable=False),
    Column("role", Text, nullable=False),
    Column("name", Text),
    Column("content", Text, nullable=False),
    Column("digest", LargeBinary, nullable=False),
    Column("at", Time, nullable=False),
    Column("tz", Text, nullable=False),
    Column("origin", Text, nullable=False),  # live or imported
    Column("cut", Boolean, nullable=False),  # a reply that broke off
    Column("local_only", Boolean, nullable=False),  # made from something that is
    Column("by_code", Integer, nullable=False, server_default=text("0")),  # characters at its end
    in_session(),
    Index("messages_by_position", "account_id", "session_id", "position"),
    Index("messages_by_digest", "account_id", "digest"),
)

# Everything that recall can find, in slices. Rebuildable from the rows that `ref` points at.
items = Table(
    "items",
    metadata,
    Column("id", Serial, primary_key=True),
    account_column(),
    Column("kind", Text, nullable=False),
    Column("ref", Text, nullable=False),
    Column("slice", Integer, nullable=False),
    Column("message_id", Text, ForeignKey("messages.id", ondelete="CASCADE")),
    Column("session_id", Text),
    Column("position", Integer),
    Column("role", Text),
    Column("name", Text),
    Column("at", Double, nullable=False),  # Unix seconds: ranking does sums with it
    Column("text", Text, nullable=False),
    Column("terms", Text, nullable=False),  # space-separated; feeds the text index
    Column("local_only", Boolean, nullable=False),
    Column("traits", Integer, nullable=False),  # bits of `language.kinds.traits.Trait`
    Column("twin", BigInteger, nullable=False),  # equal for the same words by one speaker
    Column("about_from", Double),  # the days that it speaks of
    Column("about_until", Double),
    Column("embedded_by", Text, nullable=False),  # a model, or one of `items.WAITING`
    Index("items_by_ref", "ref"),
    Index("items_by_message", "message_id"),
    Index("items_by_position", "account_id", "session_id", "position"),
    Index("items_by_time", "account_id", "at"),
    Index("items_by_embedder", "embedded_by", "at", "id"),
    sqlite_autoincrement=True,
)

vectors = Table(
    "vectors",
    metadata,
    # Rises in order of commit, so that a process can ask for what it has not seen.
    Column("serial", Serial, primary_key=True),
    account_column(),
    Column("item_id", Serial, ForeignKey("items.id", ondelete="CASCADE"), nullable=False),
    Column("model", Text, nullable=False),
    Column("plain", LargeBinary, nullable=False),
    Column("in_context", LargeBinary),
    Column("words", LargeBinary),
    Index("vectors_by_item", "item_id", unique=True),
    sqlite_autoincrement=True,
)

turns = Table(
    "turns",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("session_id", Text, nullable=False),
    Column("message_id", Text, ForeignKey("messages.id", ondelete="CASCADE"), nullable=False),
    Column("reply_id", Text, ForeignKey("messages.id", ondelete="SET NULL")),
    Column("at", Time, nullable=False),
    Column("trace", JSON, nullable=False),  # holds no text of the user's
    Column("prompt", JSON(none_as_null=True)),
    Column("rating", Integer),
    in_session(),
    Index("turns_by_session", "account_id", "session_id"),
    Index("turns_by_message", "message_id"),
    Index("turns_by_reply", "reply_id"),
    Index("turns_by_time", "at"),
)

turn_memories = Table(
    "turn_memories",
    metadata,
    Column("turn_id", Text, ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True),
    Column("rank", Integer, primary_key=True),
    account_column(),
    # By source, not by item id, so that a trace outlives a rebuild of the index.
    Column("ref", Text, nullable=False),
    Column("slice", Integer, nullable=False),
    Column("score", Double, nullable=False),
    Column("why", JSON, nullable=False),
    Index("turn_memories_by_ref", "ref"),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Serial, primary_key=True),
    account_column(),
    Column("kind", Text, nullable=False),
    Column("key", Text, nullable=False),  # what to work on: an id, never the user's text
    Column("state", Text, nullable=False),  # waiting, running or failed; finished jobs are deleted
    Column("attempts", Integer, nullable=False),
    Column("run_at", Time, nullable=False),  # of a running job: when its lease ends
    Column("lease", Text),
    Column("error", Text),
    Index("jobs_by_time", "state", "run_at"),
    Index(
        "jobs_waiting_once",
        "account_id",
        "kind",
        "key",
        unique=True,
        sqlite_where=text("state = 'waiting'"),
        postgresql_where=text("state = 'waiting'"),
    ),
    sqlite_autoincrement=True,
)
