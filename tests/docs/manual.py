"""The manual, read as Markdown: its blocks, tables, links and code spans."""

import itertools
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [
    "README.md",
    *sorted(path.relative_to(ROOT).as_posix() for path in (ROOT / "docs").rglob("*.md")),
]


@dataclass(frozen=True)
class Block:
    page: str
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(text_of(page))


def blocks(page=None, language=None):
    found = [
        Block(each, token.map[0] + 1, token.info, token.content)
        for each in ([page] if page else PAGES)
        for token in tokens(each)
        if token.type in ("fence", "code_block")
    ]
    return [each for each in found if language in (None, each.language)]


def block(page, holding):
    """The one block of `page` that holds these words."""
    found = [each for each in blocks(page) if holding in each.text]
    assert len(found) == 1, f"{page} has {len(found)} blocks that hold {holding!r}"
    return found[0]


def _inlines(page):
    return [token for token in tokens(page) if token.type == "inline"]


def spans(page):
    """The code spans of each paragraph, heading and cell."""
    return [
        [child.content for child in inline.children if child.type == "code_inline"]
        for inline in _inlines(page)
    ]


def code(page):
    """Every code span, and every line of a block."""
    lines = (each.text.replace("\\\n", " ").splitlines() for each in blocks(page))
    return [*itertools.chain(*spans(page), *lines)]


def tables(page):
    """Each table as rows of cells, in Markdown. The first row is its heading."""
    found, inside = [], False
    for token in tokens(page):
        if token.type in ("table_open", "table_close"):
            inside = token.type == "table_open"
            found += [[]] * inside
        elif token.type == "tr_open":
            found[-1].append([])
        elif token.type == "inline" and inside:
            found[-1][-1].append(token.content)
    return found


def rows(page, *heading):
    """The rows of the tables whose heading starts with these cells."""
    found = [t[1:] for t in tables(page) if tuple(t[0][: len(heading)]) == heading]
    assert found, f"{page} has no table headed {heading}"
    return [*itertools.chain(*found)]


def links(page):
    for token in tokens(page):
        for each in (token, *(token.children or ())):
            if each.type in ("link_open", "image"):
                yield each.attrs.get("href") or each.attrs["src"]
            elif each.type.startswith("html"):
                yield from re.findall(r'(?:src|href)="(.*?)"', each.content)


def anchors(page):
    """As GitHub makes them of headings."""
    for before, token in itertools.pairwise(tokens(page)):
        if before.type == "heading_open":
            title = "".join(child.content for child in token.children)
            yield re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
