"""Lasting facts, each resting on quotes. docs/using/memory.md describes them."""

from lyra.memory.facts.book import Facts
from lyra.memory.facts.shapes import Change, Fact, Scope, Source

__all__ = ["Change", "Fact", "Facts", "Scope", "Source"]
