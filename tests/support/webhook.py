"""A webhook on loopback, as a notification channel."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "s3cr3t-t0ken"


class Webhook:
    """Answers with `status`, once `open` is set."""

    def __init__(self):
        self.received, self.status, self.open = [], 200, threading.Event()
        self.arrivals = []
        self.open.set()
        hook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                hook.received.append(
                    json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                )
                hook.arrivals.append(time.time())
                hook.open.wait()
                self.send_response(hook.status)
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"json://127.0.0.1:{self._server.server_port}/{SECRET}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def link(self, action, which=-1):
        return re.search(rf"{action}: (\S+)", self.received[which]["message"])[1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.open.set()
        self._server.shutdown()
        self._server.server_close()
