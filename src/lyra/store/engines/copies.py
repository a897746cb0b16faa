"""Checking a backup, and putting it in the database's place. A class for each engine."""

from abc import ABC, abstractmethod
from pathlib import Path

from lyra.errors import InvalidInput
from lyra.store.migrations import revisions


class Copies(ABC):
    suffix: str
    magic: bytes  # how a backup begins

    @abstractmethod
    def verify(self, backup: Path) -> str:
        """Read all of it, and return its format. Raises `InvalidInput` if it is not whole."""

    @abstractmethod
    def restore(self, backup: Path, revision: str) -> None:
        """Replace the database and bring it up to date, all or nothing."""

    @abstractmethod
    def salvage(self, stem: Path) -> Path:
        """Keep a database that is too damaged for a backup."""

    @abstractmethod
    def used_elsewhere(self) -> bool:
        """Whether another program has the database open."""


def check_known(revision: object, what: Path) -> str:
    known = revisions()
    if revision not in known:
        raise InvalidInput(
            f"{what} was written by a newer Lyra (format {str(revision)[:20]}; this one knows up "
            f"to {known[-1]}). Upgrade Lyra. Nothing was changed."
        )
    return str(revision)


def damaged(backup: Path, cause: str) -> InvalidInput:
    return InvalidInput(f"{backup} is damaged, or is no backup of Lyra's: {cause}.")
