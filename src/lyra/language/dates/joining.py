"""From pieces to occasions: those that touch, then corrections, then those said apart."""

import re
from dataclasses import replace

from lyra.language.dates.corrections import TAKEN_BACK, corrected
from lyra.language.dates.durations import LENGTH, length_of, too_long
from lyra.language.dates.merging import covering, merged, shifted
from lyra.language.dates.pieces import Piece, Scene

FARTHEST = 120  # characters between a day and its time
_PREPOSITION = (
    r"(?:(?:no later than|starting|beginning|sometime|as of|on or before|up until|on|at|by|before"
    r"|until|from|for|around|about(?= \d)|after|between|over|during|in(?= the| early| late| mid))"
    r"\s|@ ?){1,2}(?:(?:about|like|exactly|approx|the|next|this|this coming) )?"
)
_GLUE = re.compile(r"\.?,? ?(?:[(@-] ?|of |in |that's )?")
_EVENT = re.compile(r" (?:the|my|our|his|her)(?: [a-z']+){1,2} ")  # "a day before my flight on…"
_NEW_MATTER = re.compile(r"\b(?:also|plus|unrelated|anyway|btw|separately|meanwhile|right now)\b")
_NEW_CLAUSE = re.compile(r"\b(?:and|then|but|because|so)\b|;")
_SENTENCE_END = re.compile(r"[.!?\n]")
_LASTING = re.compile(rf"\bfor (?:the next )?{LENGTH}|\b(?:for )?(?P<count>[1-9]\d?) times\b(?! a)")
_OPENING = (
    r"^ ?(?:(?:ok|okay|yes|yeah|no|maybe|um|say|try|actually|make it|make that|how about),? )*"
)


def join(pieces: list[Piece], scene: Scene) -> list[Piece]:
    pieces = _with_prepositions(pieces, scene)
    pieces = _touching(_believed(pieces, scene), scene)
    pieces = _apart(corrected(_ended(pieces, scene), scene), scene)
    return _lasting(pieces, scene)


def _with_prepositions(pieces: list[Piece], scene: Scene) -> list[Piece]:
    """Spans take in their preposition, so that cutting them out leaves clean text."""
    done: list[Piece] = []
    for piece in pieces:
        lead = scene.follows(_PREPOSITION, piece.start)
        if lead and not (done and lead.start() < done[-1].end):
            piece = replace(piece, spans=((lead.start(), piece.end),))
        done.append(piece)
    return done


def _believed(pieces: list[Piece], scene: Scene) -> list[Piece]:
    """Without the look-alikes that nothing vouches for."""
    sure = [not piece.weak or _alone(piece, scene) for piece in pieces]
    pairs = list(range(len(pieces) - 1))
    for index in pairs + pairs[::-1]:
        first, second = pieces[index : index + 2]
        if not (sure[index] and sure[index + 1]) and _vouch(first, second, scene):
            pair = bool(first.day and second.clock and scene.between(first, second) == " ")
            if sure[index] or sure[index + 1] or (pair and not _is_number(second, scene)):
                sure[index] = sure[index + 1] = True
    return [piece for piece, kept in zip(pieces, sure, strict=True) if kept]


def _is_number(piece: Piece, scene: Scene) -> bool:
    return scene.plain.text[piece.start : piece.end].isdigit()


def _alone(piece: Piece, scene: Scene) -> bool:
    closing = r",?(?: please| pls| then| instead| works)?[.!? \n]{0,9}$"
    return bool(
        not piece.shift
        and scene.precedes(closing, piece.end)
        and scene.follows(_OPENING, piece.start)
    )


def _vouch(first: Piece, second: Piece, scene: Scene) -> bool:
    gap = scene.between(first, second)
    if first.shift:
        return not second.weak and (gap == " " or bool(_EVENT.fullmatch(gap)))
    if _GLUE.fullmatch(gap) and not (gap.startswith(".") and second.clock and not first.weak):
        return merged(first, second, scene.today) is not None
    alike = (first.clock and second.clock) or (first.day and second.day)
    linked = gap in (" to ", "-", " - ", " and ", ", not ", " not ") or TAKEN_BACK.fullmatch(gap)
    return bool(alike and linked)


def _touching(pieces: list[Piece], scene: Scene) -> list[Piece]:
    done: list[Piece] = []
    for piece in pieces:
        both = None
        if done and not done[-1].shift and _touch(done[-1], piece, scene):
            both = merged(done[-1], piece, scene.today)
        if both:
            both = replace(both, spans=covering(done.pop(), piece))
        done.append(both or piece)
    return _shifted(done, scene)


