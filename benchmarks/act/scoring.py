"""Each kind of set: how a case is played, and what it adds to each figure."""

from collections import Counter
from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from benchmarks.act.playing import Player
from lyra.agenda.reminders.shapes import Reminder
from lyra.language.dates import dates

NOW = datetime(2027, 3, 10, 10, tzinfo=ZoneInfo("Europe/London"))  # for sets that give no time
Row = dict[str, Any]
# The counts, whether the case went right, and what was made.
Scored = tuple[Counter[str], bool, list[Reminder]]


def told(made: Reminder) -> tuple[str | None, str | None]:
    due = made.local_due
    return due and due.date().isoformat(), f"{due:%H:%M}" if due and made.timed else None


async def dialogue(player: Player, row: Row) -> Scored:
    left = await player.play(row["messages"], datetime.fromisoformat(row["now"]))
    right = [*map(told, left)] == [(row["date"], row["time"])]
    return Counter({"right": right, "of right": 1}), right, left


async def request(player: Player, row: Row) -> Scored:
    """Where an English twin names a time, the reminder must be at it."""
    left = await player.play([row["text"]], NOW)
    if row["wants"] != "set":
        return Counter({"false alarms": bool(left), "of false alarms": 1}), not left, left
    twin = [when for when in dates(row.get("english") or "", NOW) if when.time and not when.rrule]
    wanted = [(when.date.isoformat(), f"{when.time:%H:%M}") for when in twin if when.date]
    right = any(made.due and (not wanted or told(made) in wanted) for made in left)
    return Counter({"set": right, "of set": 1}), right, left


async def passing(player: Player, row: Row) -> Scored:
    now = datetime.fromisoformat(row["now"]).astimezone(ZoneInfo(row["tz"]))
    left, wanted = await player.play([row["text"]], now), row["expect"]
    hits = min(len(left), sum(any(_meets(made, each) for made in left) for each in wanted))
    counts = {
        "precision": hits,
        "of precision": len(left),
        "recall": hits,
        "of recall": len(wanted),
    }
    return Counter(counts), hits == len(left) == len(wanted), left


def scorer(row: Row) -> Callable[[Player, Row], Awaitable[Scored]]:
    return dialogue if "messages" in row else passing if "expect" in row else request


def _meets(made: Reminder, wanted: Row) -> bool:
    day, time = told(made)
    return (
        any(word.lower() in made.text.lower() for word in wanted["about"])
        and len(made.text) <= 100
        and day == wanted["date"]
        and wanted["time"] in (None, time)
        and (bool(made.rrule) == wanted["repeats"] or made.kind == "birthday")
    )
