"""One worker: a whole server, which borrows from its parent what must exist only once."""

import os
import signal
import socket
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lyra.cli.workers.calls import Connection, Parent
from lyra.errors import LyraError


@dataclass(frozen=True)
class Orders:
    env_file: Path | None
    listeners: list[socket.socket]
    url: str
    exposed: bool


def work(orders: Orders, calls: Connection, lifeline: Connection) -> None:
    """It drains and ends when `lifeline` closes, as the system sees to if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too

    from lyra import logs
    from lyra.app import App
    from lyra.llm.embedded.sharing import Borrowed
    from lyra.server.serving import Server
    from lyra.settings import load_settings

    parent = Parent(calls)
    try:
        settings = load_settings(os.environ, env_file=orders.env_file)
        logs.configure(verbose=settings.verbose, quiet=False)
        borrow = partial(Borrowed, parent.stand_in("models"), os.getpid())
        lyra = App(settings, supervise=borrow, talks=parent.stand_in("talks"))
    except LyraError as error:
        sys.exit(f"lyra: {error}")
    lyra.agenda.outbox.serving_at(orders.url)
    server = Server(lyra, exposed=orders.exposed)
    # With Windows' default loop, only the first worker could accept on a shared socket.
    server.config.loop = "asyncio:SelectorEventLoop"

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        server.should_exit = True

    threading.Thread(target=end_with_parent, daemon=True).start()
    server.run(sockets=orders.listeners)
