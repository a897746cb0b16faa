"""Bringing an export in: all of it, or nothing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection, delete, insert, select
from sqlalchemy.exc import DataError, IntegrityError

from lyra.agenda.calendars import keys
from lyra.custody import backups
from lyra.custody.export import tables
from lyra.custody.export.adopting import Adoption
from lyra.custody.export.staging import staged
from lyra.errors import Conflict, InvalidInput, StoreError
from lyra.memory.mirror import former
from lyra.store import Store, accounts, schema
from lyra.store.accounts import Account
from lyra.store.scratch import scratch

HIGHEST_KEPT_ID = 1_000_000  # a higher one could use up the numbers


@dataclass
class Outcome:
    names: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    overruled: int = 0
    safety_copy: Path | None = None


def bring_in(
    store: Store,
    home: Path,
    source: Path,
    records: Iterable[object],
    now: datetime,
    *,
    name: str | None = None,
    replace: bool = False,
) -> Outcome:
    """Each account goes to the one of its name, or to `name`, which is made if need be."""
    backups.check_stopped(store, home)
    outcome, spare = Outcome(), home / "backups"
    try:
        spare.mkdir(mode=0o700, exist_ok=True)
        with scratch(spare) as folder, staged(records, source, folder) as stage:
            people = accounts.everyone(stage)
            if name and len(people) > 1:
                raise InvalidInput(
                    f"{source} holds {len(people)} accounts, so --account is unclear."
                )
            for account in people:
                accounts.check_name(name or account.name)
            if replace:
                outcome.safety_copy = backups.back_up_in(store, spare, "before-import", now)
            with stage.read() as theirs, store.write() as db:
                store.engine.lock(db, "accounts")
                marks = former.in_use(db)
                for old in people:
                    new = _cleared(store, db, name or old.name, old, now, replace=replace)
                    adoption = Adoption(store, theirs, db, old, new)
                    adoption.run()
                    _own_feed_link(db, new.id)
                    outcome.names.append(new.name)
                    outcome.counts += adoption.counts
                    outcome.overruled += adoption.overruled
                former.keep(db, marks)
    except IntegrityError:
        raise Conflict(
            f"Nothing was imported: another account here holds data from {source} already."
        ) from None
    except DataError as error:
        raise InvalidInput(f"Nothing was imported: {store.engine.explain(error)}") from None
    except OSError as error:
        raise StoreError(f"Nothing was imported: {error.filename}: {error.strerror}.") from None
    if replace:
        store.purge(thorough=False)
    return outcome


def _own_feed_link(db: Connection, account_id: int) -> None:
    """If the account that it was exported from is here too, one link would stand for both."""
    a, account = schema.accounts.c, accounts.get(db, account_id)
    if db.scalar(select(a.id).where(a.secret == account.secret, a.id != account_id).limit(1)):
        keys.renew_link(db, account)


def _cleared(
    store: Store, db: Connection, name: str, old: Account, now: datetime, *, replace: bool
) -> Account:
    a = schema.accounts
    known = {row.name.casefold(): row.id for row in db.execute(select(a))}
    if (id_ := known.get(name.casefold())) is None:
        new = insert(a).values(
            name=name, owner=False, secret=old.secret, removals=0, created_at=now
        )
        if 0 < old.id <= HIGHEST_KEPT_ID and old.id not in known.values():
            new = new.values(id=old.id)  # its trained voices lie in a folder of that name
            store.engine.number_accounts_after(db, old.id)
        return accounts.get(db, db.execute(new.returning(a.c.id)).scalar_one())
    for table in reversed(schema.metadata.sorted_tables):
        if table is a or table is schema.tokens:  # whoever could get in still can
            continue
        if replace:
            db.execute(delete(table).filter_by(account_id=id_))
        elif table.name not in tables.INCIDENTAL and db.scalar(
            select(table.c.account_id).filter_by(account_id=id_).limit(1)
        ):
            raise Conflict(
                f"Nothing was imported: the account {name} has data already, and two cannot be "
                "merged. --account NAME imports into a new one. --replace puts the export in "
                "its place, and keeps a safety copy."
            )
    return accounts.get(db, id_)
