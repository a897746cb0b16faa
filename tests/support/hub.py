"""A loopback stand-in for the model hub. Like the real one, it sends files from another origin."""

import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: dict


class Hub:
    def __init__(self):
        self.files = {}  # "owner/repo/name" -> bytes
        self.digests = {}
        self.requests = []  # to the hub
        self.downloads = []  # to its file server
        self.refusals = []  # statuses with which the next requests are answered; None: as usual
        self.cuts = []  # byte counts after which the next downloads break off
        self.ranges = True
        self.hold_at = None  # a download stalls after this many bytes, until `release` is set
        self.release = threading.Event()
        self._servers = [self._listen(self._answer), self._listen(self._send_file)]
        self.url, self._files_url = (f"http://127.0.0.1:{s.server_port}" for s in self._servers)

    def add(self, repo, name, content):
        content = content.read_bytes() if isinstance(content, Path) else content
        self.files[f"{repo}/{name}"] = content
        self.digests[f"{repo}/{name}"] = hashlib.sha256(content).hexdigest()

    def stop(self):
        self.release.set()
        while self._servers:
            server = self._servers.pop()
            server.shutdown()
            server.server_close()

    def _listen(self, answer):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                headers = {name.lower(): value for name, value in self.headers.items()}
                with suppress(ConnectionError):
                    answer(self, Request(self.command, unquote(self.path), headers))

            def do_HEAD(self):
                self.do_GET()

            def log_message(self, *args):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server

    def _answer(self, handler, request):
        self.requests.append(request)
        if self.refusals and (status := self.refusals.pop(0)):
            return _begin(handler, status)
        if request.path.startswith("/api/models/"):
            prefix = request.path.removeprefix("/api/models/").partition("tree/main")[0]
            listing = [
                {"type": "file", "path": key.removeprefix(prefix), "size": len(content)}
                for key, content in self.files.items()
                if key.startswith(prefix)
            ]
            body = json.dumps(listing).encode()
            _begin(handler, 200 if listing else 401, len(body))
            return handler.wfile.write(body)
        key = request.path[1:].replace("/resolve/main/", "/")
        if key not in self.files:
            return _begin(handler, 404)
        headers = {
            "Location": f"{self._files_url}/{key}",
            "X-Linked-ETag": f'"{self.digests[key]}"',
            "X-Linked-Size": len(self.files[key]),
        }
        return _begin(handler, 302, headers=headers)

    def _send_file(self, handler, request):
        self.downloads.append(request)
        whole = memoryview(self.files[request.path[1:]])
        wanted = request.headers.get("range") if self.ranges else None
        start = int(wanted.removeprefix("bytes=").rstrip("-")) if wanted else 0
        body = whole[start:]
        span = {"Content-Range": f"bytes {start}-{len(whole) - 1}/{len(whole)}"} if wanted else {}
        _begin(handler, 206 if wanted else 200, len(body), span)
        if self.cuts:
            body = body[: self.cuts.pop(0)]
        if (held := self.hold_at) is not None:
            handler.wfile.write(body[:held])
            self.release.wait()
            body = body[held:]
        handler.wfile.write(body)


def _begin(handler, status, length=0, headers=None):
    handler.send_response(status)
    for name, value in {"Content-Length": length, **(headers or {})}.items():
        handler.send_header(name, str(value))
    handler.end_headers()


@contextmanager
def standing_in(monkeypatch, folder):
    """A running stand-in that HF_ENDPOINT names, and an empty Hugging Face cache in `folder`."""
    hub = Hub()
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    monkeypatch.setenv("HF_HOME", str(folder))
    for name in ("HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN", "HF_HUB_DISABLE_IMPLICIT_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    try:
        yield hub
    finally:
        hub.stop()
