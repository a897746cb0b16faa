"""`lyra ledger`. It works with or without a running server."""

import sys
from datetime import date
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lyra.cli.notebook.opening import do, reading
from lyra.cli.opening import opened
from lyra.cli.options import EnvFile
from lyra.cli.printing import has_id, say, short
from lyra.errors import InvalidInput, NotFound

if TYPE_CHECKING:
    from lyra.actions import Result
    from lyra.agenda.ledgers.queries import Which

app = typer.Typer(help="Ledgers: small tables with exact totals.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(help="The ledger's name.")]
First = Annotated[str | None, typer.Option("--from", help="The first day.")]
Last = Annotated[str | None, typer.Option("--to", help="The last day.")]
Where = Annotated[list[str] | None, typer.Option(help="field=value. May be repeated.")]


def _day(text: str | None) -> date | None:
    from lyra.agenda.ledgers.shapes import Field, checked

    day = checked(Field("The day", "date"), text) if text else None
    return day if isinstance(day, date) else None


def _which(first: str | None, last: str | None, where: list[str] | None) -> "Which":
    from lyra.agenda.ledgers import queries, shapes

    return queries.Which(_day(first), _day(last), shapes.pairs(where or ()))


def _report(done: "Result[Any]") -> None:
    assert done.receipt
    say(f"{done.receipt.text}\nTo undo: lyra ledger undo {done.receipt.id}")


@app.command("list")
def list_ledgers(context: typer.Context, env_file: EnvFile = None) -> None:
    """List them, with their fields."""
    from lyra.agenda.ledgers import asking

    with opened(context, env_file) as lyra, lyra.store.read() as db:
        say(asking.listing(db, lyra.owner).text)


@app.command()
def start(
    context: typer.Context,
    name: Name,
    fields: Annotated[
        list[str] | None, typer.Argument(help="name=number, text, date or boolean")
    ] = None,
    env_file: EnvFile = None,
) -> None:
    """Start one. Without fields it has an amount and a note."""
    from lyra.agenda.ledgers import shapes
    from lyra.features.ledgers import actions

    types = {str(type_): type_ for type_ in shapes.NAMED}
    given = shapes.pairs(fields or ())
    if not set(given.values()) <= set(types):
        raise InvalidInput(f"A field's type is one of: {', '.join(types)}.")
    its = [shapes.Field(field, types[type_]) for field, type_ in given.items()]
    _report(do(context, env_file, actions.start_ledger(name, fields=its)))


# So that -80.25 is an amount.
@app.command(context_settings={"ignore_unknown_options": True})
def log(
    context: typer.Context,
    name: Name,
    words: Annotated[list[str], typer.Argument(help="An amount and a note, or field=value.")],
    day: Annotated[str | None, typer.Option("--date", help="Today, if not given.")] = None,
    env_file: EnvFile = None,
) -> None:
    """Add a row. The first makes the ledger."""
    from lyra.agenda.ledgers import book, queries, shapes
    from lyra.features.ledgers import actions

    if unknown := [word for word in words if word.startswith("--")]:
        raise InvalidInput(f"There is no option {unknown[0]}.")
    with reading(context, env_file) as (lyra, by):
        values: dict[str, str] = shapes.pairs(words) if "=" in words[0] else {}
        if not values:
            fields = book.usual_in(queries.find(by.db, by.account, name))
            given = zip(fields, (words[0], " ".join(words[1:])), strict=True)
            values = {field.name: value for field, value in given if value}
        _report(lyra.do(by.account, actions.log_to_ledger(name, values, _day(day), new=True)))


@app.command("show")
def show_rows(
    context: typer.Context,
    name: Name,
    first: First = None,
    last: Last = None,
    where: Where = None,
    env_file: EnvFile = None,
) -> None:
    """List its rows."""
    from lyra.agenda.ledgers import queries, wording

    with opened(context, env_file) as lyra, lyra.store.read() as db:
        ledger = queries.get(db, lyra.owner, name)
        rows = queries.rows(db, ledger, _which(first, last, where))
    say("\n".join(f"{short(row.id)}  {wording.row(ledger, row)}" for row in rows) or "No rows.")


@app.command()
def total(
    context: typer.Context,
    name: Name,
    measure: Annotated[
        Literal["total", "average", "count", "min", "max"], typer.Option()
    ] = "total",
    field: Annotated[str | None, typer.Option(help="The first number field, if not given.")] = None,
    by: Annotated[str | None, typer.Option(help="A field, day, week, month or year.")] = None,
    first: First = None,
    last: Last = None,
    where: Where = None,
    env_file: EnvFile = None,
) -> None:
    """Add it up."""
    from lyra.agenda.ledgers import asking, queries

    with opened(context, env_file) as lyra, lyra.store.read() as db:
        ledger = queries.get(db, lyra.owner, name)
        say(asking.figure(db, ledger, measure, _which(first, last, where), field, by).text)


@app.command()
def remove(
    context: typer.Context,
    name: Name,
    row: Annotated[str, typer.Argument(help="Its id, as `show` gives it.")],
    env_file: EnvFile = None,
) -> None:
    """Remove a row."""
    from lyra.agenda.ledgers import queries
    from lyra.features.ledgers import actions

    with reading(context, env_file) as (lyra, by):
        ledger = queries.get(by.db, by.account, name)
        found = [each for each in queries.rows(by.db, ledger) if has_id(each.id, row)]
        if len(found) != 1:
            raise NotFound(f"{'More than one' if found else 'No'} row has that id.")
        _report(lyra.do(by.account, actions.remove_row(ledger.id, found[0].id)))


@app.command()
def undo(context: typer.Context, receipt: str, env_file: EnvFile = None) -> None:
    """Undo a change, by the id that it printed."""
    with opened(context, env_file) as lyra:
        say(f"Undone: {lyra.actions.undo(lyra.owner, receipt).text}")


@app.command("import")
def import_csv(
    context: typer.Context,
    name: Name,
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="A CSV file, or - for stdin.")],
    dates: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="How to read 03/04/2026.")
    ] = None,
    decimal: Annotated[
        Literal["point", "comma"] | None, typer.Option(help="The decimal mark.")
    ] = None,
    date_column: Annotated[str | None, typer.Option(help="The column that dates a row.")] = None,
    text: Annotated[list[str] | None, typer.Option(help="A column to keep as text.")] = None,
    encoding: Annotated[str | None, typer.Option(help="If not Unicode or cp1252.")] = None,
    local_only: Annotated[bool, typer.Option("--local-only", help="Keep it from clouds.")] = False,
    env_file: EnvFile = None,
) -> None:
    """Add the rows of a CSV file that the ledger lacks."""
    from lyra.agenda.ledgers import importing
    from lyra.features.ledgers import actions

    options = importing.Options(dates, decimal, date_column, text or (), encoding)
    with opened(context, env_file) as lyra:
        raw, now = file.read(importing.MAX_BYTES + 1), lyra.now(lyra.owner)
        table = actions.read_file(lyra.store, lyra.owner, name, raw, options, now)
        done = lyra.do(lyra.owner, actions.import_rows(name, table=table, local_only=local_only))
    if table.skipped:
        say(f"Lines skipped as titles, totals or footers: {', '.join(map(str, table.skipped))}")
    _report(done)


@app.command()
def export(context: typer.Context, name: Name, env_file: EnvFile = None) -> None:
    """Print it as CSV."""
    from lyra.agenda.ledgers import exporting, queries

    with opened(context, env_file) as lyra, lyra.store.read() as db:
        ledger = queries.get(db, lyra.owner, name)
        sys.stdout.buffer.write(exporting.as_csv(ledger, queries.rows(db, ledger)).encode())
