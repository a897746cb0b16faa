"""Text as searchable items."""

import hashlib
import re
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any

from lyra.language.kinds.traits import Trait, traits
from lyra.language.periods import periods
from lyra.language.text.slices import slices
from lyra.language.text.terms import terms
from lyra.store.index.items import SCOPED, Item

_NOT_WORDS = re.compile(r"[\s!?.,'’]+(?!\d)")
_APART = ("fact", SCOPED)  # equal words in two of these are no repeat


def span(first: date, last: date, zone: tzinfo | None) -> tuple[float, float]:
    """Whole days in a zone, as Unix seconds."""
    start, end = (datetime.combine(day, time(), zone) for day in (first, last + timedelta(1)))
    return start.timestamp(), end.timestamp()


def sliced(kind: str, ref: str, text: str, at: datetime, marks: Trait, **rest: Any) -> list[Item]:
    """`at` is in the writer's zone, which "yesterday" depends on. `rest` are fields of `Item`."""
    found = []
    for number, piece in enumerate(slices(text)):
        held, kinds = " ".join(terms(piece)), traits(piece) | marks
        bare = _NOT_WORDS.sub("", piece.casefold())
        same = f"{ref if kind in _APART else kind} {rest.get('name')} {marks.value} {bare}".encode()
        twin = int.from_bytes(hashlib.blake2b(same, digest_size=7).digest())
        item = Item(
            kind, ref, number, piece, held, at.timestamp(), traits=kinds.value, twin=twin, **rest
        )
        if spoken_of := periods(piece, at.date()):
            about_from, about_until = span(spoken_of[0].first, spoken_of[0].last, at.tzinfo)
            item = item._replace(about_from=about_from, about_until=about_until)
        found.append(item)
    return found
