"""The database: schema, migrations, jobs, and all that differs between SQLite and PostgreSQL."""

from lyra.store.database import Store
from lyra.store.ids import new_id

__all__ = ["Store", "new_id"]
