"""Her anchor, values and preferences: as they come, or as the user has rewritten them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, insert, select

from lyra.errors import InvalidInput
from lyra.identity import anchor
from lyra.store.accounts import Account
from lyra.store.schema import character_edits

MAX_ANCHOR_CHARS, MAX_LINES, MAX_LINE_CHARS = 4000, 12, 200
PARTS = ("anchor", "values", "preferences")
_LISTS = {
    "values": ("Honesty before comfort", "Their life is theirs to decide", "Promises kept"),
    "preferences": ("Things that are well made", "Small steps actually taken"),
}


@dataclass(frozen=True)
class Character:
    edits: Mapping[str, Sequence[str]]  # the lines of each part that was rewritten

    def lines(self, part: str) -> Sequence[str]:
        return self.edits.get(part, _LISTS[part])

    def anchor(self, *, small: bool = False) -> str:
        return "\n".join(self.edits.get("anchor", ())) or anchor(small=small)

    def opening(self, *, small: bool) -> str:
        """The start of the prompt. A small model is shown only the lists that the user wrote."""
        lists = [
            f"Your {part}:\n" + "\n".join(f"- {line}" for line in self.lines(part))
            for part in _LISTS
            if self.lines(part) and (part in self.edits or not small)
        ]
        return "\n\n".join([self.anchor(small=small), *lists])


def get(db: Connection, account: Account) -> Character:
    rows = db.execute(select(character_edits).filter_by(account_id=account.id))
    return Character({row.part: row.lines for row in rows})


def put(db: Connection, account: Account, part: str, lines: Sequence[str] | None) -> None:
    """`None` brings back the part as it came. The caller holds the account's lock."""
    db.execute(delete(character_edits).filter_by(account_id=account.id, part=part))
    if lines is not None:
        db.execute(insert(character_edits).values(account_id=account.id, part=part, lines=lines))


def checked(part: str, given: str | Sequence[str]) -> list[str]:
    """The lines to store: of the anchor's text, or of a list."""
    if isinstance(given, str):
        text = "\n".join(given.lstrip("\ufeff").strip().splitlines())
        if not text:
            raise InvalidInput(f"The {part} is empty. Send null to bring back her own.")
        _within(len(text), MAX_ANCHOR_CHARS, f"The {part}", "characters")
        return text.split("\n")
    lines = list(dict.fromkeys(filter(None, (" ".join(line.split()) for line in given))))
    _within(len(lines), MAX_LINES, f"The list of {part}", "lines")
    for line in lines:
        _within(len(line), MAX_LINE_CHARS, f"One of the {part}", "characters")
    return lines


def _within(size: int, limit: int, what: str, unit: str) -> None:
    if size > limit:
        raise InvalidInput(f"{what} has {size:,} {unit}; the limit is {limit:,}.")
