"""From what a reader finds to passages."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from lyra.errors import InvalidInput
from lyra.language.text.slices import slices
from lyra.library.shapes import MAX_PASSAGE_CHARS, Passage

MAX_CHARS, MAX_PASSAGES = 20_000_000, 50_000
MAX_HEADING = 200  # a longer one is a paragraph in the wrong style
Section = tuple[str | None, str]  # a place, and its text
Reading = tuple[str | None, Iterable[Section]]  # with the title, if the file gives one


@dataclass
class Outline:
    """Gathers blocks of text under their headings."""

    _sections: list[tuple[str | None, list[str]]] = field(default_factory=lambda: [(None, [])])
    _has_body: bool = False

    def heading(self, text: str) -> None:
        """One with nothing under it stays with the next."""
        if not 0 < len(place := " ".join(text.split())) <= MAX_HEADING:
            self.block(text)
            return
        above = [] if self._has_body else self._sections.pop()[1]
        check_length(0, len(self._sections))
        above.append(place)
        self._sections.append((place, above))
        self._has_body = False

    def block(self, text: str) -> None:
        if text.strip():
            self._sections[-1][1].append(text.strip("\n"))
            self._has_body = True

    def sections(self) -> list[Section]:
        return [(place, "\n\n".join(blocks)) for place, blocks in self._sections if blocks]


def check_length(chars: int, passages: int = 0) -> None:
    if chars > MAX_CHARS or passages >= MAX_PASSAGES:
        raise InvalidInput(f"it has over {MAX_CHARS:,} characters or {MAX_PASSAGES:,} slices")


def passages(sections: Iterable[Section]) -> list[Passage]:
    found, chars = list[Passage](), 0
    for place, text in sections:
        chars += len(text)
        check_length(chars, len(found))
        found += [Passage(piece, place) for piece in slices(text, MAX_PASSAGE_CHARS)]
    return found
