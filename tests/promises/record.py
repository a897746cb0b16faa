"""Records what today's Lyra promises. Neither step ever takes a promise back.

python -m pytest tests/promises/record.py
"""

import gzip
from pathlib import Path

from lyra.store.migrations import revisions
from tests.promises import surface
from tests.support.filled import empty_tables, fill


def test_add_new_names(api):
    lines = sorted(surface.promised() | surface.offered(api))
    surface.SNAPSHOT.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    assert surface.promised() == surface.offered(api)


def test_keep_a_database_of_this_format(api, clock, tmp_path):
    kept = Path(__file__).with_name(f"format-{revisions()[-1]}.db.gz")
    fill(api, clock)
    assert empty_tables(api.app, api.app.owner) == []
    if not kept.exists():
        copy = api.app.store.engine.back_up(tmp_path / "copy")
        kept.write_bytes(gzip.compress(copy.read_bytes(), mtime=0))
