"""A fact's statements as versions, each with the time in which it was true."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, time

from lyra.memory.facts.shapes import Statement, Version


def versions(said: Sequence[Statement]) -> list[Version]:
    """Oldest first. `said` is in the order of saying, whatever the order of storing was."""
    found: list[Version] = []
    for statement in said:
        last = found[-1] if found and not found[-1].true_until else None
        if last and not statement.ends and statement.version == last.said[0].version:
            found[-1] = replace(last, said=(*last.said, statement))
            continue
        start = _start(statement)
        if last:
            start = max(start, last.true_from)
            ended_by = statement if statement.ends else None
            found[-1] = replace(last, true_until=start, ended_by=ended_by)
        if not statement.ends:
            found.append(Version((statement,), start, None))
    return found


def _start(statement: Statement) -> datetime:
    since = statement.claim.since
    # Noon, so that it is that day in nearly every zone.
    stated = datetime.combine(since, time(12), UTC) if since else statement.said_at
    return min(stated, statement.said_at)
