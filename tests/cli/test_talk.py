import json
import signal
import subprocess
import sys

import pytest

from tests.support.calls import post, say, transcript
from tests.support.environment import environment
from tests.support.model_server import Drip
from tests.support.servers import run_lyra


def test_what_is_told_can_be_asked_about_and_searched(model):
    model.script("What a name.")
    told = run_lyra("ask", "My", "dog", "is called Biscuit", env=model.env)
    assert (told.returncode, told.stdout) == (0, "What a name.\n"), told.stderr

    run_lyra("ask", "-", input="What is my dog called?\n", env=model.env)
    assert "My dog is called Biscuit" in model.last_prompt

    assert "you: My dog is called Biscuit" in run_lyra("search", "Biscuit").stdout.splitlines()[0]
    (hit,) = json.loads(run_lyra("search", "Biscuit", "--json", "--top-k", 1).stdout)["results"]
    assert (hit["text"], hit["position"]) == ("My dog is called Biscuit", 0)


def test_chat_keeps_one_session_until_quit(model):
    model.script("One.", "Two.")
    done = run_lyra("chat", input="First\n\nSecond\n/quit\nNever sent\n", env=model.env)
    assert (done.returncode, done.stdout) == (0, "lyra> One.\nlyra> Two.\n"), done.stderr
    assert len(model.requests) == 2

    session = done.stderr.split("--session ")[1].split()[0]
    run_lyra("chat", "--session", session, input="Third\n", env=model.env)
    talk = [m["content"] for m in model.requests[-1]["messages"] if m["role"] != "system"]
    assert talk == ["First", "One.", "Second", "Two.", "Third"]


@pytest.mark.skipif(sys.platform == "win32", reason="It sends a POSIX signal.")
def test_stopping_the_first_reply_keeps_the_session(model):
    model.script(Drip(), "Two.")
    with subprocess.Popen(
        [sys.executable, "-m", "lyra", "chat"],
        env=environment(model.env),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
        # A shell that runs the tests in the background has them ignore the signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as chat:
        chat.stdin.write(b"First\n")
        for _ in "lyra> .":  # up to the first letter of her reply
            chat.stdout.read(1)
        chat.send_signal(signal.SIGINT)
        assert b"[stopped]" in chat.communicate(b"Second\n")[0]
    said = [m["content"] for m in model.requests[-1]["messages"] if m["role"] == "user"]
    assert said == ["First", "Second"]


def test_a_refused_line_does_not_end_the_chat(model):
    done = run_lyra("chat", input="\0\nHello\n", env=model.env)
    assert "empty" in done.stderr
    assert (done.returncode, len(model.requests)) == (0, 1)


def test_without_a_model_ask_says_so():
    done = run_lyra("ask", "Hello")
    assert "model" in done.stdout
    assert "Traceback" not in done.stderr


def test_an_empty_memory_finds_nothing():
    done = run_lyra("search", "anything")
    assert (done.returncode, done.stdout) == (0, "")
    assert "Nothing found" in done.stderr


def test_a_reply_cannot_steer_the_terminal_or_upset_an_ascii_one(model):
    model.script("\x1b[2JOlá")
    done = run_lyra("ask", "Hello", env=model.env | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stdout) == (0, "[2JOl?\n")


def test_commands_share_memory_with_a_running_server(serve, model):
    server = serve(model.env)
    say(server, "The spare key is under the fern")
    assert "under the fern" in run_lyra("search", "spare key").stdout

    run_lyra("ask", "--session", "shell", "I play the cello", env=model.env)
    server.settle()
    assert transcript(server, "shell")[0] == ("user", "I play the cello")
    best = post(server, "/api/recall", query="musical instrument")["results"][0]
    assert best["text"] == "I play the cello"
