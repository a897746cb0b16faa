"""`lyra serve`."""

import errno
import socket
from typing import TYPE_CHECKING

import typer

from lyra.cli.options import EnvFile, Hosts, Ports, Workers, settings_for
from lyra.errors import ConfigError

if TYPE_CHECKING:
    from lyra.app import App

HOST = "127.0.0.1"
PORT = 7078
_HERE = {"0.0.0.0": HOST, "::": "::1"}  # a browser cannot open "every address"


def serve(
    context: typer.Context,
    host: Hosts = None,
    port: Ports = None,
    env_file: EnvFile = None,
    workers: Workers = None,
) -> None:
    """Serve the page and the API."""
    settings = settings_for(context, env_file, quiet=False)
    host = host or context.obj.host or HOST
    ports = port or context.obj.port or [PORT]
    workers = workers or context.obj.workers or 1
    if workers > 1 and not settings.database_url:
        raise ConfigError(
            "More than one worker needs PostgreSQL, since SQLite has no way for them to take "
            "turns in a chat. Set LYRA_DATABASE_URL, or leave out --workers."
        )

    from lyra.agenda.delivery.channels import check_setting
    from lyra.app import App
    from lyra.server.access.local import is_loopback
    from lyra.server.serving import Server

    exposed = not is_loopback(host)
    check_setting(settings.notify)
    listeners = [_listen(host, number) for number in dict.fromkeys(ports)]
    lyra = App(settings)
    urls = [url_of(*listener.getsockname()[:2]) for listener in listeners]
    lyra.agenda.outbox.serving_at(urls[0])
    _announce(lyra, urls, everywhere=listeners[0].getsockname()[0] in _HERE)
    _announce_login(lyra, exposed=exposed)
    if workers > 1:
        from lyra.cli.workers.child import Orders
        from lyra.cli.workers.parent import Crew

        lyra.store.close()  # it has checked the settings and upgraded the database, once for all
        Crew(Orders(env_file or context.obj.env_file, listeners, urls[0], exposed)).run(workers)
        print("Lyra has stopped.")
        return
    try:
        Server(lyra, exposed=exposed).run(sockets=listeners)
    except KeyboardInterrupt:
        print("Lyra has stopped.")


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ConfigError(
                f"Port {port} is in use. Is Lyra running already? Choose another with --port."
            ) from None
        # Not os.strerror, which does not know the numbers of Windows' sockets.
        cause = (error.strerror or str(error)).partition(" (while attempting")[0].rstrip(".")
        raise ConfigError(f"Cannot listen on {host}, port {port}: {cause}.") from None
    # Connections inherit this. Without it, small writes can each wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(host: str, port: int) -> str:
    host = _HERE.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def _announce(lyra: "App", urls: list[str], *, everywhere: bool) -> None:
    from lyra.settings.summary import role_lines

    lines = [f"Lyra is at {', '.join(urls)}"]
    lines += ["  and at every other address of this machine"] * everywhere
    lines += [f"  data: {lyra.store.engine.description}"]
    lines += [f"  {line}" for line in role_lines(lyra.settings)]
    lines += [f"  note: {note}" for note in lyra.settings.notes]
    print("\n".join(lines), flush=True)


def _announce_login(lyra: "App", *, exposed: bool) -> None:
    from lyra.store import accounts, tokens

    public = lyra.settings.public_url
    with lyra.store.write() as db:
        if not (exposed or public or accounts.count(db) > 1):
            return
        secret = tokens.for_setup(db, lyra.owner, lyra.clock())
    lines = ["  login: on. `lyra user token NAME` makes a token"]
    if exposed and not (public or "").startswith("https:"):
        lines.append("  note: this is plain HTTP. Beyond a network you trust, put TLS in front")
    if secret:
        lines.append(f"  set-up token (log in with it on her page, once, within a day): {secret}")
    print("\n".join(lines), flush=True)
