"""Joining two edits of one note, line by line."""

from difflib import SequenceMatcher
from typing import NamedTuple

from lyra.agenda.notes.shapes import Content


class _Change(NamedTuple):
    start: int
    end: int
    lines: tuple[str, ...]


def merged(base: Content, current: Content, edited: Content) -> Content | None:
    """None if both changed the same lines, or the title, in different ways."""
    if len({base.title, current.title, edited.title}) == 3:
        return None
    lines = _merged_lines(base.lines, current.lines, edited.lines)
    if lines is None:
        return None
    tags = [tag for tag in current.tags if tag in edited.tags or tag not in base.tags]
    tags += [tag for tag in edited.tags if tag not in base.tags]
    title = current.title if edited.title == base.title else edited.title
    return Content(title, "\n".join(lines), tuple(tags)).tidied()


def _merged_lines(base: list[str], first: list[str], second: list[str]) -> list[str] | None:
    if base in (first, second):
        return second if base == first else first
    changes = dict.fromkeys([*_changes(base, first), *_changes(base, second)])
    lines, done = list[str](), 0
    for start, end, new in sorted(changes, key=lambda change: change[:2]):
        if start < done:
            return None
        lines += [*base[done:start], *new]
        done = end
    return lines + base[done:]


def _changes(old: list[str], new: list[str]) -> list[_Change]:
    steps = SequenceMatcher(None, old, new).get_opcodes()
    return [_Change(a, b, tuple(new[c:d])) for step, a, b, c, d in steps if step != "equal"]
