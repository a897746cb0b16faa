"""What must pass from one wording of a reply to the next unaltered: code, links and numbers."""

import re
from decimal import Decimal

_BLOCK = re.compile(r"(?m)^ {0,8}(`{3,}+|~{3,}+)[^\n]*\n(?s:.*?)(?:^ {0,8}\1[`~]* *$|\Z)")
_SPAN = re.compile(r"`[^`\n]{1,300}`")
_LINK = re.compile(r"\bhttps?://(?:[^\s<>()\[\]\"`]|\([^\s()]{0,200}\)){1,2000}(?<![.,;:!?*'])")
_NUMBER = re.compile(r"(?:(?<![\w)])[-−])?(?<![\d.])\d+(?:,\d{3})*(?:\.\d+)?")
_LIST_MARK = re.compile(r"(?m)^[ #*]{0,8}(?:[Ss]tep )?\d{1,2}[.):]")
_STAND_IN = re.compile(r"\[\[CODE (\d{1,3})\]\]")


def blocks(text: str) -> list[str]:
    return [found[0] for found in _BLOCK.finditer(text)]


def links(text: str) -> set[str]:
    return set(_LINK.findall(_BLOCK.sub("", text)))


def numbers(text: str) -> set[Decimal]:
    """Outside code and links, and not those that only number a list."""
    prose = _LIST_MARK.sub("", _LINK.sub("", _STAND_IN.sub("", _BLOCK.sub("", text))))
    return {Decimal(n.replace(",", "").replace("−", "-")) for n in _NUMBER.findall(prose)}


def has_any(text: str) -> bool:
    return bool(blocks(text) or links(text) or numbers(text) or _SPAN.search(text))


def with_stand_ins(text: str) -> str:
    """A model cannot spoil code that it never sees."""
    counted = iter(range(1, len(text) + 1))
    return _BLOCK.sub(lambda _: f"[[CODE {next(counted)}]]", text)


def restored(wording: str, original: str) -> str:
    """With the original's code where it stands in. Code that was left out comes at the end."""
    own = blocks(original)

    def block(found: re.Match[str]) -> str:
        return f"\n{own[int(found[1]) - 1]}\n" if 0 < int(found[1]) <= len(own) else ""

    text = _STAND_IN.sub(block, wording).strip()
    return "\n\n".join([text, *(code for code in own if code not in text)])


def altered(wording: str, original: str, known: str = "") -> str | None:
    """What the wording lost or made up. Numbers and links that are `known` may be added."""
    spans = set(_SPAN.findall(_BLOCK.sub("", original)))
    if {b.strip() for b in blocks(wording)} != {b.strip() for b in blocks(original)}:
        return "code"
    if any(span.strip("`") not in wording for span in spans):
        return "code"
    if not links(original) <= links(wording) <= links(original) | links(known):
        return "a link"
    if not numbers(original) <= numbers(wording) <= numbers(original) | numbers(known):
        return "a number"
    return None
