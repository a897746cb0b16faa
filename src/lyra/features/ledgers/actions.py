"""Starting ledgers, changing their rows, and their figures."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any, TypeVar

from sqlalchemy import insert

from lyra.actions import Effect, Question, Refusal, Result, Run, Undo, action
from lyra.actions.arguments import PAGE, Day, Words
from lyra.actions.deleting import FINAL, deleted
from lyra.agenda.cash.sitting import OUT
from lyra.agenda.ledgers import book, importing, queries, sums, wording
from lyra.agenda.ledgers.book import Imported, Ledgers
from lyra.agenda.ledgers.shapes import Field, Ledger, Row
from lyra.agenda.saying import Saying, Sourced
from lyra.errors import Conflict, InvalidInput, NotFound
from lyra.language.talk.cash import Move
from lyra.language.talk.ledgers import Measure
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.store.receipts import Receipt
from lyra.store.schema import cash_moves, ledger_rows

T = TypeVar("T")
POKER = "poker"
UNCHANGED = "No ledger was changed."


def _undo(run: Run, receipt: Receipt) -> None:
    run.use(Ledgers).undo(run.db, run.account, receipt)


def _origin(run: Run, receipt: Receipt) -> Saying:
    ledger = queries.find(run.db, run.account, receipt.undo["ledger"])
    rows = queries.read(run.db, ledger, ledger_rows.c.id == receipt.ref) if ledger else []
    return Saying.of("", *filter(None, [ledger]), *rows)


UNDO = Undo(book.RECEIPT, _undo, _origin)


@action(Effect.READ, tool=True)
def ledger_totals(
    run: Run,
    ledger: Words | None = None,
    first: Day | None = None,
    last: Day | None = None,
    field: Words | None = None,
    by: Words | None = None,
    containing: Words | None = None,
) -> Result[None]:
    """Total, average, lowest and highest of a ledger, or with no name list them. `by` is a
    field, day, week, month or year."""
    if not ledger:
        every = [*filter(run.shows, queries.every(run.db, run.account))]
        listed = {its.name: dict(its.fields) for its in every}
        return Result(None, Saying.of("", *every), data={"ledgers": listed})
    its, which = _find(run, ledger), queries.Which(first, last, words=containing or "")
    try:
        every_row = queries.rows(run.db, its, which)
        rows = [*filter(run.shows, every_row)]
        found = sums.summary(its, rows, field, by)
    except InvalidInput as error:
        raise Refusal(str(error), its) from None
    if len(rows) < len(every_row):  # the user is told, and the cloud is not
        run.remarks.append(Saying("These figures leave out what is local only."))
    groups = {name: _figures(each) for name, each in [*found.groups.items()][:PAGE]}
    data = {"of": wording.scope(its, which), "field": found.field, **_figures(found.overall)}
    data |= {"groups": groups, "more_groups": len(found.groups) - len(groups)} if groups else {}
    return Result(None, Saying.of("", its, *rows), data=data)


@action(Effect.ADD, UNDO)
def start_ledger(run: Run, name: Words, *, fields: Sequence[Field] = ()) -> Result[Ledger]:
    return _done(run.use(Ledgers).start(run.by, name, fields or book.USUAL))


@action(Effect.CHANGE, UNDO)
def change_ledger(
    run: Run, ledger: Words, name: Words | None, *, more: Sequence[Field] = ()
) -> Result[Ledger]:
    """Rename it, or give it more fields."""
    old = _find(run, ledger)
    return _done(run.use(Ledgers).change(run.by, old, name, more), old)


@action(Effect.ADD, UNDO, tool=True)
def log_to_ledger(
    run: Run,
    ledger: Words,
    values: Mapping[str, str | int | bool],
    day: Day | None = None,
    new: bool = False,
    *,
    fields: Sequence[Field] = (),
) -> Result[Row]:
    """Add a row to a ledger. `values` is by field, such as amount and note. `new` starts one."""
    exists = queries.find(run.db, run.account, ledger)
    old = _find(run, ledger) if exists or not new else None
    earlier = {receipt.ref for receipt in run.receipts()}
    try:
        row, receipt = run.use(Ledgers).log(run.by, ledger, day or run.now.date(), values, fields)
    except InvalidInput as error:
        raise Refusal(str(error), *filter(None, [old])) from None
    if old and earlier:
        same_day = queries.rows(run.db, old, queries.Which(row.day, row.day))
        if any(other.values == row.values and other.id in earlier for other in same_day):
            raise Conflict("That row is logged already.")
    return _done((row, receipt), *filter(None, [old]))


@action(Effect.ADD, UNDO)
def log_at_table(run: Run, *, moves: Sequence[Move]) -> Result[None]:
    """Buy-ins and cash-outs, all or none."""
    for move in moves:
        out = move.kind in OUT
        if move.amount is None or move.amount < 0 or not (move.amount or out):
            raise InvalidInput(f'How much? Say it with the amount, as in "{move.kind} 200".')
        number, text = book.usual_in(queries.find(run.db, run.account, POKER))
        values = {
            number.name: move.amount if out else move.amount.copy_negate(),
            text.name: f"{move.kind} {move.where}".strip(),
        }
        row, _ = run.use(Ledgers).log(run.by, POKER, run.now.date(), values, [number, text])
        mark = {"account_id": run.account.id, "row_id": row.id, "kind": move.kind}
        run.db.execute(insert(cash_moves).values(mark))
    return Result(None)


@action(Effect.ADD, UNDO)
def import_rows(
    run: Run, ledger: Words, *, table: importing.Table, local_only: bool
) -> Result[Imported]:
    """Those of a file that the ledger lacks. It is made if need be."""
    done = run.use(Ledgers).take_in(run.by, ledger, table.fields, table.rows, local_only)
    return _done((done, done.receipt))


@action(Effect.CHANGE, UNDO)
def change_row(
    run: Run, ledger: Words, id: str, day: date | None, *, values: Mapping[str, object]
) -> Result[Row]:
    its = _find(run, ledger)
    return _done(run.use(Ledgers).edit(run.by, its, queries.row(run.db, its, id), day, values), its)


@action(Effect.CHANGE, UNDO)
def remove_row(run: Run, ledger: Words, id: str) -> Result[Row]:
    its = _find(run, ledger)
    row = queries.row(run.db, its, id)
    return _done((row, run.use(Ledgers).strike(run.by, its, row)), its, row)


def _ask_to_delete(run: Run, ledger: Words) -> Question:
    its = _find(run, ledger)
    rows = wording.rows(len(queries.rows(run.db, its)))
    asked = f'Delete the ledger “{its.name}” with its {rows}, for good? Say "yes" to go ahead.'
    return Question(Saying.of(asked, its), [delete_ledger(its.id)])


@action(Effect.DESTROY, FINAL, ask=_ask_to_delete)
def delete_ledger(run: Run, ledger: Words) -> Result[str]:
    """With its rows."""
    gone = _find(run, ledger).id
    run.use(Ledgers).remove(run.db, run.account, gone)
    return deleted(run, "The ledger", gone)


def read_file(
    store: Store,
    account: Account,
    ledger: str,
    file: bytes | str,
    options: importing.Options,
    now: datetime,
) -> importing.Table:
    """For `import_rows`. It may take long, so it holds no transaction."""
    with store.read() as db:
        into = queries.find(db, account, ledger)
    return importing.read(file, options, into, now.tzinfo)


def _find(run: Run, named: str) -> Ledger:
    found = queries.get(run.db, run.account, named)
    if not run.shows(found):
        raise NotFound(queries.MISSING)
    return found


def _figures(its: sums.Figures) -> dict[str, Any]:
    names: Sequence[Measure] = ("total", "average", "min", "max")
    return {"rows": its.count} | {name: wording.figure(its, name) for name in names}


def _done(made: tuple[T, Receipt], *drawn: Sourced) -> Result[T]:
    thing, receipt = made
    return Result(thing, Saying.of(receipt.text, *drawn), receipt, {"done": receipt.text})
