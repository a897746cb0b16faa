"""A note, and what it says."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from lyra.errors import InvalidInput
from lyra.language.text.clean import clean, one_line

MAX_TEXT, MAX_TITLE, MAX_TAGS, MAX_TAG = 200_000, 120, 20, 40


class Content(NamedTuple):
    title: str = ""  # if empty, the first line stands in, and so follows edits
    text: str = ""
    tags: tuple[str, ...] = ()

    @property
    def heading(self) -> str:
        return self.title or one_line(self.text.lstrip("#-*> \n").partition("\n")[0], 60) or "Note"

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n") if self.text else []

    def tidied(self) -> "Content":
        text = clean(self.text).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        tags = (" ".join(clean(tag).lstrip("# ").lower().split()) for tag in self.tags)
        title = " ".join(clean(self.title).split())
        return Content(title, text.rstrip().lstrip("\n"), tuple(dict.fromkeys(filter(None, tags))))

    def checked(self) -> "Content":
        title, text, tags = tidy = self.tidied()
        if not (title or text):
            raise InvalidInput("A note needs a title or some text.")
        if len(text) > MAX_TEXT:
            raise InvalidInput(f"A note has at most {MAX_TEXT:,} characters, not {len(text):,}.")
        if len(title) > MAX_TITLE:
            raise InvalidInput(f"A note's title has at most {MAX_TITLE} characters.")
        if len(tags) > MAX_TAGS or any(len(tag) > MAX_TAG for tag in tags):
            raise InvalidInput(f"A note has at most {MAX_TAGS} tags of {MAX_TAG} characters.")
        return tidy


class Revision(NamedTuple):
    number: int
    at: datetime
    content: Content


@dataclass(frozen=True)
class Note:
    id: str
    project_id: str | None
    local_only: bool
    created_at: datetime
    revision: int
    updated_at: datetime
    content: Content

    @property
    def title(self) -> str:
        return self.content.heading
