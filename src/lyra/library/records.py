"""The record of an import: how far it has come, and what became of each thing in it."""

from collections import Counter
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, insert, select, update

from lyra.errors import NotFound
from lyra.language.text.clean import one_line
from lyra.library.shapes import Skipped
from lyra.store.accounts import Account
from lyra.store.schema import imports

MOST_LOGGED, MOST_REASONS = 1000, 50
SILENT = timedelta(minutes=2)  # a running import that has not reported for so long has died


@dataclass
class Tally:
    """Each count is by unit: chats, messages, documents, slices, memories or files."""

    imported: Counter[str] = field(default_factory=Counter)
    already_there: Counter[str] = field(default_factory=Counter)
    skipped: dict[str, Counter[str]] = field(default_factory=dict)  # and then by reason

    def skip(self, unit: str, reason: str, count: int = 1) -> None:
        reasons = self.skipped.setdefault(unit, Counter())
        known = reason in reasons or len(reasons) < MOST_REASONS
        reasons[reason if known else "other reasons"] += count

    def dump(self) -> dict[str, Any]:
        skipped = {unit: dict(+why) for unit, why in self.skipped.items() if +why}
        return {
            "imported": dict(+self.imported),
            "already_there": dict(+self.already_there),
            "skipped": skipped,
        }


@dataclass
class Import:
    id: str
    name: str
    uploaded: bool
    category: str | None
    local_only: bool
    tz: str
    created_at: datetime
    updated_at: datetime
    state: str = "running"
    error: str | None = None
    counts: dict[str, Any] = field(default_factory=lambda: Tally().dump())
    log: list[list[str]] = field(default_factory=list)
    done_bytes: int = 0
    total_bytes: int = 0

    def note(self, skipped: Skipped) -> None:
        if len(self.log) < MOST_LOGGED:
            self.log.append([one_line(skipped.what, 300), skipped.reason])

    def state_at(self, now: datetime) -> str:
        dead = self.state == "running" and not self.uploaded and now - self.updated_at > SILENT
        return "interrupted" if dead else self.state

    @property
    def may_bring_facts(self) -> bool:
        return not {"messages", "memories"}.isdisjoint(self.counts["imported"])

    def summary(self) -> list[str]:
        lines = [
            f"{label}: {', '.join(counted(n, unit) for unit, n in self.counts[name].items())}."
            for name, label in (("imported", "Imported"), ("already_there", "Already there"))
            if self.counts[name]
        ]
        return lines + [
            f"Skipped {counted(count, unit)}: {reason.rstrip('.')}."
            for unit, reasons in self.counts["skipped"].items()
            for reason, count in reasons.items()
        ]


def counted(count: int, unit: str) -> str:
    return f"{count:,} {unit if count != 1 else unit.replace('ies', 'y').removesuffix('s')}"


def where(
    db: Connection, account: Account, *conditions: ColumnElement[bool], limit: int | None = None
) -> list[Import]:
    """Newest first."""
    found = select(*(imports.c[f.name] for f in fields(Import))).filter_by(account_id=account.id)
    newest = found.where(*conditions).order_by(imports.c.created_at.desc(), imports.c.id.desc())
    return [Import(*row) for row in db.execute(newest.limit(limit))]


def get(db: Connection, account: Account, import_id: str) -> Import:
    for found in where(db, account, imports.c.id == import_id):
        return found
    raise NotFound("No import has that id.")


def add(db: Connection, account: Account, record: Import) -> None:
    db.execute(insert(imports).values(**asdict(record), account_id=account.id))


def save(db: Connection, record: Import) -> None:
    """Raises `NotFound` if it was removed meanwhile, which ends its run."""
    changing = ("state", "error", "counts", "log", "done_bytes", "total_bytes", "updated_at")
    values = {name: getattr(record, name) for name in changing}
    if not db.execute(update(imports).filter_by(id=record.id).values(values)).rowcount:
        raise NotFound("The import was removed while it ran.")
