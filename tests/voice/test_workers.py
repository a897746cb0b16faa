"""Workers share a voice, with no other model set up. Any GGUF file will do for one."""

import shutil
from contextlib import closing

import httpx2

from lyra.store import Store, accounts
from lyra.voice import choice
from lyra.voice.shelf import Shelf
from tests.support.calls import get, step, user
from tests.support.models import tiny_gguf


def test_workers_take_up_a_voice_without_a_restart(serve, home, postgres_url, model_cache):
    server = serve({"LYRA_DATABASE_URL": postgres_url}, ["--workers", 2])
    assert get(server, "/api/ui/status")["model"]["state"] == "unavailable"
    with closing(Store.open(home, postgres_url)) as store:
        me = accounts.named(store, accounts.FIRST)
        (folder := Shelf(home, me.id).folder("mine")).mkdir(parents=True)
        shutil.copyfile(tiny_gguf(model_cache), folder / "voice.gguf")
        with store.write() as db:
            choice.put(db, me, choice.Choice("mine", "voice.gguf", alone=True))

    for n in range(4):  # each on a new connection, which either worker may take
        body = {
            "messages": [user(f"Hello, for time number {n}")],
            "max_tokens": 4,
            "temperature": 0,
        }
        url = f"{server.url}/v1/chat/completions"
        reply = httpx2.post(url, json=body, timeout=300, trust_env=False).json()
        assert step(server, reply["turn_id"], "speak")["backend"] == "voice:mine"
    assert sum("child.py" in " ".join(child.cmdline()) for child in server.children()) == 1
    assert get(server, "/api/ui/status")["model"]["state"] == "ok"
