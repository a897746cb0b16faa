"""From one file to the chats or the document that it holds."""

from collections.abc import Iterator

from lyra.errors import InvalidInput
from lyra.library.chats import read_chats
from lyra.library.documents import read_document
from lyra.library.shapes import File, Read, Skipped


def read_file(file: File, tz: str) -> Iterator[Read]:
    """What was read before a file turned out to be broken is kept."""
    try:
        yield from read_chats(file, tz) or [read_document(file)]
    except (InvalidInput, OSError) as error:
        yield Skipped(file.source, reason_of(error))


def reason_of(error: Exception) -> str:
    """Why a file was skipped."""
    if isinstance(error, OSError):
        return f"it cannot be read ({error.strerror or type(error).__name__})"
    return str(error)
