"""The main job, with nothing faked: a real process, database, embedder and language model."""

import openai
import psutil

from tests.support.calls import get, say, step, transcript, user
from tests.support.programs import wait_until

ENV = {"LYRA_EMBEDDED_MODEL": "HuggingFaceTB/SmolLM2-135M-Instruct", "DEBUG_PROMPT": "true"}
REMARK = "My dog is called Biscuit."


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_she_remembers_biscuit_after_being_killed(serve):
    first = serve(ENV)
    assert first.settle()["status"] == "ok"
    told = say(first, REMARK)
    assert told["degraded"] is None
    assert step(first, told["turn_id"], "speak")["backend"] == "EMBEDDED"

    children = first.children()
    first.kill()
    assert children
    wait_until(lambda: all(map(has_ended, children)), "the model's process to end with Lyra")

    second = serve(ENV | {"HF_HUB_OFFLINE": "1"})
    assert second.settle()["status"] == "ok"
    with openai.OpenAI(base_url=f"{second.url}/v1", api_key="dummy") as client:
        question = [user("What is my dog called?")]
        options = {"model": "lyra", "stream": True, "temperature": 0, "max_tokens": 40}
        chunks = list(client.chat.completions.create(messages=question, **options))
    answer = "".join(chunk.choices[0].delta.content or "" for chunk in chunks)
    session_id, turn_id = chunks[0].session_id, chunks[0].turn_id

    assert session_id != told["session_id"]
    assert any(REMARK in m["content"] for m in get(second, f"/api/turns/{turn_id}")["prompt"])
    assert REMARK in answer  # quoted by code, since the model is small
    assert transcript(second, session_id)[-1] == ("assistant", answer)
    print(answer)
