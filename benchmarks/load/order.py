"""Turns sent to one session at once: each reply follows its message and sees all before it."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, repeat
from pathlib import Path

from sqlalchemy import select

from benchmarks.load import talk
from benchmarks.load.replying import Reply
from benchmarks.load.rig import Rig, database_env, running, scripted
from lyra.store.schema import messages
from tests.support.model_server import ModelServer


def run(database: str, rounds: int, together: int) -> list[str]:
    with (
        tempfile.TemporaryDirectory() as home,
        database_env(database) as env,
        scripted(Reply(each_word=0.002)) as model,
        running(Path(home), env | model.env) as rig,
    ):
        faults = [fault for n in range(rounds) for fault in _round(rig, model, n, together)]
        print(f"{rounds} sessions, each sent {together} turns at once.")
        return faults + rig.faults()


def _round(rig: Rig, model: ModelServer, number: int, together: int) -> list[str]:
    session, texts = f"session {number}", [*islice(talk.messages(number), together)]
    model.requests.clear()
    with ThreadPoolExecutor(together) as pool:
        replies = dict(zip(texts, pool.map(rig.say, texts, repeat(session)), strict=True))
    faults = [reply.fault for reply in replies.values() if reply.fault]
    with rig.store.read() as db:
        its = select(messages.c.content).filter_by(session_id=session, active=True)
        stored = db.scalars(its.order_by(messages.c.position)).all()
    if sorted(stored[::2]) != sorted(texts) or len(stored) != 2 * together:
        return [*faults, f"{session} holds {stored}"]
    prompts = {r["messages"][-1]["content"]: r["messages"] for r in model.requests}
    for place in range(0, len(stored), 2):
        text, reply = stored[place : place + 2]
        if reply != replies[text].text or not reply.startswith(talk.reply_to(text)):
            faults.append(f"in {session}, {text!r} is followed by {reply!r}")
        shown = iter(message["content"] for message in prompts.get(text, ()))
        # One pass over the prompt, so the order counts too.
        if not all(any(earlier in part for part in shown) for earlier in stored[:place]):
            faults.append(f"in {session}, the prompt for {text!r} lacks an earlier exchange")
    return faults
