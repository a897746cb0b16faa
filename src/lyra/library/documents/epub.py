"""EPUB 2 and 3, in reading order."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from lyra.errors import InvalidInput
from lyra.library.documents import html
from lyra.library.documents.package import DAMAGED, ENTITIES, Package
from lyra.library.documents.sections import Reading, Section

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_NESTED_ENTITY = re.compile(rb"<!ENTITY[^<>&]*+&\w")


def read(package: Package) -> Reading:
    root = package.xml(CONTAINER).find(".//rootfile")
    if root is None:
        raise InvalidInput(DAMAGED)
    index = root.get("full-path", "")
    book = package.xml(index)
    files = {item.get("id"): _beside(index, item.get("href", "")) for item in book.iter("item")}
    spine = (files.get(ref.get("idref")) for ref in book.iter("itemref"))
    chapters = [name for name in dict.fromkeys(spine) if name]
    # Books without DRM also list the fonts that they have scrambled.
    if _ENCRYPTION in package:
        locked = package.xml(_ENCRYPTION).iter("CipherReference")
        if {_beside("", each.get("URI", "")) for each in locked}.intersection(chapters):
            raise InvalidInput("it is an EPUB locked with DRM")
    labels = _contents(package, book, index)
    return book.findtext(".//title"), _sections(package, chapters, labels)


def _sections(package: Package, chapters: list[str], labels: dict[str, str]) -> Iterator[Section]:
    place = None
    for number, name in enumerate(chapters, 1):
        if _NESTED_ENTITY.search(data := package.read(name)):
            raise InvalidInput(ENTITIES)
        place = labels.get(name) or place  # a long chapter goes on in the next file
        for heading, text in html.read(data)[1]:
            place = heading or place
            yield place or f"section {number}", text


def _contents(package: Package, book: Element, index: str) -> dict[str, str]:
    """Each file's name in the table of contents, for books whose headings are only styled text."""
    labels: dict[str, str] = {}
    for item in book.iter("item"):
        if "dtbncx" in item.get("media-type", "") or "nav" in item.get("properties", "").split():
            name = _beside(index, item.get("href", ""))
            try:
                contents = package.xml(name)
            except InvalidInput:
                continue  # the book can be read without it
            for point in contents.iter("navPoint"):
                if (target := point.find("content")) is not None:
                    label = point.findtext("navLabel/text", "")
                    labels.setdefault(_beside(name, target.get("src", "")), label.strip())
            for link in contents.iter("a"):
                label = "".join(link.itertext())
                labels.setdefault(_beside(name, link.get("href", "")), label.strip())
    return labels


def _beside(name: str, link: str) -> str:
    path = posixpath.join(posixpath.dirname(name), unquote(link.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")
