"""Making a backup of the whole database, and going back to one."""

from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, inspect, select, table
from sqlalchemy.exc import DBAPIError

from lyra.agenda.presence import is_running
from lyra.custody.export.tables import INCIDENTAL
from lyra.errors import Conflict, DiskFull, InvalidInput, NotFound, StoreError
from lyra.memory.mirror import former
from lyra.settings import Settings
from lyra.store import Store, accounts, schema
from lyra.store.database import engine_for
from lyra.store.engines.base import FULL
from lyra.store.engines.copies import Copies, check_known, damaged
from lyra.store.folder import make_private
from lyra.store.migrations import revision_of
from lyra.store.scratch import publish, scratch

STAMP = "%Y%m%dT%H%M%SZ"


def unopened(settings: Settings) -> "closing[Store]":
    """The database as it is: not created, checked or upgraded."""
    return closing(Store(engine_for(settings.home, settings.database_url)))


def back_up(store: Store, target: Path) -> Path:
    """`target` appears only once the copy has been read back and found whole."""
    with store.explained(), store.engine.inspecting() as db:
        if revision_of(db, store.engine.description) is None:
            raise NotFound(f"There is nothing to back up at {store.engine.description}.")
    try:
        if target.exists():
            raise Conflict(f"{target} exists already. Name a new file, or a folder.")
        with scratch(target.parent) as folder:
            with store.explained():
                made = store.engine.back_up(folder / "copy")
            try:
                store.engine.copies().verify(made)
            except InvalidInput as error:
                cause = str(error).replace(str(made), "the copy")
                raise StoreError(f"No backup was made: {cause} Run `lyra doctor`.") from None
            return publish(made, target)
    except DiskFull:  # it is the copy that is written, and perhaps on another disk
        raise StoreError(f"Cannot write a backup to {target.parent}: {FULL}") from None
    except OSError as error:
        raise StoreError(f"Cannot write a backup to {target.parent}: {error.strerror}.") from None


def back_up_in(store: Store, folder: Path, label: str, now: datetime) -> Path:
    """Under a name of its own. The folder is made, but not its parent: a drive may be unplugged."""
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise StoreError(f"Cannot write a backup to {folder}: {error.strerror}.") from None
    return back_up(store, _free_name(folder, label, now, store.engine.copies().suffix))


def restore(settings: Settings, backup: Path, now: datetime, *, replace: bool) -> Path | None:
    """Returns the safety copy of what was there, if anything was."""
    with unopened(settings) as store:
        try:
            revision = check_known(_verified(store.engine.copies(), backup), backup)
            check_stopped(store, settings.home)
            there, data = _state(store, own_file=not settings.database_url)
            if data and not replace:
                raise Conflict(
                    f"{store.engine.description} holds data, and was left as it is. With "
                    "--replace, the backup takes its place and a safety copy is kept."
                )
            settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            make_private(settings.home)
            saved = _safety_copy(store, settings.home / "backups", now) if there else None
            marks = _mirror_marks(store) if there else set()
            voices = [path.name for path in settings.home.glob("voices/[1-9]*")]
            store.engine.copies().restore(backup, revision)
            # A voice's folder is named by its account's id, which no newcomer may inherit.
            last = max((int(name) for name in voices if name.isdecimal()), default=0)
            if marks or last:
                with store.write() as db:
                    former.keep(db, marks)
                    store.engine.number_accounts_after(db, last or 1)
        except OSError as error:
            raise StoreError(
                f"Nothing was restored: {error.filename or settings.home}: {error.strerror}."
            ) from None
    return saved


def check_stopped(store: Store, home: Path) -> None:
    """A running Lyra holds on to accounts and indexes that are about to change."""
    with store.explained():
        busy = is_running(home) or store.engine.copies().used_elsewhere()
    if busy:
        raise Conflict(
            f"Lyra is running, or another program has {store.engine.description} open. "
            "Stop it first. Nothing was changed."
        )


def _verified(copies: Copies, backup: Path) -> str:
    if backup.is_dir():
        inside = [path for path in backup.glob(f"*{copies.suffix}") if path.is_file()]
        newest = max(inside, key=lambda path: path.stat().st_mtime, default=None)
        hint = f" The newest is {newest}" if newest else ""
        raise InvalidInput(f"{backup} is a folder. Name one backup.{hint}")
    if not backup.is_file():
        raise NotFound(f"There is no file {backup}.")
    with backup.open("rb") as file:
        head = file.read(200)
    if head.startswith(copies.magic):
        return copies.verify(backup)
    if b"lyra-export" in head:
        raise InvalidInput(f"{backup} is an export. Bring it in with `lyra import`.")
    if head.startswith((b"SQLite", b"PK")):
        kind = "PostgreSQL" if head.startswith(b"PK") else "SQLite"
        raise InvalidInput(
            f"{backup} looks like a backup of {kind}, which this Lyra does not use. Restore it "
            f"on {kind}, then move the data with `lyra export` and `lyra import`."
        )
    raise damaged(backup, "it does not begin as one does")


def _state(store: Store, *, own_file: bool) -> tuple[bool, bool]:
    """Whether there is a database, and whether it holds more than a first start leaves."""
    engine = store.engine
    try:
        with store.explained(), engine.inspecting() as db:
            engine.check(db, thorough=True)
            if revision_of(db, engine.description) is None:
                return False, False
            return True, _holds_data(db)
    except StoreError:
        if own_file:  # damaged, or another program's: worth keeping all the same
            return True, True
        raise


def _mirror_marks(store: Store) -> set[str]:
    with suppress(DBAPIError), store.engine.inspecting() as db:  # it may be damaged, or very old
        return former.in_use(db)
    return set()


def _holds_data(db: Connection) -> bool:
    names = set(inspect(db).get_table_names()) & set(schema.metadata.tables) - INCIDENTAL
    return accounts.count(db) > 1 or any(
        db.scalar(select(1).select_from(table(name)).limit(1)) for name in names
    )


def _safety_copy(store: Store, folder: Path, now: datetime) -> Path:
    folder.mkdir(mode=0o700, exist_ok=True)
    with suppress(StoreError):
        return back_up_in(store, folder, "before-restore", now)
    return store.engine.copies().salvage(
        _free_name(folder, "before-restore", now, store.engine.copies().suffix)
    )


def _free_name(folder: Path, label: str, now: datetime, suffix: str) -> Path:
    stem = f"{label}-{now.astimezone(UTC):{STAMP}}"
    path, number = folder / f"{stem}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-{number}{suffix}"
    return path
