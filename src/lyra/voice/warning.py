"""What forgetting says when a trained voice has seen the text."""

from collections.abc import Collection
from pathlib import Path

from lyra.store.accounts import FIRST, Account
from lyra.voice.shelf import Shelf


def about(home: Path, account: Account, ids: Collection[str]) -> str:
    """Empty if none has seen any of these."""
    whose = "" if account.name == FIRST else f" --account {account.name}"
    return " ".join(
        f'The trained voice "{voice.name}" has seen some of this, and may repeat it. '
        f"Delete it with `lyra voice remove {voice.name}{whose}`, or, once this is forgotten, "
        f"train it afresh with `lyra voice train --name {voice.name} --replace{whose}`."
        for voice in Shelf(home, account.id).all()
        if not voice.seen.ids.isdisjoint(ids)
    )
