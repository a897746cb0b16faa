"""`lyra voice train`."""

import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lyra.cli.opening import opened, whose
from lyra.cli.options import AccountName, EnvFile
from lyra.cli.printing import say
from lyra.errors import Conflict, InvalidInput

if TYPE_CHECKING:
    from lyra.app import App
    from lyra.store.accounts import Account
    from lyra.voice.shapes import Chat, Scene
    from lyra.voice.training import Report

SHOWN = 3  # replies


def train(
    context: typer.Context,
    base: Annotated[
        str | None,
        typer.Option(help="A hub name or a folder.", show_default="the starter model"),
    ] = None,
    name: Annotated[str, typer.Option(help="What to call the voice.")] = "lyra",
    epochs: Annotated[int, typer.Option(min=1, max=100, help="Passes over the replies.")] = 2,
    steps: Annotated[
        int | None, typer.Option(min=1, max=100_000, help="In place of --epochs.")
    ] = None,
    batch: Annotated[int, typer.Option(min=1, max=256, help="Replies in a step.")] = 4,
    rate: Annotated[float, typer.Option(help="The highest learning rate.")] = 3e-4,
    longest: Annotated[int, typer.Option(min=64, help="Tokens of an example.")] = 1024,
    probes: Annotated[int, typer.Option(min=1, help="Drafts to test it with, at most.")] = 24,
    with_starter: Annotated[
        bool, typer.Option("--starter/--no-starter", help="Learn from the starter set too.")
    ] = True,
    data: Annotated[
        list[Path] | None, typer.Option(help="Learn from this chat-format JSONL file too.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--replace", help="Over a finished voice of that name.")
    ] = False,
    account: AccountName = None,
    env_file: EnvFile = None,
) -> None:
    """Train a voice on the replies that you liked. Run it again to go on after a stop."""
    from lyra.voice import base as bases
    from lyra.voice import files, replies, starter
    from lyra.voice.plan import Plan, require_extra, split
    from lyra.voice.shelf import Seen, Shelf, Voice

    require_extra()
    if not 0 < rate < 1:
        raise InvalidInput("--rate is above 0 and below 1, such as 0.0003.")
    with opened(context, env_file) as lyra:
        who = whose(lyra, account)
        with lyra.store.read() as db:
            liked = replies.gather(db, who, local_only=True)
    shelf = Shelf(lyra.settings.home, who.id)
    if shelf.folder(name).exists() and not overwrite:
        raise Conflict(f"There is a voice called {name}. Give another --name, or --replace.")
    given = [example for file in data or () for example in files.read(file)]
    shipped = starter.examples(_stage) if with_starter else []
    examples = [*(reply.example for reply in liked.replies), *given, *shipped]
    tell(f"Replies: {len(liked.replies)} liked, {len(given)} from files, {len(shipped)} starter.")
    for reason, count in liked.left_out.items():
        tell(f"Left out {count}: {reason}.")
    split(examples)  # too few are refused before anything is downloaded
    model = bases.find(Plan.base if base is None else base, lyra.settings.cache)
    if problem := model.why_unconvertible():
        tell(
            f"Lyra {problem}. She will train the adapter, but `lyra voice use` will not take it: "
            "convert it with llama.cpp, or stop now and choose another --base."
        )
    plan = Plan(model.name, epochs, steps, batch, rate)
    plan = replace(plan, longest=longest, probes=probes)

    with shelf.workbench(name) as bench, model.folder(Downloading()) as folder:
        tell(f"Loading {model.name}.")
        from lyra.voice import training

        report = training.train(examples, folder, plan, bench, _stage, tell)
        seen = Seen.union([reply.seen for reply in liked.replies])
        local = any(reply.local_only for reply in liked.replies)
        figures = asdict(report)
        for side in ("base", "trained"):
            del figures[side]["replies"]  # a voice may repeat what it has learnt
        made = Voice(name, bench, model.name, asdict(plan), figures, lyra.clock(), seen, local)
        voice = shelf.put(made)
    _show(report)
    if overwrite:
        with opened(context, env_file) as lyra:
            stop_using(lyra, who, name)
    say(f"\nSaved in {voice.folder}")
    if not problem:
        say(f"To hear it: lyra voice use {name}{f' --account {account}' if account else ''}")


def stop_using(lyra: "App", who: "Account", name: str) -> None:
    """For a voice whose file goes."""
    from lyra.voice import choice

    with lyra.store.write() as db:
        if (chosen := choice.current(db, who)) and chosen.name == name:
            choice.put(db, who, None)
            tell(f"The voice {name} was her mouth. The usual one speaks again.")


def tell(news: str) -> None:
    typer.echo(news, err=True)


class Downloading:
    EVERY = 5.0  # seconds

    def __init__(self) -> None:
        self._next = 0.0

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() >= self._next or done == total:
            self._next = time.monotonic() + self.EVERY
            tell(f"Downloading the base model: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB")


def _stage(scene: "Scene") -> "Chat":
    from lyra.turn.prompting.rehearsal import rehearse

    return rehearse(scene.register, scene.said, scene.draft, scene.memory)


def _show(report: "Report") -> None:
    from lyra.voice import starter

    columns = [
        {
            "": title,
            f"Held-out loss ({report.held_out} replies)": f"{side.loss:.3f}",
            "Names kept": f"{side.survival.names_kept} of {side.survival.names}",
            "Numbers kept": f"{side.survival.numbers_kept} of {side.survival.numbers}",
            "Numbers made up": f"{side.survival.numbers_made_up}",
            "Drafts copied word for word": f"{side.survival.copied} of {side.survival.replies}",
        }
        for title, side in (("Base", report.base), ("Trained", report.trained))
    ]
    for row in columns[0]:
        say(f"{row:<30}{columns[0][row]:>12}{columns[1][row]:>12}")
    if report.trained.loss >= report.base.loss:
        say("Training did not lower the held-out loss. Try a lower --rate, or more replies.")
    said = zip(starter.probes(), report.base.replies, report.trained.replies, strict=False)
    for probe, *both in list(said)[:: max(1, len(report.base.replies) // SHOWN)][:SHOWN]:
        before, after = (" ".join(reply.split()) for reply in both)
        say(f"\nDraft:   {probe.draft}\nBase:    {before}\nTrained: {after}")
