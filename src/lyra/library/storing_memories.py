"""Memories from another product, as facts."""

from lyra.library.shapes import File, Remembered
from lyra.library.shelf import Shelf
from lyra.memory.facts import Facts, Scope, Source
from lyra.memory.facts.reader import Reader


def store_memory(
    shelf: Shelf, facts: Facts, reader: Reader, file: File, memory: Remembered
) -> None:
    at = memory.at or file.modified
    claim = reader.claim_of(memory.text, at.date())
    facts.learn(
        shelf.db, shelf.account, Scope.of_chat(shelf.account, None), claim, Source("user", at)
    )
    shelf.tally.imported["memories"] += 1
