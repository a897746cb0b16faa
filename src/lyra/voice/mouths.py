"""The trained voices that this process has loaded, each for the account that it learnt from."""

import asyncio
import threading
from pathlib import Path

from lyra.clock import Clock
from lyra.llm.embedded.supervisor import Supervise
from lyra.llm.embedded.trained import TrainedBackend
from lyra.llm.gateway.lane import Lane
from lyra.settings import Settings
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.voice import choice
from lyra.voice.shelf import Shelf


class Mouths:
    def __init__(
        self, store: Store, settings: Settings, clock: Clock, supervise: Supervise
    ) -> None:
        self._store = store
        self._settings = settings
        self._clock = clock
        self._supervise = supervise
        self._lock = threading.Lock()
        self._loaded: dict[Path, tuple[Account, Lane]] = {}

    def of(self, account: Account) -> tuple[Lane, bool] | None:
        """Its voice, which starts when first asked, and whether it speaks alone. Blocking."""
        if (chosen := self._chosen(account)) is None:
            return None
        file = self._file(account, chosen)
        with self._lock:
            if file not in self._loaded:
                backend = TrainedBackend(
                    chosen.backend, file, self._settings.cache, self._supervise, chosen.local_only
                )
                self._loaded[file] = account, Lane(backend, None, self._clock)
            return self._loaded[file][1], chosen.alone

    def speaking(self, account: Account) -> str | None:
        """The name of the voice that is its mouth. Blocking."""
        chosen = self._chosen(account)
        ready = chosen and chosen.alone and self._file(account, chosen).is_file()
        return chosen.backend if chosen and ready else None

    async def close_unused(self) -> None:
        """So that a voice that was put aside or deleted does not stay in memory."""
        with self._lock:
            loaded = dict(self._loaded)
        for file, (account, lane) in loaded.items():
            if not await asyncio.to_thread(self._wanted, account, file) and not lane.busy:
                with self._lock:
                    del self._loaded[file]
                await lane.backend.close()

    async def close(self) -> None:
        for _, lane in [*self._loaded.values()]:
            await lane.backend.close()

    def _wanted(self, account: Account, file: Path) -> bool:
        chosen = self._chosen(account)
        return chosen is not None and self._file(account, chosen) == file and file.is_file()

    def _chosen(self, account: Account) -> choice.Choice | None:
        with self._store.read() as db:
            return choice.current(db, account)

    def _file(self, account: Account, chosen: choice.Choice) -> Path:
        return Shelf(self._settings.home, account.id).root / chosen.name / chosen.file
