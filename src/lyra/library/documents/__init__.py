"""Readers of documents, which are recognised by their content first and their name second."""

import json
from pathlib import PurePath

from lyra.errors import InvalidInput
from lyra.language.text.clean import clean
from lyra.language.text.decoding import decode
from lyra.language.text.json_size import holds_over
from lyra.library.chats.stream import MAX_RECORD_VALUES
from lyra.library.documents import docx, epub, html, markdown, pdf, text
from lyra.library.documents.package import Package
from lyra.library.documents.sections import Reading, check_length, passages
from lyra.library.shapes import Document, File

MAX_FILE_BYTES, MAX_TEXT_BYTES = 300_000_000, 50_000_000
UNKNOWN = "it is not a format that Lyra reads"
OTHER_JSON = "it is JSON, but no export that Lyra knows"
NOT_JSON = "it does not begin as JSON does, with [ or {"
EMPTY = "it has no text"
_HEAD = 4096
_HTML = (".html", ".htm", ".xhtml")
_MARKDOWN = (".md", ".markdown", ".mdown", ".mkd", ".mdx")
_TEXT = (".txt", ".text", ".rst", ".org", ".adoc", ".tex", ".log", ".csv", ".tsv", ".srt", ".vtt")
_PACKED = (".pdf", ".epub", ".docx")


def read_document(file: File) -> Document:
    """Raises `InvalidInput` with a short reason, the same for the same cause."""
    name = PurePath(file.source)
    title, sections = _read(file, name.suffix.lower())
    if not (found := passages(sections)):
        raise InvalidInput(EMPTY)
    return Document(" ".join(clean(title or "").split()) or name.stem, found)


def _read(file: File, suffix: str) -> Reading:
    with file.open() as stream:
        head = stream.read(_HEAD)
    # Some programs write a few bytes before a PDF's header, but a text may also mention one.
    if head.lstrip().startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in head[:1024]):
        return pdf.read(_whole(file, MAX_FILE_BYTES))
    if head.startswith(b"PK\x03\x04"):
        return _packed(Package(_whole(file, MAX_FILE_BYTES)))
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InvalidInput("it is an encrypted or old Office file; save it as a plain DOCX")
    if text.is_binary(head):
        raise InvalidInput("it is damaged" if suffix in _PACKED else UNKNOWN)
    if suffix in (".json", ".jsonl", ".ndjson"):
        begins = decode(head).lstrip()[:1]
        raise InvalidInput(OTHER_JSON if begins in ("[", "{") else NOT_JSON if begins else EMPTY)
    is_html = suffix in _HTML or html.begins(head)
    unnamed = not suffix[1:2].isalpha() or " " in suffix  # "notes.2023", "Dr. Who"
    if not (is_html or unnamed or suffix in (*_MARKDOWN, *_TEXT, *_PACKED)):
        raise InvalidInput(UNKNOWN)
    data = _whole(file, MAX_TEXT_BYTES)
    if is_html:
        return html.read(data)
    content = text.decoded(data)
    if _is_json(content):
        raise InvalidInput(OTHER_JSON)
    check_length(len(content))
    if suffix in _MARKDOWN or content.lstrip().startswith("# "):
        return markdown.read(content)
    return text.read(content)


def _packed(package: Package) -> Reading:
    if epub.CONTAINER in package:
        return epub.read(package)
    if main := docx.main_part(package):
        return docx.read(package, main)
    raise InvalidInput(UNKNOWN)


def _whole(file: File, limit: int) -> bytes:
    if file.size <= limit:
        with file.open() as stream:
            if len(data := stream.read(limit + 1)) <= limit:
                return data
    raise InvalidInput(f"it is over {limit // 1_000_000} MB")


def _is_json(content: str) -> bool:
    """JSON Lines too."""
    content = content.lstrip()
    if content.startswith(("[", "{")) and holds_over(content, MAX_RECORD_VALUES):
        return True
    try:
        value, end = json.JSONDecoder().raw_decode(content)
    except ValueError:
        return False
    except RecursionError:
        return True
    return isinstance(value, dict | list) and content[end:].lstrip()[:1] in ("", "{")
