"""What all tables share."""

from datetime import UTC, datetime

from sqlalchemy import (
    BigInteger,
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    ForeignKeyConstraint,
    Integer,
    MetaData,
    TypeDecorator,
)


class Time(TypeDecorator[datetime]):
    """An instant, kept as UTC: SQLite would drop an offset silently."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


# SQLite numbers rows by itself only for the exact type INTEGER.
Serial = BigInteger().with_variant(Integer, "sqlite")
metadata = MetaData()


def account_column(*, primary_key: bool = False) -> Column[int]:
    owner = ForeignKey("accounts.id", ondelete="CASCADE")
    return Column("account_id", Integer, owner, nullable=False, primary_key=primary_key)


def in_session() -> ForeignKeyConstraint:
    return ForeignKeyConstraint(
        ["account_id", "session_id"], ["sessions.account_id", "sessions.id"], ondelete="CASCADE"
    )
