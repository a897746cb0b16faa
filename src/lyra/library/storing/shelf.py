"""What storing any chat or document needs."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, insert

from lyra.library.records import Import, Tally
from lyra.library.shapes import File
from lyra.store import new_id
from lyra.store.accounts import Account
from lyra.store.schema import sources


@dataclass(frozen=True)
class Shelf:
    db: Connection
    account: Account
    record: Import
    tally: Tally
    now: datetime

    def add_source(self, file: File, key: bytes, **rest: Any) -> str:
        row = self.source(file, key, **rest)
        self.db.execute(insert(sources), row)
        return str(row["id"])

    def source(self, file: File, key: bytes, **rest: Any) -> dict[str, Any]:
        row = {
            "id": new_id(),
            "account_id": self.account.id,
            "import_id": self.record.id,
            "key": key,
            "source": file.source,
            "category": self.record.category or file.folder,
            "local_only": self.record.local_only,
            "file_modified": file.modified,
            "imported_at": self.now,
        }
        return row | rest
