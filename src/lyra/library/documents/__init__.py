"""Readers of documents."""

from pathlib import PurePath

from lyra.language.slices import slices
from lyra.library.shapes import MAX_PASSAGE_CHARS, Document, File, Passage


def read_document(file: File) -> Document:
    """Raises `InvalidInput` with a short reason, the same for the same cause."""
    with file.open() as stream:
        text = stream.read().decode(errors="replace")
    return Document(PurePath(file.source).stem, [*map(Passage, slices(text, MAX_PASSAGE_CHARS))])
