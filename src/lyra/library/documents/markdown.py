"""Markdown. Only headings are interpreted: a model reads the rest well as it is."""

import re

from lyra.library.documents.sections import Outline, Reading

_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]")
_UNDERLINE = re.compile(r"=+|-{2,}")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(\w[\w -]{0,50}:.{0,5000}?)\n---[ \t]*\n", re.S)
_TITLE = re.compile(r"^title:(.*)", re.M)


def read(text: str) -> Reading:
    outline, title, fence, lines = Outline(), None, "", list[str]()
    text = text.lstrip("\n")
    if front := _FRONT_MATTER.match(text):
        named = _TITLE.search(front[1])
        title, text = named[1].strip(" \t\"'") if named else None, text[front.end() :]
        outline.block(front[1])
    for line in text.split("\n"):
        bare, heading, top = line.strip(), None, False
        if fence:
            fence = "" if bare.startswith(fence) and not bare.strip(fence[0]) else fence
        elif opening := _FENCE.match(bare):
            fence = opening[0]
        elif marks := _HEADING.match(line):
            heading, top = _without_closing(line[marks.end() :].strip()), marks[1] == "#"
        elif _UNDERLINE.fullmatch(bare) and _ends_in_a_lone_line(lines):
            heading, top = lines.pop(), bare[0] == "="
        if heading is None:
            lines.append(line)
            continue
        outline.block("\n".join(lines))
        outline.heading(heading)
        title, lines = title or (heading if top else None), []
    outline.block("\n".join(lines))
    return title, outline.sections()


def _without_closing(heading: str) -> str:
    """`Plans ##` is `Plans`, but `C#` stays."""
    rest = heading.rstrip("#")
    return rest if rest.endswith(" ") else heading


def _ends_in_a_lone_line(lines: list[str]) -> bool:
    return bool(lines and lines[-1][:1].isalnum() and not "".join(lines[-2:-1]).strip())
