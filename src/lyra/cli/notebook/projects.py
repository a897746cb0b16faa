"""`lyra project`. It works with or without a running server."""

from typing import TYPE_CHECKING, Annotated

import typer

from lyra.cli.notebook.opening import do, reading
from lyra.cli.opening import opened
from lyra.cli.options import EnvFile
from lyra.cli.printing import say

if TYPE_CHECKING:
    from lyra.app import App

app = typer.Typer(help="Projects, with their decisions and tasks.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(help="The project's name or an alias.")]
Words = Annotated[list[str], typer.Argument()]


def _text(*words: str) -> str:
    from lyra.language.text.clean import clean

    return clean(" ".join(words))


@app.command("list")
def list_projects(context: typer.Context, env_file: EnvFile = None) -> None:
    """List them, the most recently active first."""
    from lyra.agenda.projects import queries

    with reading(context, env_file) as (_, by):
        lines = [f"{p.name} ({p.status})" for p in queries.every(by.db, by.account)]
    say("\n".join(lines or ["There are no projects."]))


@app.command("show")
def show_project(context: typer.Context, name: Name, env_file: EnvFile = None) -> None:
    """Where it stands."""
    from lyra.agenda.projects import queries
    from lyra.agenda.projects.standing import standing

    with reading(context, env_file) as (lyra, by):
        project = queries.get(by.db, by.account, _text(name))
        state = standing(by.db, by.account, project, lyra.notebook.notes_of)
    say(state.in_words(by.at or lyra.clock()).text)


@app.command()
def start(
    context: typer.Context,
    name: Words,
    alias: Annotated[list[str] | None, typer.Option(help="Another name. May be repeated.")] = None,
    local_only: Annotated[bool, typer.Option("--local-only", help="Keep it from clouds.")] = False,
    env_file: EnvFile = None,
) -> None:
    """Start one."""
    from lyra.features.projects import actions

    aliases = [_text(each) for each in alias or ()]
    call = actions.start_project(_text(*name), aliases=aliases, local_only=local_only)
    say(do(context, env_file, call).said.text)


@app.command()
def gather(
    context: typer.Context,
    name: Annotated[
        list[str] | None, typer.Argument(help="Otherwise the category or search.")
    ] = None,
    category: Annotated[str | None, typer.Option(help="All that was imported under it.")] = None,
    search: Annotated[str | None, typer.Option(help="What a search of imports finds.")] = None,
    top_k: Annotated[int, typer.Option(min=1, max=1000, help="The most hits to take.")] = 10,
    env_file: EnvFile = None,
) -> None:
    """Give imported chats and documents to one, starting it if need be."""
    import asyncio

    from lyra.library.gathering import Choice

    choice = Choice(category and _text(category), search and _text(search), top_k)

    async def run(lyra: "App") -> str:
        async with lyra.running(warm=False):
            made = await lyra.gathering.gather(
                lyra.owner, _text(*name or ()), choice, lyra.now(lyra.owner)
            )
        return made.summary()

    with opened(context, env_file) as lyra:
        say(asyncio.run(run(lyra)))


@app.command()
def add(context: typer.Context, name: Name, task: Words, env_file: EnvFile = None) -> None:
    """Add a task."""
    from lyra.features.projects import actions

    say(do(context, env_file, actions.add_task(_text(name), _text(*task))).said.text)


@app.command()
def done(context: typer.Context, name: Name, task: Words, env_file: EnvFile = None) -> None:
    """Close the open task that has these words."""
    from lyra.agenda.projects import queries
    from lyra.features.projects import actions

    with reading(context, env_file) as (lyra, by):
        project = queries.get(by.db, by.account, _text(name))
        to_do = queries.tasks(by.db, by.account, project_id=project.id, status="open")
        found = queries.one_with(_text(*task), to_do, "open task")
        say(lyra.do(by.account, actions.complete_task(project.id, found.id)).said.text)


@app.command()
def decide(
    context: typer.Context,
    name: Name,
    decision: Words,
    instead_of: Annotated[str | None, typer.Option(help="Words of the one it replaces.")] = None,
    env_file: EnvFile = None,
) -> None:
    """Record a decision."""
    from lyra.agenda.projects import queries
    from lyra.features.projects import actions

    with reading(context, env_file) as (lyra, by):
        project = queries.get(by.db, by.account, _text(name))
        made = queries.decisions(by.db, by.account, project_id=project.id)
        stand = [each for each in made if not each.replaced_by]
        old = instead_of and queries.one_with(_text(instead_of), stand, "standing decision").id
        say(
            lyra.do(
                by.account, actions.record_decision(project.id, _text(*decision), old)
            ).said.text
        )


@app.command()
def status(
    context: typer.Context,
    name: Name,
    status: Annotated[str, typer.Argument(help="active, paused, done or archived")],
    env_file: EnvFile = None,
) -> None:
    """Set its status."""
    from typing import cast, get_args

    from lyra.agenda.projects import shapes
    from lyra.features.projects import actions

    if status not in get_args(shapes.Status):
        raise typer.BadParameter("The status is active, paused, done or archived.")
    call = actions.change_project(_text(name), status=cast(shapes.Status, status))
    say(do(context, env_file, call).said.text)
