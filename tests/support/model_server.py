"""A scripted stand-in for a language model, speaking OpenAI's Chat Completions on loopback.

model.script("Hello.", Chunks("Hel", "lo."), Status(503))  # one reply for each request
"""

import itertools
import json
import re
import select
import socket
import threading
import zlib
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DEFAULT_REPLY = "I hear you."
_TICK = 0.02


class Chunks:
    """A reply in exactly these pieces."""

    def __init__(self, *chunks, finish="stop"):
        self.chunks = chunks
        self.finish = finish

    def play(self, wire):
        wire.say(*self.chunks)
        wire.end(self.finish)


class Calls:
    """Tool calls, streamed in fragments. Arguments are a value to send as JSON, or raw text."""

    def __init__(self, *calls, text=""):
        self.calls = calls
        self.text = text  # said before the calls

    def play(self, wire):
        if self.text:
            wire.say(self.text)
        for name, arguments in self.calls:
            text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            wire.call(name, [text[at : at + 5] for at in range(0, len(text), 5)])
        wire.end("tool_calls")


class Gate:
    """Holds the reply until `release.set()`. `reached` is set once it is being held."""

    def __init__(self, *chunks, after_first=False, release=None):
        self.chunks = chunks or (DEFAULT_REPLY,)
        self.after_first = after_first
        self.reached = threading.Event()
        self.release = release or threading.Event()

    def play(self, wire):
        early = int(self.after_first)
        wire.say(*self.chunks[:early])
        self.reached.set()
        while not self.release.is_set():
            wire.pause()
        wire.say(*self.chunks[early:])
        wire.end()


class Drip:
    """Repeats `chunk` until the client hangs up. `reached` is set after the first."""

    def __init__(self, chunk="and "):
        self.chunk = chunk
        self.reached = threading.Event()

    def play(self, wire):
        while True:
            wire.say(self.chunk)
            self.reached.set()
            wire.pause()


class Cut:
    """Sends `chunks`, then drops the connection without finishing."""

    def __init__(self, *chunks):
        self.chunks = chunks

    def play(self, wire):
        wire.begin()
        wire.say(*self.chunks)


@dataclass
class Status:
    """A whole HTTP response. `body` is text, bytes or a value to send as JSON."""

    code: int
    body: object = ""
    headers: dict = field(default_factory=dict)

    def play(self, wire):
        wire.respond(self.code, self.body, self.headers)


def embedding(text, size=32):
    """Counts of hashed words, so that texts with words in common lie close."""
    vector = [0.0] * size
    for word in re.findall(r"\w+", text.lower()) or [""]:
        vector[zlib.crc32(word.encode()) % size] += 1
    return vector


class ModelServer:
    def __init__(self, port=0, wire=None):
        self.default = DEFAULT_REPLY  # played when the script has run out
        self.requests = []  # the JSON body of each chat request
        self.headers = []  # and its headers, with names in lower case
        self.paths = []  # "METHOD /path?query" of every request, probes included
        self.embeddings = []  # the JSON body of each embedding request
        self.routes = {}  # path: a Status that answers it, in place of the script
        self.call_numbers = itertools.count(1)
        self.hung_up = threading.Event()  # a client left in the middle of a reply
        self.stopped = threading.Event()
        self._script = deque()
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", port), wire or Wire)
        self._server.socket.listen(512)  # a crowd would overflow the usual queue of five
        self._server.model = self
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=[_TICK], daemon=True).start()

    @property
    def env(self):
        """The variables that make this Lyra's backend. No job eats its script."""
        idle = {"NEOMEM_LLM": "none", "INTAKE_LLM": "none"}
        return {"LLM_PRIMARY_URL": self.url, "LLM_PRIMARY_MODEL": "scripted", **idle}

    @property
    def last_prompt(self):
        return "\n".join(_text(message["content"]) for message in self.requests[-1]["messages"])

    def script(self, *replies):
        self._script.extend(replies)

    def stop(self):
        """Later connections are refused, and replies under way are cut."""
        if not self.stopped.is_set():
            self.stopped.set()
            self._server.shutdown()
            self._server.server_close()

    def _take(self, body, headers):
        with self._lock:
            self.headers.append({name.lower(): value for name, value in headers.items()})
            self.requests.append(body)
            reply = self._script.popleft() if self._script else self.default
        return Chunks(*re.findall(r"\s*\S+|\s+", reply)) if isinstance(reply, str) else reply


