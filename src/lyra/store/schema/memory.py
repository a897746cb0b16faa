"""What is made from the journal: facts, the graph, summaries and receipts."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from lyra.store.schema.base import Serial, Time, account_column, in_session, metadata


def _fact(*, primary_key: bool = False) -> Column[str]:
    fact = ForeignKey("facts.id", ondelete="CASCADE")
    return Column("fact_id", Text, fact, nullable=False, primary_key=primary_key)


def _source() -> Column[str]:
    return Column("message_id", Text, ForeignKey("messages.id", ondelete="CASCADE"))


facts = Table(
    "facts",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    # Its scope, and who spoke if messages name them. Empty where unset.
    Column("user_id", Text, nullable=False),
    Column("agent_id", Text, nullable=False),
    Column("run_id", Text, nullable=False),
    Column("speaker", Text, nullable=False),
    Column("pinned", Boolean, nullable=False),
    Column("details", JSON(none_as_null=True)),  # a client's metadata
    Column("expires", Text),  # YYYY-MM-DD
    Column("created_at", Time, nullable=False),
    Column("updated_at", Time),
    # The rest follows from its statements.
    Column("version", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Column("quote", Text, nullable=False),
    Column("claim", JSON, nullable=False),
    Column("message_id", Text),
    Column("said_at", Time, nullable=False),  # the last time
    Column("true_from", Time, nullable=False),
    Column("true_until", Time),
    Column("strength", Integer, nullable=False),
    Column("critical", Boolean, nullable=False),
    Column("local_only", Boolean, nullable=False),
    Column("unconfirmed", Boolean, nullable=False),  # only imports have said it
    Index("facts_by_scope", "account_id", "user_id", "said_at"),
    Index("facts_in_profile", "account_id", "critical", "pinned"),
)

# Each time that a fact was said, changed or ended.
statements = Table(
    "statements",
    metadata,
    Column("id", Serial, primary_key=True),
    account_column(),
    _fact(),
    Column("version", Integer, nullable=False),  # equal for those that say the same
    Column("ends", Boolean, nullable=False),
    Column("text", Text, nullable=False),
    Column("quote", Text, nullable=False),
    Column("claim", JSON, nullable=False),
    _source(),
    Column("made_by", Text, nullable=False),  # code, model, user, client or import
    Column("role", Text),
    Column("actor", Text),
    Column("said_at", Time, nullable=False),
    Column("recorded_at", Time, nullable=False),
    # For one that has no message to tell these.
    Column("import_id", Text),
    Column("digest", LargeBinary),  # by which an imported memory is known again
    Column("local_only", Boolean),
    Index("statements_by_digest", "digest"),
    Index("statements_by_fact", "fact_id"),
    Index("statements_by_message", "message_id"),
    sqlite_autoincrement=True,
)

# Finds the facts that a new claim may bear on. Rebuildable.
fact_keys = Table(
    "fact_keys",
    metadata,
    _fact(primary_key=True),
    Column("key", Text, primary_key=True),
    account_column(),
    Index("fact_keys_by_key", "account_id", "key"),
)

# The graph's edges; its entities are their ends. Rebuildable.
relations = Table(
    "relations",
    metadata,
    Column("id", Serial, primary_key=True),
    account_column(),
    _fact(),
    Column("source", Text, nullable=False),  # empty for the speaker
    Column("relation", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("source_key", Text, nullable=False),
    Column("target_key", Text, nullable=False),
    Column("true_from", Time, nullable=False),
    Column("true_until", Time),
    Index("relations_by_fact", "fact_id"),
    Index("relations_by_source", "account_id", "source_key", "relation"),
    Index("relations_by_target", "account_id", "target_key"),
)

marks = Table(
    "marks",
    metadata,
    Column("ref", Text, primary_key=True),  # the id of any memory
    Column("mark", Text, primary_key=True),  # outdated or muted
    account_column(),
)

# The user's messages that have not been read for facts yet.
unread = Table(
    "unread",
    metadata,
    Column("message_id", Text, ForeignKey("messages.id", ondelete="CASCADE"), primary_key=True),
    account_column(),
    Column("at", Time, nullable=False),
    Column("position", Integer, nullable=False),
    Index("unread_by_time", "account_id", "at", "position"),
)

# What a client sent to `POST /memories`, until a model has read it.
submissions = Table(
    "submissions",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("user_id", Text, nullable=False),
    Column("agent_id", Text, nullable=False),
    Column("run_id", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("options", JSON, nullable=False),
    Column("at", Time, nullable=False),
)

receipts = Table(
    "receipts",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    _source(),
    Column("kind", Text, nullable=False),
    Column("ref", Text, nullable=False),  # what was made or changed
    Column("text", Text, nullable=False),
    Column("undo", JSON, nullable=False),
    Column("undone", Boolean, nullable=False),
    Column("serial", Integer, nullable=False),  # among its message's
    Column("at", Time, nullable=False),
    Index("receipts_by_message", "message_id"),
    Index("receipts_by_ref", "ref"),
)

# A cache.
summaries = Table(
    "summaries",
    metadata,
    account_column(primary_key=True),
    Column("session_id", Text, primary_key=True),
    Column("level", Text, primary_key=True),
    Column("message_id", Text, ForeignKey("messages.id", ondelete="CASCADE"), nullable=False),
    Column("text", Text, nullable=False),
    Column("stamp", LargeBinary, nullable=False),  # of the messages that it covers
    Column("history_start", Integer),  # of the prompt that showed it
    in_session(),
    Index("summaries_by_message", "message_id"),
)

# Keyed hashes of forgotten messages, so that a copy is not stored again, and of chats that are
# off the record.
forgotten = Table(
    "forgotten",
    metadata,
    account_column(primary_key=True),
    Column("digest", LargeBinary, primary_key=True),
)
