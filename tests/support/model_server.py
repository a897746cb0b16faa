"""A scripted stand-in for a language model, speaking OpenAI's Chat Completions on loopback.

model.script("Hello.", Chunks("Hel", "lo."), Status(503))  # one reply for each request
"""

import json
import re
import select
import socket
import threading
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


class ModelServer:
    def __init__(self, port=0):
        self.default = DEFAULT_REPLY  # played when the script has run out
        self.requests = []  # the JSON body of each chat request
        self.headers = []  # and its headers, with names in lower case
        self.hung_up = threading.Event()  # a client left in the middle of a reply
        self.stopped = threading.Event()
        self._script = deque()
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Wire)
        self._server.model = self
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=[_TICK], daemon=True).start()

    @property
    def env(self):
        """The variables that make this Lyra's backend."""
        return {"LLM_PRIMARY_URL": self.url, "LLM_PRIMARY_MODEL": "scripted"}

    @property
    def last_prompt(self):
        return "\n".join(message["content"] or "" for message in self.requests[-1]["messages"])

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


class _Wire(BaseHTTPRequestHandler):
    """One connection, and the moves that replies are made of."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.respond(404, {"error": {"message": "no such route"}})

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not self.path.endswith("/chat/completions"):
            return self.do_GET()
        self._body, self._begun, self._said = json.loads(raw), False, []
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
            choice = {"index": 0, "message": message, "finish_reason": reason}
            whole = {"object": "chat.completion", "choices": [choice], "usage": usage}
            return self.respond(200, whole)
        self._delta({}, reason)
        if (self._body.get("stream_options") or {}).get("include_usage"):
            self._chunk(choices=[], usage=usage)
        self._event("[DONE]", then=b"0\r\n\r\n")

    def _head(self, code, headers):
        self.send_response(code)
        for name, value in {"Connection": "close", **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _delta(self, delta, reason=None):
        self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": reason}])

    def _chunk(self, **fields):
        self._event(json.dumps({"id": "scripted", "object": "chat.completion.chunk", **fields}))

    def _event(self, data, then=b""):
        event = f"data: {data}\n\n".encode()
        self.wfile.write(b"%x\r\n%s\r\n%s" % (len(event), event, then))
