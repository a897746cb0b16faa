"""Word documents, as they read with all changes accepted."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lyra.library.documents.package import Package
from lyra.library.documents.sections import Outline, Reading

# `Fallback` repeats a text box for older programs; `pPr` holds tab stops, which are no tabs.
_UNSEEN = ("del", "moveFrom", "Fallback", "pPr")
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HEADING = re.compile(r"heading ?\d|title", re.I)
_STYLES, _PROPERTIES = "word/styles.xml", "docProps/core.xml"


def main_part(package: Package) -> str | None:
    """Word on the web gives it the second name."""
    return next((n for n in ("word/document.xml", "word/document2.xml") if n in package), None)


def read(package: Package, main: str) -> Reading:
    outline, headings = Outline(), _heading_styles(package)
    for block in _blocks(package.xml(main)):
        style = _setting(block, "pPr/pStyle")
        if style in headings or _HEADING.fullmatch(style) or _is_outlined(block):
            outline.heading(_text(block))
        else:
            outline.block(_text(block))
    sections = outline.sections()
    for notes in ("footnotes", "endnotes"):
        if (name := f"word/{notes}.xml") in package:
            sections.append((notes, "\n\n".join(map(_text, _blocks(package.xml(name))))))
    title = package.xml(_PROPERTIES).findtext("title") if _PROPERTIES in package else None
    return title, sections


def _heading_styles(package: Package) -> set[str]:
    """A style's id is in the writer's language, but its name is in English."""
    styles = package.xml(_STYLES).iter("style") if _STYLES in package else ()
    return {
        style.attrib["styleId"]
        for style in styles
        if style.get("styleId")
        and (_HEADING.fullmatch(_setting(style, "name")) or _is_outlined(style))
    }


def _is_outlined(element: Element) -> bool:
    return _setting(element, "pPr/outlineLvl") not in ("", "9")  # 9 is body text


def _setting(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else found.get("val", "")


def _blocks(element: Element) -> Iterator[Element]:
    """Paragraphs, and rows of tables."""
    for child in element:
        if child.tag in ("p", "tr"):
            yield child
        elif child.tag not in _UNSEEN:
            yield from _blocks(child)


def _text(element: Element) -> str:
    if element.tag == "t":
        return element.text or ""
    if element.tag in _UNSEEN:
        return ""
    inner = [_text(child) for child in element]
    if element.tag == "tr":
        return " | ".join(filter(None, map(str.strip, inner)))
    if element.tag in ("tc", "txbxContent"):
        return "\n".join(["", *inner, ""])
    return _SIGNS.get(element.tag, "") + "".join(inner)
