"""HTML, without its scripts, styles and menus."""

import re
from html.parser import HTMLParser

from lyra.errors import InvalidInput
from lyra.language.text.decoding import decode
from lyra.library.documents.package import MAX_ELEMENTS
from lyra.library.documents.sections import Outline, Section, check_length
from lyra.library.documents.text import decoded

_OPENING = re.compile(
    r"\s*+(?:(?:<\?xml[^>]*+>|<!--(?>.*?-->))\s*+)*+<(?:!doctype\s+html|html|head|body)\b",
    re.I | re.S,
)
_CHARSET = re.compile(rb"""(?:charset|encoding) ?= ?["']?([\w-]{1,30})""", re.I)
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_HIDDEN = {"script", "style", "template", "noscript", "svg", "nav", "rt"}
_BLOCKS = _HEADINGS | set(
    "address article aside blockquote body caption dd details div dl dt figcaption figure footer "
    "form header hr li main ol p pre section summary table tr ul".split()
)


def begins(head: bytes) -> bool:
    return bool(_OPENING.match(decode(head)))


def read(data: bytes) -> tuple[str | None, list[Section]]:
    if data.count(b"<") > MAX_ELEMENTS:
        raise InvalidInput(f"it has over {MAX_ELEMENTS:,} tags")
    declared = _CHARSET.search(data[:4096])
    page = _Page()
    # Not `close()`, which takes quadratic time over markup that never ends.
    try:
        page.feed(decoded(data, declared[1].decode() if declared else None) + "<p>")
    except ValueError:  # a character reference with thousands of digits
        raise InvalidInput("it is damaged") from None
    page.end_block()
    return page.title.strip() or page.first_heading, page.outline.sections()


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.outline = Outline()
        self.title = ""
        self.first_heading: str | None = None
        self._text: list[str] = []
        self._chars = 0
        self._hidden: list[str] = []
        self._in_title = self._in_heading = self._in_pre = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _HIDDEN and (not self._hidden or tag == self._hidden[0]):
            self._hidden.append(tag)
        if self._hidden:
            return
        self._in_title = tag == "title" and not self.title
        if tag in _BLOCKS:
            self.end_block()
            self._in_heading = tag in _HEADINGS or (self._in_heading and tag == "div")
            self._in_pre |= tag == "pre"
        elif tag == "br":
            self._text.append("\n")
        elif tag in ("td", "th") and self._text:
            self._text.append(" | ")

    def handle_endtag(self, tag: str) -> None:
        self._in_title = False
        if self._hidden:
            if tag == self._hidden[0] or (self._hidden[0], tag) == ("rt", "ruby"):
                self._hidden.pop()
        elif tag in _BLOCKS:
            self.end_block()
            self._in_heading &= tag not in _HEADINGS
            self._in_pre &= tag != "pre"

    def handle_data(self, data: str) -> None:
        self._chars += 0 if self._hidden or data.isspace() else len(data)
        check_length(self._chars)
        if self._in_title:
            self.title += data
        elif not self._hidden and (self._text or data.strip()):
            self._text.append(data if self._in_pre else data.replace("\n", " "))

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """As browsers read `<![…]>`; Python's parser raises on most."""
        return self.parse_bogus_comment(i)

    def end_block(self) -> None:
        text, self._text = "".join(self._text), []
        if not self._in_pre:
            text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
        if self._in_heading and text.strip():
            self.first_heading = self.first_heading or text
            self.outline.heading(text)
        else:
            self.outline.block(text)
