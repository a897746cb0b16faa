"""SIGTERM and SIGKILL to `lyra serve`, while there is work under way."""

import json
import subprocess
import sys
from contextlib import suppress

import httpx2
import psutil
import pytest

from tests.support.calls import get, post, say, transcript, user
from tests.support.imports import chat, send
from tests.support.model_server import Drip, Gate, ModelServer
from tests.support.models import tiny_gguf
from tests.support.programs import wait_until

CHATS = 300


def refuses(server):
    try:
        httpx2.get(f"{server.url}/health", trust_env=False)
    except httpx2.TransportError as error:
        return isinstance(error, httpx2.ConnectError)


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def reader():
    server = ModelServer()
    server.default = '{"actions": [{"do": "fact", "what": "Ferns calm me"}]}'
    yield server
    server.stop()


def test_sigterm_drains_and_the_next_start_goes_on(serve, model, reader, database_url):
    """On PostgreSQL, with two workers."""
    reads = {"LLM_READER_URL": reader.url, "LLM_READER_MODEL": "m", "NEOMEM_LLM": "READER"}
    env = model.env | reads | {"SPEAK_LLM": "PRIMARY", "LYRA_DATABASE_URL": database_url}
    server = serve(env, ["--workers", 2 if database_url else 1])
    reader.script(job := Gate())
    say(server, "I have a cat called Tom. Ferns calm me.")
    assert job.reached.wait(120)

    def streaming(session):
        asked = {"messages": [user("Hi")], "session_id": session, "stream": True}
        return server.client.stream("POST", "/v1/chat/completions", json=asked)

    model.script(slow := Gate("Good", "bye.", after_first=True), Drip())
    with streaming("slow") as finishing:
        assert slow.reached.wait(120)
        with streaming("endless") as outstaying:
            lines = outstaying.iter_lines()
            next(line for line in lines if '"content": "and' in line)
            begun = send(server, [chat(f"c{n}", f"Chat {n}") for n in range(CHATS)]).json()
            family = server.children()
            server.process.terminate()
            wait_until(lambda: refuses(server), "the port to close")
            slow.release.set()
            assert finishing.read().endswith(b"data: [DONE]\n\n")
            *_, last = filter(None, lines)
    assert "Lyra is stopping" in json.loads(last.removeprefix("data:"))["error"]["message"]
    assert server.process.wait(120) == 0
    wait_until(lambda: all(map(ended, family)), "the workers to end")
    assert "Traceback" not in server.log() and "ERROR" not in server.log()

    server = serve(env)
    assert transcript(server, "slow") == [("user", "Hi"), ("assistant", "Goodbye.")]
    cut = get(server, "/api/sessions/endless")["messages"][1]
    assert cut["cut"] and cut["content"].startswith("and")
    route = f"/api/imports/{begun['id']}"
    wait_until(lambda: get(server, route)["state"] == "done", "the import")
    assert get(server, route)["counts"]["imported"] == {"chats": CHATS, "messages": CHATS}
    wait_until(lambda: "Ferns" in server.client.get("/api/facts").text, "the job to run again")


def test_the_built_in_model_comes_back_and_ends_with_her(serve, model_cache):
    def models():
        with suppress(psutil.NoSuchProcess):
            return [p for p in server.children() if "child.py" in " ".join(p.cmdline())]

    def answers():
        hello = {"messages": [user("Hi")], "model": "lyra-plain", "max_tokens": 2}
        return post(server, "/v1/chat/completions", **hello)["usage"]["completion_tokens"]

    env = {"LYRA_EMBEDDED_MODEL": str(tiny_gguf(model_cache))}
    server = serve(env)
    assert answers()
    [first] = models()
    first.kill()
    [second] = wait_until(lambda: ended(first) and models(), "another model")
    assert answers()
    assert server.stop() == 0
    wait_until(lambda: ended(second), "the model to end")

    server = serve(env)
    [loading] = wait_until(models, "the model to start")
    server.kill()
    wait_until(lambda: ended(loading), "the model to end")


STUCK = """
import os, signal, threading
from lyra.app import App
from lyra.server import serving
from lyra.settings import load_settings

class Server(serving.Server):
    async def main_loop(self):
        threading.Thread(target=threading.Event().wait).start()
        os.kill(os.getpid(), signal.SIGTERM)
        await super().main_loop()

serving.STOP_SECONDS = 1
server = Server(App(load_settings(os.environ)), exposed=False)
server.config.port = 0
server.run()
"""


def test_a_thread_that_is_stuck_does_not_keep_her():
    done = subprocess.run([sys.executable, "-c", STUCK], capture_output=True, timeout=300)
    assert (done.returncode, b"did not end in time" in done.stderr) == (0, True), done
