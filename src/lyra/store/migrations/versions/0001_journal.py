"""Accounts, the journal, searchable items, traces and jobs."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Time = sa.DateTime(timezone=True)
Serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    _journal()
    _items()
    _traces()
    _jobs()
    if op.get_bind().dialect.name == "sqlite":
        _sqlite_text_index()
    else:
        _postgres_text_index()


def _account() -> sa.Column[int]:
    owner = sa.ForeignKey("accounts.id", ondelete="CASCADE")
    return sa.Column("account_id", sa.Integer, owner, nullable=False)


def _in_session() -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        ["account_id", "session_id"], ["sessions.account_id", "sessions.id"], ondelete="CASCADE"
    )


def _journal() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("owner", sa.Boolean, nullable=False),
        sa.Column("tz", sa.Text),
        sa.Column("secret", sa.LargeBinary, nullable=False),
        sa.Column("removals", sa.Integer, nullable=False),
        sa.Column("created_at", Time, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sessions",
        _account(),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("title", sa.Text),
        sa.Column("local_only", sa.Boolean, nullable=False),
        sa.Column("created_at", Time, nullable=False),
        sa.Column("updated_at", Time, nullable=False),
        sa.PrimaryKeyConstraint("account_id", "id"),
    )
    op.create_index("sessions_by_time", "sessions", ["account_id", "updated_at", "id"])
    op.create_table(
        "messages",
        sa.Column("id", sa.Text, primary_key=True),
        _account(),
        sa.Column("session_id", sa.Text, nullable=False),
        sa.Column("parent_id", sa.Text),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("active", sa.Boolean, nullable=False),
        sa.Column("role", sa.Text, nullable=False),
        sa.Column("name", sa.Text),
        sa.Column("content", sa.Text, nullable=False),
        sa.Column("digest", sa.LargeBinary, nullable=False),
        sa.Column("at", Time, nullable=False),
        sa.Column("tz", sa.Text, nullable=False),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("cut", sa.Boolean, nullable=False),
        sa.Column("local_only", sa.Boolean, nullable=False),
        _in_session(),
    )
    op.create_index("messages_by_position", "messages", ["account_id", "session_id", "position"])
    op.create_index("messages_by_digest", "messages", ["account_id", "digest"])


def _items() -> None:
    op.create_table(
        "items",
        sa.Column("id", Serial, primary_key=True),
        _account(),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("ref", sa.Text, nullable=False),
        sa.Column("slice", sa.Integer, nullable=False),
        sa.Column("message_id", sa.Text, sa.ForeignKey("messages.id", ondelete="CASCADE")),
        sa.Column("session_id", sa.Text),
        sa.Column("position", sa.Integer),
        sa.Column("role", sa.Text),
        sa.Column("name", sa.Text),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("terms", sa.Text, nullable=False),
        sa.Column("local_only", sa.Boolean, nullable=False),
        sa.Column("traits", sa.Integer, nullable=False),
        sa.Column("twin", sa.BigInteger, nullable=False),
        sa.Column("about_from", sa.Double),
        sa.Column("about_until", sa.Double),
        sa.Column("embedded_by", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("items_by_ref", "items", ["ref"])
    op.create_index("items_by_message", "items", ["message_id"])
    op.create_index("items_by_position", "items", ["account_id", "session_id", "position"])
    op.create_index("items_by_time", "items", ["account_id", "at"])
    op.create_index("items_by_embedder", "items", ["embedded_by", "at", "id"])
    op.create_table(
        "vectors",
        sa.Column("serial", Serial, primary_key=True),
        _account(),
        sa.Column("item_id", Serial, sa.ForeignKey("items.id", ondelete="CASCADE"), nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("plain", sa.LargeBinary, nullable=False),
        sa.Column("in_context", sa.LargeBinary),
        sa.Column("words", sa.LargeBinary),
        sqlite_autoincrement=True,
    )
    op.create_index("vectors_by_item", "vectors", ["item_id"], unique=True)


def _traces() -> None:
    op.create_table(
        "turns",
        sa.Column("id", sa.Text, primary_key=True),
        _account(),
        sa.Column("session_id", sa.Text, nullable=False),
        sa.Column(
            "message_id", sa.Text, sa.ForeignKey("messages.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("reply_id", sa.Text, sa.ForeignKey("messages.id", ondelete="SET NULL")),
        sa.Column("at", Time, nullable=False),
        sa.Column("trace", sa.JSON, nullable=False),
        sa.Column("prompt", sa.JSON),
        sa.Column("rating", sa.Integer),
        _in_session(),
    )
    op.create_index("turns_by_session", "turns", ["account_id", "session_id"])
    op.create_index("turns_by_message", "turns", ["message_id"])
    op.create_index("turns_by_reply", "turns", ["reply_id"])
    op.create_index("turns_by_time", "turns", ["at"])
    op.create_table(
        "turn_memories",
        sa.Column(
            "turn_id", sa.Text, sa.ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("rank", sa.Integer, primary_key=True),
        _account(),
        sa.Column("ref", sa.Text, nullable=False),
        sa.Column("slice", sa.Integer, nullable=False),
        sa.Column("score", sa.Double, nullable=False),
        sa.Column("why", sa.JSON, nullable=False),
    )
    op.create_index("turn_memories_by_ref", "turn_memories", ["ref"])


def _jobs() -> None:
    op.create_table(
        "jobs",
        sa.Column("id", Serial, primary_key=True),
        _account(),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("run_at", Time, nullable=False),
        sa.Column("lease", sa.Text),
        sa.Column("error", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_index("jobs_by_time", "jobs", ["state", "run_at"])
    waiting = sa.text("state = 'waiting'")
    op.create_index(
        "jobs_waiting_once",
        "jobs",
        ["account_id", "kind", "key"],
        unique=True,
        sqlite_where=waiting,
        postgresql_where=waiting,
    )


def _sqlite_text_index() -> None:
    # Each term gets its account as a prefix, so accounts share no postings and no counts.
    def terms(row: str) -> str:
        return f"replace(' ' || {row}.terms, ' ', ' ' || {row}.account_id || '_')"

    add = f"INSERT INTO items_text (rowid, terms) VALUES (new.id, {terms('new')});"
    drop = (
        "INSERT INTO items_text (items_text, rowid, terms) "
        f"VALUES ('delete', old.id, {terms('old')});"
    )
    op.execute(
        "CREATE VIRTUAL TABLE items_text USING fts5"
        "(terms, content='', tokenize=\"ascii tokenchars '_'\")"
    )
    op.execute("CREATE VIRTUAL TABLE items_text_terms USING fts5vocab(items_text, 'row')")
    op.execute(f"CREATE TRIGGER items_added AFTER INSERT ON items BEGIN {add} END")
    op.execute(f"CREATE TRIGGER items_removed AFTER DELETE ON items BEGIN {drop} END")
    op.execute(
        f"CREATE TRIGGER items_changed AFTER UPDATE OF terms ON items BEGIN {drop} {add} END"
    )


def _postgres_text_index() -> None:
    op.execute(
        "ALTER TABLE items ADD COLUMN lexemes tsvector GENERATED ALWAYS AS "
        "(array_to_tsvector(string_to_array(terms, ' '))) STORED"
    )
    op.execute("CREATE INDEX items_text ON items USING gin (lexemes)")
