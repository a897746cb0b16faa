"""Where a word can still be found, whatever Lyra's own matching says."""

import json

from sqlalchemy import select

from lyra.language.text.terms import terms
from lyra.store import schema


def spellings(word):
    """In each case, as the text index stems it, and as JSON escapes it."""
    forms = {word, word.lower(), word.upper(), word.title(), *terms(word)}
    escaped = {json.dumps(form)[1:-1] for form in forms}
    return {form.encode().lower() for form in forms | escaped}


def holds(data, word):
    data = data.lower()
    return any(spelling in data for spelling in spellings(word))


def in_files(home, word):
    files = [path for path in home.rglob("*") if path.is_file()]
    return {path.name for path in files if holds(path.read_bytes(), word)}


def in_postgres_files(url, word):
    """The files of Lyra's tables and indexes, dead rows included."""
    import psycopg

    with psycopg.connect(url, autocommit=True) as db:
        db.execute("CHECKPOINT")
        files = db.execute(
            "WITH own AS (SELECT * FROM pg_class WHERE relnamespace = 'lyra'::regnamespace)"
            " SELECT relname, pg_read_binary_file(pg_relation_filepath(oid)) FROM pg_class"
            " WHERE oid IN (SELECT oid FROM own UNION SELECT reltoastrelid FROM own)"
        )
        found = {name for name, data in files if data and holds(data, word)}
        samples = db.execute("SELECT tablename, s::text FROM pg_stats s WHERE schemaname = 'lyra'")
        return found | {f"pg_stats {name}" for name, row in samples if holds(row.encode(), word)}


def rows(app):
    with app.store.read() as db:
        tables = schema.metadata.sorted_tables
        return {
            table.name: sorted(map(repr, map(tuple, db.execute(select(table))))) for table in tables
        }


def in_tables(app, word):
    return {name for name, found in rows(app).items() if holds("\n".join(found).encode(), word)}


def remains(server, word):
    """The tables and files of a Lyra in a thread that hold the word."""
    url = server.settings.database_url
    on_server = in_postgres_files(url, word) if url else set()
    return in_tables(server.app, word) | in_files(server.settings.home, word) | on_server
