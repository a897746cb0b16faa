"""Logging to ledgers, and their figures."""

from lyra.agenda.ledgers import book, queries, sums, wording
from lyra.agenda.ledgers.shapes import Ledger
from lyra.agenda.saying import Saying
from lyra.errors import Conflict, InvalidInput, NotFound
from lyra.store import receipts
from lyra.turn.tools.shapes import Arguments, Day, Refusal, Spec, Use, Words, lines, quoted

MISSING = "No ledger has that name. ledger_totals lists them."


class Log(Arguments):
    """Add a row to a ledger. `values` is by field, such as amount and note. `new` starts one."""

    ledger: Words
    values: dict[str, str | int | bool]
    day: Day | None = None
    new: bool = False


class Totals(Arguments):
    """Total, average, lowest and highest of a ledger, or with no name list them. `by` is a
    field, day, week, month or year."""

    ledger: Words | None = None
    first: Day | None = None
    last: Day | None = None
    field: Words | None = None
    by: Words | None = None
    containing: Words | None = None


def _log(use: Use, given: Log) -> Saying:
    heard = use.heard
    old = queries.find(use.db, heard.account, given.ledger)
    if not (use.shows(old) if old else given.new):
        raise NotFound(MISSING)
    earlier = receipts.of_message(use.db, heard.account, heard.message_id)
    day = given.day or heard.at.date()
    try:
        row, receipt = use.books.notebook.ledgers.log(use.by, given.ledger, day, given.values)
    except InvalidInput as error:
        raise Refusal(str(error), *filter(None, [old])) from None
    ledger = queries.get(use.db, heard.account, given.ledger)
    for other in queries.rows(use.db, ledger, queries.Which(day, day)):
        if other.values == row.values and any(other.id == its.ref for its in earlier):
            raise Conflict("That row is logged already.")
    return Saying.of(quoted(receipt.text, 400), ledger)


def _totals(use: Use, given: Totals) -> Saying:
    if not given.ledger:
        every = [its for its in queries.every(use.db, use.heard.account) if use.shows(its)]
        return Saying.of(lines([_fields(its) for its in every], "There are no ledgers."), *every)
    ledger = queries.find(use.db, use.heard.account, given.ledger)
    if not (ledger and use.shows(ledger)):
        raise NotFound(MISSING)
    which = queries.Which(given.first, given.last, words=given.containing or "")
    try:
        every_row = queries.rows(use.db, ledger, which)
        rows = [row for row in every_row if use.shows(row)]
        found = sums.summary(ledger, rows, given.field, given.by)
    except InvalidInput as error:
        raise Refusal(str(error), ledger) from None
    scope = quoted(wording.scope(ledger, which))
    text = f"{scope}, field {quoted(found.field or '')}: {_figures(found.overall)}"
    if groups := [f"{quoted(name, 80)}: {_figures(its)}" for name, its in found.groups.items()]:
        text += f"\n{lines(groups, '')}"
    if len(rows) < len(every_row):  # the user is told, and the cloud is not
        use.remarks.append(Saying("These figures leave out what is local only."))
    return Saying.of(text, ledger, *rows)


def _fields(ledger: Ledger) -> str:
    fields = ", ".join(f"{quoted(name)} ({type_})" for name, type_ in ledger.fields)
    return f"{quoted(ledger.name)}: {fields}"


def _figures(its: sums.Figures) -> str:
    each = (f"{name} {wording.figure(its, name)}" for name in ("total", "average", "min", "max"))
    return f"{wording.rows(its.count)}, {', '.join(each)}"


TOOLS = (
    Spec("log_to_ledger", Log, _log, "adds", book.RECEIPT),
    Spec("ledger_totals", Totals, _totals),
)
