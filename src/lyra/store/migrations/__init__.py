"""Brings a database up to date: under a lock, after a backup, all or nothing.

Files in `versions/` are named `NNNN_what.py` and are never edited once released.
"""

import logging
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from lyra.errors import StoreError
from lyra.store.engines.base import Engine

log = logging.getLogger(__name__)
FOLDER = Path(__file__).parent


def revisions(folder: Path = FOLDER) -> list[str]:
    # Read from the file names, since importing Alembic would slow every start.
    return sorted(file.name[:4] for file in (folder / "versions").glob("[0-9]*.py"))


def migrate(engine: Engine, backups: Path, folder: Path = FOLDER) -> None:
    known = revisions(folder)
    with engine.migration_lock():
        with engine.inspecting() as db:
            current = revision_of(db, engine.description)
            if current is not None and current not in known:
                raise StoreError(
                    f"{engine.description} was written by a newer Lyra (format {current}; this "
                    f"one knows up to {known[-1]}). It was left untouched. Upgrade Lyra, or "
                    f"go back to the copy made before that upgrade, in {backups}."
                )
            engine.check(db, thorough=current != known[-1])
        if current == known[-1]:
            return
        if current is not None:
            backups.mkdir(mode=0o700, exist_ok=True)
            stem = backups / f"before-format-{known[-1]}"
            try:
                saved = engine.back_up(stem)
            finally:  # half a copy would keep a full disk full
                stem.with_suffix(".partial").unlink(missing_ok=True)
            log.info("Upgrading the database. The old one is saved as %s", saved)
        _upgrade(engine, folder)


def revision_of(db: Connection, description: str) -> str | None:
    tables = inspect(db).get_table_names()
    if not tables:
        return None
    if "lyra_version" not in tables:
        raise StoreError(
            f"{description} holds another program's tables. It was left untouched. "
            "Move it away, or give Lyra another place with LYRA_HOME or LYRA_DATABASE_URL."
        )
    revision: str | None = db.scalar(text("SELECT version_num FROM lyra_version"))
    return revision


def upgrade_to(db: Connection, revision: str, folder: Path = FOLDER) -> None:
    """In the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    config.attributes["connection"] = db
    command.upgrade(config, revision)


def _upgrade(engine: Engine, folder: Path) -> None:
    try:
        with engine.migrating() as db:
            upgrade_to(db, "head", folder)
    except Exception as error:
        raise StoreError(
            f"Setting up {engine.description} failed, and nothing was changed: "
            f"{engine.explain(error)}"
        ) from error
