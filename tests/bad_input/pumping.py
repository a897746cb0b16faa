"""Texts made from a pattern's own parts, on which it may have to backtrack."""

import re
from re import _parser as parser

ALPHABET = "a 1\n.,-A_'\"!?:/\\*#<>=([{|`~$+@%&;\t\r東é"
COMMON = [" ", "a", "1", "\n", "a ", "1,", "a.", "A", ". "]
_CLASSES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
_CLASSES |= {f"NOT_{name}": sign.upper() for name, sign in _CLASSES.items()}
_MANY = 50  # a repeat with a lower bound than this cannot be pumped


def pumps(pattern):
    """Pairs of a start and of a piece to repeat after it."""
    found = dict.fromkeys(("", piece) for piece in COMMON)
    for start, pieces in _repeats(parser.parse(pattern.pattern, pattern.flags), ""):
        for piece in filter(None, pieces):
            found |= dict.fromkeys([(start, piece), ("", start + piece), ("", start + piece + " ")])
            if start:  # one repeat may end where the next begins
                found |= dict.fromkeys([(start, piece + start[-1]), (start, piece + start[-5:])])
    return list(found)


def text(pattern, pump, size):
    start, piece = pump
    made = (start + piece * (size // len(piece) + 1))[: size - 3] + "\x01x\x01"
    return made.encode()[:size] if isinstance(pattern.pattern, bytes) else made


def _repeats(nodes, start):
    """Each long repeat, as a text that leads to it and some that it takes."""
    for kind, value in nodes:
        if "REPEAT" in kind.name:
            if value[1] >= _MANY:
                yield start, {_sample(value[2], way) for way in range(6)}
            yield from _repeats(value[2], start)
        elif kind.name == "BRANCH":
            for branch in value[1]:
                yield from _repeats(branch, start)
        elif kind.name in ("SUBPATTERN", "ASSERT", "ASSERT_NOT"):
            yield from _repeats(value[-1], start)
        elif kind.name == "ATOMIC_GROUP":
            yield from _repeats(value, start)
        start += _sample([(kind, value)], 0)


def _sample(nodes, way):
    """A text that they match, give or take what they assert. Each `way` makes other choices."""
    made = ""
    for kind, value in nodes:
        if kind.name == "LITERAL":
            made += chr(value)
        elif kind.name in ("IN", "ANY", "NOT_LITERAL"):
            fitting = _fitting(kind.name, value)
            made += fitting[way % len(fitting)]
        elif "REPEAT" in kind.name:
            made += _sample(value[2], way) * max(value[0], way % 2)
        elif kind.name == "BRANCH":
            made += _sample(value[1][way % len(value[1])], way)
        elif kind.name in ("SUBPATTERN", "ATOMIC_GROUP"):
            made += _sample(value[-1] if kind.name == "SUBPATTERN" else value, way)
    return made


def _fitting(kind, value):
    if kind != "IN":
        return [each for each in ALPHABET if each != ("\n" if kind == "ANY" else chr(value))]
    own, written = "", ""
    for part, what in value:
        if part.name == "NEGATE":
            written += "^"
        elif part.name == "CATEGORY":
            written += _CLASSES[what.name.removeprefix("CATEGORY_")]
        else:
            ends = [chr(end) for end in (what if part.name == "RANGE" else [what])]
            own, written = own + ends[0], written + "-".join(map(re.escape, ends))
    return list(dict.fromkeys(re.findall(f"[{written}]", ALPHABET + own))) or ["\x02"]
