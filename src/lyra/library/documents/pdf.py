"""PDF, a page at a time."""

import re
import threading
from contextlib import closing
from typing import Any

from lyra.errors import InvalidInput
from lyra.library.documents.sections import MAX_CHARS, Reading, Section

MAX_PAGES = 20_000
STAMP_CHARS = 40  # a scanner may put so much text on a page: its name, or a page number
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe, even across documents
_HYPHEN = re.compile(r"[\x02\ufffe\xad]\n?")  # PDFium's marks for a word broken at a line's end
_WRAPPED = re.compile(r"(?<![.!?:])\n(?=[a-zß-ÿа-я])")
_NO_TITLE = re.compile(r"^(?:untitled|microsoft \w+ - )|\.(?:docx?|dvi|indd|pdf|tex)$", re.I)


def read(data: bytes) -> Reading:
    import pypdfium2 as pdfium

    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(data)) as document:
            return _title(document), _pages(document, pdfium.raw.FPDF_PAGEOBJ_IMAGE)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise InvalidInput(
            "it is an encrypted PDF; save a copy without the password"
            if locked
            else "it is a damaged PDF"
        ) from None


def _title(document: Any) -> str | None:
    try:
        title: str = document.get_metadata_value("Title")
    except UnicodeError:
        return None
    return None if _NO_TITLE.search(title) else title


def _pages(document: Any, image: int) -> list[Section]:
    if len(document) > MAX_PAGES:
        raise InvalidInput(f"it has over {MAX_PAGES:,} pages")
    pages, chars, pictures, worded = list[Section](), 0, 0, 0
    for index in range(len(document)):
        with closing(document[index]) as page, closing(page.get_textpage()) as layer:
            text = layer.get_text_range().replace("\r\n", "\n").strip()
            if len(text) > STAMP_CHARS:
                worded += 1
            elif any(True for _ in page.get_objects([image])):
                pictures += 1
        pages.append((f"page {index + 1}", _WRAPPED.sub(" ", _HYPHEN.sub("", text))))
        if (chars := chars + len(text)) > MAX_CHARS:
            break  # it is refused when it is cut into passages
    if pictures and not worded:
        raise InvalidInput("it is a scanned PDF with no text; run it through OCR first")
    return pages
