"""The date grammar: rules find pieces, pieces join into occasions, and those meet the clock."""

from datetime import datetime

from lyra.language.dates import days, durations, holidays, repeats, times, written
from lyra.language.dates.joining import join
from lyra.language.dates.pieces import Scene, find
from lyra.language.dates.plain import Plain
from lyra.language.dates.resolving import resolve
from lyra.language.dates.shapes import When
from lyra.language.dates.zones import writes_day_first

__all__ = ["When", "dates"]

RULES = [r for part in (repeats, durations, written, days, holidays, times) for r in part.rule.all]


def dates(text: str, now: datetime, *, day_first: bool | None = None) -> list[When]:
    """The occasions that `text` names, in order. `now` is aware, in the user's zone.

    `day_first` says how to read 3/4; left out, it follows the custom of the zone.
    """
    scene = Scene(Plain(text), now, writes_day_first(now) if day_first is None else day_first)
    return [resolve(piece, scene) for piece in join(find(RULES, scene), scene)]
