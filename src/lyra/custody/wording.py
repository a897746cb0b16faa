"""What goes, in words."""

from collections import Counter
from collections.abc import Sequence

from lyra.language.text.clean import one_line
from lyra.store.forgettable import Found


def tally(found: Sequence[Found]) -> str:
    """Such as "3 messages, 1 fact". It repeats nothing that was said."""
    counts = Counter(thing.kind for thing in found)
    return ", ".join(f"{n:,} {kind if n == 1 else _plural(kind)}" for kind, n in counts.items())


def listing(found: Sequence[Found], most: int | None = None) -> str:
    lines = [f"- {thing.kind}: {one_line(thing.text, 120)}" for thing in found[:most]]
    if more := len(found) - len(lines):
        lines.append(f"- and {more:,} more")
    return "\n".join(lines)


def _plural(noun: str) -> str:
    return noun[:-1] + "ies" if noun.endswith("ry") else noun + "s"
