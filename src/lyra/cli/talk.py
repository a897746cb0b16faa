"""`lyra chat`, `lyra ask` and `lyra search`. They work with or without a running server."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lyra.cli.options import EnvFile, settings_for
from lyra.cli.printing import show
from lyra.errors import InvalidInput

if TYPE_CHECKING:
    from lyra.app import App
    from lyra.facade import Lyra, Reply

SessionOption = Annotated[
    str | None, typer.Option("--session", help="Continue this session.", show_default=False)
]
OffTheRecord = Annotated[
    bool, typer.Option("--off-the-record", help="She may recall, and stores nothing.")
]


def chat(
    context: typer.Context,
    session: SessionOption = None,
    off_the_record: OffTheRecord = False,
    env_file: EnvFile = None,
) -> None:
    """Talk in the terminal. Ctrl-C stops a reply; Ctrl-D or /quit leaves."""
    with suppress(ImportError):
        import readline  # noqa: F401  (gives input() its line editing)
    from lyra.store import new_id

    with _opened(context, env_file, needs_model=True) as lyra:
        this = session or new_id()  # named now, since a stopped reply does not tell its session
        while (line := _next_line()) is not None:
            if not line.strip():
                continue
            print("lyra> ", end="", flush=True)
            try:
                session = this = _say(lyra, line, this, off_the_record).session_id
            except KeyboardInterrupt:
                session = this
                print(" [stopped]")
            except InvalidInput as error:
                print(f"[{error}]", file=sys.stderr)
        if session and not off_the_record:
            print(f"To go on: lyra chat --session {session}", file=sys.stderr)


def ask(
    context: typer.Context,
    message: Annotated[list[str], typer.Argument(help="What to say; - reads standard input.")],
    session: SessionOption = None,
    off_the_record: OffTheRecord = False,
    env_file: EnvFile = None,
) -> None:
    """Say one thing and print the reply."""
    text = sys.stdin.read() if message == ["-"] else " ".join(message)
    with _opened(context, env_file, needs_model=bool(text.strip())) as lyra:
        _say(lyra, text, session, off_the_record)


def search(
    context: typer.Context,
    query: Annotated[list[str], typer.Argument(help="What to look for.")],
    top_k: Annotated[int, typer.Option(help="How many results.")] = 10,
    category: Annotated[
        str | None, typer.Option(help="Search only imports of this category.", show_default=False)
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    env_file: EnvFile = None,
) -> None:
    """Search her memory. No language model is needed."""
    with _opened(context, env_file, needs_model=False) as lyra:
        hits = lyra.recall(" ".join(query), top_k=top_k, category=category)
    if as_json:
        print(json.dumps({"results": [asdict(hit) for hit in hits]}, default=datetime.isoformat))
        return
    for hit in hits:
        speaker = hit.name or {"user": "you", "assistant": "Lyra"}.get(hit.role or "", hit.kind)
        if hit.title:
            speaker = "assistant" if hit.role == "assistant" and not hit.name else speaker
            speaker += f" ({', '.join(filter(None, (hit.title, hit.place)))})"
        show(" ".join(f"{hit.at:%Y-%m-%d} {speaker}: {hit.text}".split()) + "\n")
    if not hits:
        print("Nothing found.", file=sys.stderr)


@contextmanager
def _opened(
    context: typer.Context, env_file: Path | None, *, needs_model: bool
) -> Iterator["Lyra"]:
    from lyra.app import App
    from lyra.facade import Lyra

    app = App(settings_for(context, env_file, quiet=True))
    with Lyra(app) as lyra:
        if needs_model:
            _await_model(app)
        yield lyra
        if (embedder := app.embedder.status()).state == "unavailable":
            print(embedder.detail, file=sys.stderr)


def _await_model(app: "App") -> None:
    from rich.console import Console
    from rich.text import Text

    if app.embedded is None:
        return
    app.embedded.start()
    console, told = Console(stderr=True), False
    with console.status("") as line:
        while (status := app.embedded.status()).state == "loading":
            if status.total_bytes and not told:
                told = True
                console.print(Text(f"{status.detail} {status.advice}"))
            line.update(Text(status.detail))
            time.sleep(0.05)


def _next_line() -> str | None:
    try:
        line = input("you> " if sys.stdin.isatty() else "")
    except (EOFError, KeyboardInterrupt):
        return None
    return None if line.strip() in ("/quit", "/exit") else line


def _say(lyra: "Lyra", text: str, session: str | None, off_the_record: bool) -> "Reply":
    reply = lyra.chat(text, session_id=session, on_text=show, off_the_record=off_the_record)
    print()
    if reply.degraded:
        print(f"[{reply.degraded}]", file=sys.stderr)
    return reply