def _touch(first: Piece, second: Piece, scene: Scene) -> bool:
    gap = scene.between(first, second)
    if second.day and (first.day or first.repeat):
        other = scene.precedes(r"(?:until|before|after|for) ", second.start)
        if other or gap == ". " or (first.day and "-" in gap):
            return False
    if first.day and second.day and scene.follows("not", first.start):
        return False
    return bool(_GLUE.fullmatch(gap))


def _shifted(pieces: list[Piece], scene: Scene) -> list[Piece]:
    done: list[Piece] = []
    for piece in reversed(pieces):
        if piece.shift is None:
            done.append(piece)
        elif done and (moved := shifted(piece.shift, done[-1], scene.today)):
            close = scene.between(piece, moved) == " "
            spans = covering(piece, moved) if close else piece.spans + moved.spans
            done[-1] = replace(moved, spans=spans)
    return done[::-1]


def _ended(pieces: list[Piece], scene: Scene) -> list[Piece]:
    """Repeats take the "until" that follows them."""
    done: list[Piece] = []
    for piece in pieces:
        last = done[-1] if done else None
        ends = piece.day and not piece.day.problem and scene.precedes("until ", piece.start)
        if last and last.repeat and piece.day and ends and _same_sentence(last, piece, scene):
            repeat = replace(last.repeat, until=piece.day.date)
            done[-1] = replace(last, repeat=repeat, spans=last.spans + piece.spans)
        else:
            done.append(piece)
    return done


def _lasting(pieces: list[Piece], scene: Scene) -> list[Piece]:
    """Repeats take "for 10 days" and "5 times"."""
    done = []
    for index, piece in enumerate(pieces):
        limit = pieces[index + 1].start if index + 1 < len(pieces) else len(scene.plain.text)
        said = _LASTING.search(scene.plain.text, piece.end, min(limit, piece.end + FARTHEST))
        days, rest = length_of(said["length"] or "" if said else "")
        if piece.repeat and said and not too_long(days):
            brief = piece.repeat.frequency in ("HOURLY", "MINUTELY")
            count = int(said["count"]) if said["count"] and said.start() < piece.end + 3 else None
            ending = Piece((said.span(),))
            if (days or count or (rest and brief)) and _same_sentence(piece, ending, scene):
                repeat = replace(piece.repeat, lasting=days + rest or None, count=count)
                piece = replace(piece, repeat=repeat, spans=piece.spans + ending.spans)
        done.append(piece)
    return done


def _same_sentence(first: Piece, second: Piece, scene: Scene) -> bool:
    gap = scene.between(first, second)
    return len(gap) <= FARTHEST and not _SENTENCE_END.search(gap)


def _apart(pieces: list[Piece], scene: Scene) -> list[Piece]:
    done: list[Piece] = []
    for index, piece in enumerate(pieces):
        if done and _belong(done[-1], piece, scene):
            last, following = done[-1], pieces[index + 1 : index + 2]
            if both := merged(last, piece, scene.today):
                done[-1] = both
                continue
            spoken_for = following and not following[0].clock
            spoken_for = spoken_for and _belong(piece, following[0], scene)
            if last.clock and piece.clock and not (piece.day or piece.repeat or spoken_for):
                piece = replace(piece, day=last.day, repeat=last.repeat)
        done.append(piece)
    return done


def _belong(first: Piece, second: Piece, scene: Scene) -> bool:
    """Whether two pieces with other words between them may speak of one day."""
    gap = scene.between(first, second)
    if len(gap) > FARTHEST or _NEW_MATTER.search(gap) or first.moment or second.moment:
        return False
    broken, ended = _NEW_CLAUSE.search(gap), len(_SENTENCE_END.findall(gap))
    if any(p.day and p.day.date < scene.today for p in (first, second)):
        return not (broken or ended or "," in gap or (first.day and second.day))
    if first.day and second.day:
        kinds = {first.day.kind, second.day.kind}
        return kinds == {"week", "weekday"} and not (broken or ended)
    if first.repeat and second.repeat:
        return first.repeat == second.repeat or not (broken or ended)
    if (first.repeat and second.day) or (first.day and second.repeat):
        repeat, day = first.repeat or second.repeat, first.day or second.day
        if repeat and day and repeat.frequency == "YEARLY":
            return day.kind == "date"
        starts = scene.precedes("starting|beginning|from", second.start)
        return bool(starts) or not (broken or ended or "," in gap or " to " in gap)
    if not (first.day or first.repeat) and (second.day or second.repeat):
        # In "at 5 to book a table for Friday", Friday is not when.
        topic = scene.precedes("for ", second.start) or re.match(" (?:about|that) ", gap)
        return not (broken or topic or (ended and len(gap) > 30))
    return ended <= 2
