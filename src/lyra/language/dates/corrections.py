"""A time that is taken back, moved or ruled out, and one that only ends a range."""

import re
from dataclasses import replace

from lyra.language.dates.merging import covering
from lyra.language.dates.pieces import Piece, Scene

FARTHEST = 70  # characters between a time and its correction
_SLIP = (
    r"(?:no|nope|wait|sorry|oops|actually|i meant?|make (?:it|that)|scratch that|rather"
    r"|correction|my bad)"
)
_FILLER = r"(?:[\s,.;:!?()-]|\b(?:or|oh|er|um|uh|hmm|but|it's|its|it is|let's do|let's say|say)\b)"
TAKEN_BACK = re.compile(rf"{_FILLER}{{0,9}}(?:(?:{_SLIP}\b|\*){_FILLER}{{0,9}}){{1,4}}")
_MOVE = r"(?:moved?|push(?:ed)?|changed?|rescheduled?|postponed?|bumped|shifted|switched|brought)"
_MOVED = re.compile(
    rf"\b{_MOVE}(?: it| that| them)?(?: back| forward| up| out)?(?: to| for)? ?$"
    r"|\b(?:but|and) (?:it's |its |it is |is )?now(?: it's| its| it is)? $|, now(?: it's| its)? $"
)
_RANGE = re.compile(r" ?(?:-|to|through) ?")
_HALF = r"[\s.,!]{0,9}(?:\*([ap]m)\b|([ap]m)\*|(?:sorry,? |oops,? )?i meant? ([ap]m)\b)"


def corrected(pieces: list[Piece], scene: Scene) -> list[Piece]:
    done: list[Piece] = []
    for index, piece in enumerate(pieces):
        both = _pair(done[-1], piece, scene) if done else None
        if both:
            done.pop()
        limit = pieces[index + 1].start if index + 1 < len(pieces) else len(scene.plain.text)
        done.append(_other_half(both or piece, scene, limit))
    return done


def _pair(old: Piece, new: Piece, scene: Scene) -> Piece | None:
    gap = scene.between(old, new)
    if len(gap) > FARTHEST:
        return None
    spans = covering(old, new)
    if re.fullmatch(r"[ ,(-]*(?:(?:and )?not|instead of|rather than) ", gap):
        return replace(_overlaid(new, old), spans=spans)
    denied = scene.follows("not|instead of", old.start)
    if denied and re.fullmatch(r"[ ,;-]*(?:but|it's|its|but rather)? ?", gap):
        return replace(_overlaid(old, new), spans=((denied.start(), spans[0][1]), *spans[1:]))
    text = scene.plain.text
    to = gap == " to " or (gap == " " and text.startswith("until ", new.start))
    moving = to and scene.follows(rf"{_MOVE}[a-z' ]*", old.start)
    starred = not gap.strip(" \n,.") and text.startswith("*", new.end)
    if moving or starred or TAKEN_BACK.fullmatch(gap):
        return replace(_overlaid(old, new), spans=spans)
    if _MOVED.search(gap):
        return replace(_overlaid(old, new), spans=old.spans + new.spans)
    between = gap == " and " and text.startswith("between ", old.start)
    if (to or between or _RANGE.fullmatch(gap)) and (not old.repeat or not new.day):
        return replace(_overlaid(new, old), spans=spans)
    return None


def _overlaid(old: Piece, new: Piece) -> Piece:
    """`new`, with whatever only `old` says."""
    if new.moment or old.moment:
        return new
    clock, day, repeat = new.clock or old.clock, new.day or old.day, new.repeat or old.repeat
    if old.day and new.day and (old.day.kind, new.day.kind) == ("date", "ordinal"):
        days = new.day.date.day
        if days <= 28 and not (old.day.problem or new.day.problem):
            same_month = old.day.date.replace(day=days)
            day = replace(new.day, date=max(same_month, new.day.date))
    if new.day and repeat and not new.repeat:
        repeat = replace(repeat, weekdays=(), monthdays=())
    return Piece(new.spans, day, clock, new.part or old.part, repeat)


def _other_half(piece: Piece, scene: Scene, limit: int) -> Piece:
    """Takes in the mend of "10:30pm *am"."""
    said = scene.precedes(_HALF, piece.end)
    if not (piece.clock and said) or said.end() > limit:
        return piece
    hour = piece.clock.hour % 12 + 12 * ("pm" in said.groups())
    clock = replace(piece.clock, hour=hour, exact=True)
    return replace(piece, clock=clock, spans=(*piece.spans[:-1], (piece.spans[-1][0], said.end())))
