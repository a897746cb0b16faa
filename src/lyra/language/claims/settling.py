"""What a new claim does to the facts already known."""

from collections.abc import Sequence

from lyra.language.claims.shapes import Claim, Verdict


def settle(new: Claim, known: Sequence[Claim]) -> Verdict:
    for index, old in enumerate(known):
        if old.text.casefold() == new.text.casefold():
            return Verdict("same", index)
        if set(old.keys) & set(new.keys):
            return Verdict("replaces", index)
    return Verdict("new")
