"""`lyra note`. It works with or without a running server."""

from typing import TYPE_CHECKING, Annotated

import typer

from lyra.cli.notebook.opening import do, reading
from lyra.cli.options import EnvFile
from lyra.cli.printing import agreed_or_exit, has_id, say, short
from lyra.errors import InvalidInput, NotFound

if TYPE_CHECKING:
    from lyra.actions import Result
    from lyra.agenda.notes.shapes import Note
    from lyra.agenda.source import Source

app = typer.Typer(help="Notes, with their revisions.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(help="Its id, or words from its title.")]
Words = Annotated[list[str] | None, typer.Argument(help="The text.")]
File = Annotated[
    typer.FileBinaryRead | None, typer.Option(help="Read the text from a file; - is the input.")
]
Title = Annotated[str | None, typer.Option()]
Tags = Annotated[list[str] | None, typer.Option("--tag", help="May be repeated.")]
MAX_BYTES = 1_000_000


def _text(words: list[str] | None, file: File) -> str:
    from lyra.language.text.decoding import decode

    if not file:
        return " ".join(words or ())
    if words:
        raise InvalidInput("Give the text as words or with --file, not both.")
    if len(data := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise InvalidInput(f"The file has more than {MAX_BYTES:,} bytes.")
    if "\0" in (text := decode(data)):
        raise InvalidInput("The file is not text in UTF-8, UTF-16 or Windows-1252.")
    return text


def _find(by: "Source", name: str) -> "Note":
    from lyra.agenda.notes import queries

    found = [note for note in queries.where(by.db, by.account) if has_id(note.id, name)]
    if note := found[0] if len(found) == 1 else queries.called(by.db, by.account, name):
        return note
    raise NotFound("No note has that id or title. `lyra note list` shows them.")


def _tell(made: "Result[Note]") -> None:
    say(f"{made.said.text} ({short(made.value.id)}, revision {made.value.revision})")


@app.command("list")
def list_notes(context: typer.Context, tag: Tags = None, env_file: EnvFile = None) -> None:
    """List them, the most recently changed first."""
    from lyra.agenda.notes import queries

    with reading(context, env_file) as (_, by):
        lines = [
            f"{short(note.id)}  revision {note.revision}  {note.title}"
            + "".join(f" #{each}" for each in note.content.tags)
            for note in queries.where(by.db, by.account)
            if all(each.lower() in note.content.tags for each in tag or ())
        ]
    say("\n".join(lines or ["There are no notes."]))


@app.command("show")
def show_note(
    context: typer.Context, name: Name, revision: int | None = None, env_file: EnvFile = None
) -> None:
    """Print its text."""
    from lyra.agenda.notes import queries

    with reading(context, env_file) as (_, by):
        note = _find(by, name)
        content = note.content if revision is None else queries.as_of(by.db, note, revision)
    say(content.text)


@app.command()
def add(
    context: typer.Context,
    words: Words = None,
    file: File = None,
    title: Title = None,
    tag: Tags = None,
    project: str | None = None,
    env_file: EnvFile = None,
) -> None:
    """Make one."""
    from lyra.features.notes import actions

    _tell(
        do(
            context,
            env_file,
            actions.save_note(title or "", _text(words, file), tag or (), project),
        )
    )


@app.command()
def append(
    context: typer.Context,
    name: Name,
    words: Words = None,
    file: File = None,
    env_file: EnvFile = None,
) -> None:
    """Add to its end."""
    from lyra.features.notes import actions

    text = _text(words, file)
    with reading(context, env_file) as (lyra, by):
        _tell(lyra.do(by.account, actions.append_note(_find(by, name).id, text)))


@app.command()
def edit(
    context: typer.Context,
    name: Name,
    words: Words = None,
    file: File = None,
    base: Annotated[int | None, typer.Option(help="The revision that you edited.")] = None,
    title: Title = None,
    tag: Tags = None,
    env_file: EnvFile = None,
) -> None:
    """Replace its text, title or tags."""
    from lyra.features.notes import actions

    given = {"text": _text(words, file) if words or file else None, "title": title, "tags": tag}
    values = {key: value for key, value in given.items() if value is not None}
    with reading(context, env_file) as (lyra, by):
        note = _find(by, name)
        if "text" in values and base is None:
            raise InvalidInput(
                f"Say which revision you edited. For the latest: --base {note.revision}"
            )
        _tell(lyra.do(by.account, actions.edit_note(note.id, base=base, values=values)))


@app.command()
def history(context: typer.Context, name: Name, env_file: EnvFile = None) -> None:
    """List its revisions."""
    from lyra.agenda.notes import queries

    with reading(context, env_file) as (_, by):
        found = queries.revisions(by.db, _find(by, name).id)
    for number, at, content in found:
        when = at.astimezone(by.at.tzinfo if by.at else None)
        say(
            f"{number}  {when:%Y-%m-%d %H:%M}  {content.heading} ({len(content.text):,} characters)"
        )


@app.command()
def restore(context: typer.Context, name: Name, revision: int, env_file: EnvFile = None) -> None:
    """Bring an earlier revision back, as a new one."""
    from lyra.features.notes import actions

    with reading(context, env_file) as (lyra, by):
        _tell(lyra.do(by.account, actions.restore_note(_find(by, name).id, revision)))


@app.command()
def delete(
    context: typer.Context,
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    env_file: EnvFile = None,
) -> None:
    """Delete it with its revisions, for good."""
    from lyra.features.notes import actions

    with reading(context, env_file) as (lyra, by):
        note = _find(by, name)
        warning = lyra.voice_warning(by.account, others=[note.id])
    if warning:
        say(warning)
    if not yes:
        agreed_or_exit(f"Delete {note.title!r} for good?")
    do(context, env_file, actions.delete_note(note.id))
    say(f"Deleted: {note.title}")
