"""Readers of chat exports, which are recognised by their content."""

from collections.abc import Iterator

from lyra.library.shapes import File, Read


def read_chats(file: File, tz: str) -> Iterator[Read] | None:
    """None if it is no export. The iterator raises `InvalidInput` where the file is broken."""
    return None
