"""Playing talk to a real Lyra as `/ingest` does, each case in an account of its own."""

import asyncio
import itertools
import os
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from lyra.agenda.reminders import book
from lyra.agenda.reminders.shapes import Reminder
from lyra.app import App
from lyra.dream import diary
from lyra.settings import load_settings
from lyra.store import accounts
from lyra.turn import act_job

GAP = timedelta(seconds=20)  # between two exchanges


class Player:
    def __init__(self, home: str, *, rules: bool) -> None:
        self.now = datetime.now(UTC)
        env = {"LYRA_HOME": home, "LYRA_BACKUP_DIR": "none", "INTAKE_LLM": "none"}
        env |= {"ACT_LLM": "none", "LYRA_EMBEDDED_MODEL": "none"} if rules else {}
        self.app = App(load_settings({**os.environ, **env}), clock=lambda: self.now)
        self.failures = 0  # messages on which the model failed, so that the rules answered
        self._numbers = itertools.count()

    async def play(self, messages: Sequence[str], now: datetime) -> list[Reminder]:
        """The user speaks first. Gives the reminders that are open at the end."""
        app, zone = self.app, getattr(now.tzinfo, "key", "UTC")
        self.now = now.astimezone(UTC)
        account = accounts.ensure(app.store, f"case{next(self._numbers)}", self.now)
        with app.store.write() as db:
            diary.choose(db, account, diary.Choices(enabled=False))
        for user, hers in itertools.zip_longest(messages[::2], messages[1::2], fillvalue=""):
            await asyncio.to_thread(app.recorder.exchange, account, "chat", user, hers, tz=zone)
            await app.settle(900)
            self.now += GAP
        self.failures += len(app.jobs.troubles(account.id))
        with app.store.write() as db:
            left = book.still_open(db, account)
            accounts.remove(db, account)  # or its jobs would run when the clock moves
        return left


@asynccontextmanager
async def player(*, rules: bool) -> AsyncIterator[Player]:
    with tempfile.TemporaryDirectory() as home:
        one = Player(home, rules=rules)
        async with one.app.running(warm=False):
            if one.app.embedded:
                await one.app.embedded.wait()
            while one.app.embedder.status().state == "loading":
                await asyncio.sleep(0.1)
            if not rules:  # as a server does, so that the first case is like the others
                await act_job.warm(one.app.acting, one.app.gateway)
            yield one