def _text(content):
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if "text" in part)
    return content or ""


class Wire(BaseHTTPRequestHandler):
    """One connection, and the moves that replies are made of."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    chat_routes = ("/chat/completions",)

    @property
    def messages(self):
        """Those of this connection's request."""
        return self._body["messages"]

    def do_GET(self):
        self.server.model.paths.append(f"{self.command} {self.path}")
        missing = Status(404, {"error": {"message": "no such route"}})
        self.server.model.routes.get(self.path.partition("?")[0], missing).play(self)

    def do_POST(self):
        self.raw = raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        route = self.path.partition("?")[0]
        if route in self.server.model.routes or not route.endswith(
            (*self.chat_routes, "/embeddings")
        ):
            return self.do_GET()
        self.server.model.paths.append(f"POST {self.path}")
        self._body, self._begun, self._said, self._calls = json.loads(raw), False, [], []
        if route.endswith("/embeddings"):
            return self._embed()
        self.close_connection = True
        model = self.server.model
        try:
            model._take(self._body, self.headers).play(self)
        except ConnectionError:
            if not model.stopped.is_set():
                model.hung_up.set()

    def log_message(self, *args):
        pass

    def respond(self, code, body, headers=None):
        kind = "text/plain" if isinstance(body, str | bytes) else "application/json"
        body = body if isinstance(body, str | bytes) else json.dumps(body)
        body = body.encode() if isinstance(body, str) else body
        self._head(code, {"Content-Type": kind, "Content-Length": len(body), **(headers or {})})
        self.wfile.write(body)

    def begin(self):
        if self._body.get("stream") and not self._begun:
            self._begun = True
            self._head(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
            self._delta({"role": "assistant", "content": ""})

    def say(self, *chunks):
        for chunk in chunks:
            self.begin()
            self._said.append(chunk)
            if self._begun:
                self._delta({"content": chunk})

    def call(self, name, fragments):
        self.begin()
        index = len(self._calls)
        head = {"id": f"call_{next(self.server.model.call_numbers)}", "type": "function"}
        self._calls.append(head | {"function": {"name": name, "arguments": "".join(fragments)}})
        if self._begun:
            opening = head | {"index": index, "function": {"name": name, "arguments": ""}}
            self._delta({"tool_calls": [opening]})
            for fragment in fragments:
                self._delta({"tool_calls": [{"index": index, "function": {"arguments": fragment}}]})

    def pause(self):
        """Wait a moment, noticing a client that has left."""
        readable, _, _ = select.select([self.connection], [], [], _TICK)
        left = readable and not self.connection.recv(1, socket.MSG_PEEK)
        if left or self.server.model.stopped.is_set():
            raise ConnectionAbortedError

    def end(self, reason="stop"):
        self.begin()
        read = sum(len(str(message["content"]).split()) for message in self._body["messages"])
        wrote = len(self._said)
        usage = {"prompt_tokens": read, "completion_tokens": wrote, "total_tokens": read + wrote}
        if not self._begun:
            message = {"role": "assistant", "content": "".join(self._said)}
            if self._calls:
                message["tool_calls"] = self._calls
            choice = {"index": 0, "message": message, "finish_reason": reason}
            whole = {"object": "chat.completion", "choices": [choice], "usage": usage}
            return self.respond(200, whole)
        self._delta({}, reason)
        if (self._body.get("stream_options") or {}).get("include_usage"):
            self._chunk(choices=[], usage=usage)
        self._event("[DONE]", then=b"0\r\n\r\n")

    def _embed(self):
        self.server.model.embeddings.append(self._body)
        texts = self._body["input"]
        data = [
            {"object": "embedding", "index": index, "embedding": embedding(text)}
            for index, text in enumerate([texts] if isinstance(texts, str) else texts)
        ]
        self.respond(200, {"object": "list", "model": self._body.get("model"), "data": data})

    def _head(self, code, headers):
        self.send_response(code)
        for name, value in {"Connection": "close", **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _delta(self, delta, reason=None):
        self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": reason}])

    def _chunk(self, **fields):
        head = {"id": "scripted", "object": "chat.completion.chunk", "created": 0}
        self._event(json.dumps({**head, "model": self._body.get("model"), **fields}))

    def _event(self, data, then=b""):
        self._send(f"data: {data}\n\n".encode(), then)

    def _send(self, event, then=b""):
        self.wfile.write(b"%x\r\n%s\r\n%s" % (len(event), event, then))
