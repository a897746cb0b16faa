"""Mood and drives over time. Numbers only; between two marks they follow from the clock."""

from bisect import bisect_right
from datetime import datetime, timedelta

from sqlalchemy import Connection

from lyra.clock import from_seconds
from lyra.identity import mood
from lyra.identity.mood import Levels
from lyra.store import preferences
from lyra.store.accounts import Account

KEPT = timedelta(days=30)
_EVERY = 3600  # seconds: the last mark of each hour stands for it
_MOST = int(KEPT.total_seconds()) // _EVERY
_SAMPLES = 120
_NAME = "mood history"


def note(db: Connection, account: Account, levels: Levels, now: datetime) -> None:
    """The caller holds the account's lock."""
    at, oldest = now.timestamp(), (now - KEPT).timestamp()
    marks = [m for m in _marks(db, account) if oldest < m[0] and m[0] // _EVERY < at // _EVERY]
    marks.append([at, *(round(levels[name], 3) for name in mood.NATURES)])
    preferences.put(db, account, _NAME, marks[-_MOST:])


def clear(db: Connection, account: Account) -> None:
    preferences.put(db, account, _NAME, [])


def curve(
    db: Connection, account: Account, start: datetime, end: datetime
) -> list[tuple[datetime, Levels]]:
    """At each mark and at even steps, from the first mark on."""
    marks = _marks(db, account)
    times = [from_seconds(mark[0]) for mark in marks]
    steps = (end - (end - start) * n / _SAMPLES for n in range(_SAMPLES + 1))
    found = []
    for at in sorted({*steps, *(time for time in times if start <= time <= end)}):
        if (last := bisect_right(times, at) - 1) >= 0:
            levels = dict(zip(mood.NATURES, marks[last][1:], strict=False))
            found.append((at, mood.settled(levels, at - times[last])))
    return found


def _marks(db: Connection, account: Account) -> list[list[float]]:
    """Oldest first: Unix seconds, then each level in the order of `mood.NATURES`."""
    return preferences.get(db, account, _NAME) or []
