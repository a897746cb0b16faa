"""A Lyra inside the test's own event loop, with no HTTP in front of her."""

import os
from contextlib import AsyncExitStack, asynccontextmanager

from lyra.app import App
from lyra.dream import diary
from lyra.memory import journal
from lyra.settings import load_settings
from lyra.turn.recording import PastMessage
from lyra.turn.request import Said, TurnRequest


def keep_awake(app):
    """Once the clock has moved, a dream would race with the test's next message."""
    with app.store.write() as db:
        diary.choose(db, app.owner, diary.Choices(enabled=False))


class Companion:
    def __init__(self, app):
        self.app = app
        self.me = app.owner

    async def say(self, message, session_id=None, **fields):
        request = TurnRequest(Said("user", message), session_id, **fields)
        return await self.app.turns.run(self.me, request, lambda progress: None)

    def save(self, *texts, at=None, account=None, **options):
        """A past session in which the user and Lyra take turns."""
        past = [PastMessage(("user", "assistant")[i % 2], t, at=at) for i, t in enumerate(texts)]
        return self.app.recorder.session(account or self.me, past, **options).id

    async def settle(self):
        await self.app.settle(300)

    async def find(self, query, limit=10, **options):
        found = await self.app.recall.search(
            self.me, query, limit, **{"now": self.app.clock()} | options
        )
        return [memory.item.text for memory in found.memories]

    def said(self, session_id):
        with self.app.store.read() as db:
            return [entry.content for entry in journal.branch(db, self.me, session_id)]


@asynccontextmanager
async def companions(env, clock):
    """Gives a function that starts one. In its `extra`, an empty value removes a variable."""
    async with AsyncExitStack() as stack:

        async def start(extra=None):
            app = App(load_settings({**os.environ, **env, **(extra or {})}), clock=clock)
            keep_awake(app)
            return Companion(await stack.enter_async_context(app.running()))

        yield start
