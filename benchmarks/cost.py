"""What thinking costs: model calls a turn, time to the first token, and the shared prefix."""

import argparse
import json
import os
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.casefiles import rows
from tests.support.environment import scrubbed
from tests.support.model_server import Chunks, ModelServer
from tests.support.programs import wait_until
from tests.support.servers import LyraProcess

EACH_WORD = 0.005  # seconds
WORDS = "Here is what I would do in your place, and the reason why it seems best to me.".split()
MONOLOGUE = json.dumps({"notes": " ".join(WORDS), "consult_executive": False}).split()
TALK = [
    "My dog is called Biscuit.",
    "Name a fruit.",
    "And a colour?",
    "Which is your favourite?",
    "What is my dog called?",
]


class Delayed(Chunks):
    def __init__(self, model: ModelServer, delay: float) -> None:
        super().__init__()
        self._model = model
        self._delay = delay

    def play(self, wire) -> None:
        time.sleep(self._delay)
        wire.begin()
        for word in MONOLOGUE if "response_format" in self._model.requests[-1] else WORDS:
            wire.say(f"{word} ")
            time.sleep(EACH_WORD)
        wire.end()


@contextmanager
def lyra(**variables: str) -> Iterator[LyraProcess]:
    with tempfile.TemporaryDirectory() as home:
        env = dict.fromkeys(os.environ) | scrubbed(home, home) | variables
        server = LyraProcess(env, [], Path(home) / "serve.log")
        try:
            server.wait_until_up()

            def loaded() -> bool:
                return "loading" not in server.client.get("/health").json()["parts"].values()

            wait_until(loaded, "the models")
            yield server
        finally:
            server.stop()


def first_token(server: LyraProcess, text: str) -> tuple[float, str]:
    body = {"messages": [{"role": "user", "content": text}], "stream": True}
    started, waited, turn_id = time.perf_counter(), 0.0, ""
    with server.client.stream("POST", "/v1/chat/completions", json=body) as response:
        for chunk in (json.loads(x[6:]) for x in response.iter_lines() if x.startswith("data: {")):
            turn_id = chunk["turn_id"]
            if not waited and chunk["choices"][0]["delta"].get("content"):
                waited = time.perf_counter() - started
    return waited, server.client.get(f"/api/turns/{turn_id}").json()["path"]


def routed(texts: list[str], path: str, delay: float) -> float:
    model = ModelServer()
    model.default = Delayed(model, delay)
    try:
        with lyra(**model.env, LYRA_PATH=path) as server:
            waits, paths = zip(*(first_token(server, text) for text in texts), strict=True)
    finally:
        model.stop()
    calls, median = len(model.requests) / len(texts), statistics.median(waits)
    print(f"{path}: {calls:.2f} calls a turn, first token {median:.2f} s, {dict(Counter(paths))}")
    return median


def prefix(model: str) -> None:
    with lyra(LYRA_EMBEDDED_MODEL=model) as server:
        for text in TALK:
            body = {"messages": [{"role": "user", "content": text}], "session_id": "s"}
            usage = server.client.post("/v1/chat/completions", json=body).json()["usage"]
            cached = usage["prompt_tokens_details"]["cached_tokens"]
            print(f"{cached} of {usage['prompt_tokens']} prompt tokens were cached")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("messages", type=Path, help="JSON lines, each with a `text`")
    parser.add_argument("--delay", type=float, default=0.25, help="seconds to a first token")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    given = parser.parse_args()
    texts = [row["text"] for row in rows(given.messages)]
    chosen, deep = (routed(texts, path, given.delay) for path in ("auto", "deep"))
    print(f"{deep / chosen:.1f} times sooner than the deep path")
    prefix(given.model)


if __name__ == "__main__":
    main()
