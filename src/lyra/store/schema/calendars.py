"""The calendars that a user has Lyra read."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, Table, Text

from lyra.store.schema.base import Time, account_column, metadata

calendars = Table(
    "calendars",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("name", Text, nullable=False),
    Column("url", Text),  # a secret; null for a file
    Column("local_only", Boolean, nullable=False),
    Column("zones", JSON, nullable=False),  # its own definitions, by name
    Column("digest", Text),  # of what was last written, to spare writing it again
    Column("events", Integer, nullable=False),
    Column("skipped", JSON, nullable=False),  # counts by cause
    Column("error", Text),  # of the last refresh
    Column("read_at", Time, nullable=False),
)

calendar_events = Table(
    "calendar_events",
    metadata,
    Column("id", Text, primary_key=True),
    account_column(),
    Column("calendar_id", Text, ForeignKey("calendars.id", ondelete="CASCADE"), nullable=False),
    Column("key", Text, nullable=False),  # a keyed hash of its UID
    Column("text", Text, nullable=False),
    Column("busy", Boolean, nullable=False),
    Column("when", JSON, nullable=False),  # the lines that its times are worked out from
    Index("calendar_events_by_calendar", "calendar_id"),
)

calendar_times = Table(
    "calendar_times",
    metadata,
    Column("event_id", Text, ForeignKey("calendar_events.id", ondelete="CASCADE"), nullable=False),
    account_column(),
    Column("start", Time, nullable=False),
    Column("end", Time, nullable=False),
    Column("timed", Boolean, nullable=False),
    Column("floating", Boolean, nullable=False),  # the times are a wall clock's, written as UTC
    Index("calendar_times_by_event", "event_id"),
    Index("calendar_times_by_start", "account_id", "start"),
)

# Keyed hashes of the UIDs and titles of forgotten events, so that a refresh leaves them out.
calendar_forgotten = Table(
    "calendar_forgotten",
    metadata,
    account_column(primary_key=True),
    Column("digest", Text, primary_key=True),
)
