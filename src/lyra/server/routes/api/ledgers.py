"""Ledgers. One is named by its id or its name. Numbers go out as strings, to stay exact."""

from datetime import date
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from lyra.agenda.ledgers import exporting, importing, queries, shapes, sums
from lyra.errors import InvalidInput
from lyra.features.ledgers import actions
from lyra.server.access import Lyra, Who
from lyra.server.shapes import Changed, Limit, Name, NoLocalOnly, Receipt, Ref, Time, from_base64
from lyra.store import receipts

router = APIRouter(prefix="/api/ledgers", tags=["notebook"])
Day = Annotated[date | None, Field(alias="date")]


class Column(BaseModel):
    name: Name
    type: shapes.Type


class Ledger(Changed):
    id: str
    name: str
    fields: list[Column]
    local_only: bool
    created_at: Time

    @classmethod
    def of(cls, ledger: shapes.Ledger, receipt: receipts.Receipt | None = None) -> "Ledger":
        fields = [field._asdict() for field in ledger.fields]
        return cls.model_validate(
            vars(ledger) | {"fields": fields, "receipt": receipt and Receipt.of(receipt)}
        )


class Row(Changed):
    id: str
    date: date
    values: dict[str, str | bool]
    local_only: bool

    @classmethod
    def of(cls, row: shapes.Row, receipt: receipts.Receipt | None = None) -> "Row":
        values, given = shapes.stored(row.values), Receipt.of(receipt) if receipt else None
        return cls(id=row.id, date=row.day, values=values, local_only=row.local_only, receipt=given)


class Page(BaseModel):
    ledgers: list[Ledger]
    next_cursor: str | None


class Rows(BaseModel):
    rows: list[Row]
    next_cursor: str | None


class New(NoLocalOnly):
    name: Name
    fields: list[Column] | None = None


class Changes(NoLocalOnly):
    name: Name | None = None
    add_fields: list[Column] = Field(default_factory=list)


class Entry(BaseModel, extra="forbid"):
    day: Day = None
    values: dict[Name, str | bool | int | float | None] = {}


class Figures(BaseModel):
    count: int
    total: str
    average: str | None
    min: str | None
    max: str | None
    rounded: bool = Field(description="Whether the average is")


class Group(Figures):
    key: str


class Summary(Figures):
    field: str | None
    groups: list[Group]
    local_only: bool


class File(BaseModel, extra="forbid"):
    csv: str | None = None
    base64: str | None = Field(None, description="The file's bytes, in place of `csv`")
    dates: Literal["dmy", "mdy", "ymd"] | None = None
    decimal: Literal["point", "comma"] | None = None
    date_column: Name | None = None
    text: list[Name] = []
    encoding: Name | None = None
    local_only: bool = False


class Imported(Ledger):
    added: int
    known: int
    skipped_lines: list[int]


def _which(
    first: Annotated[date | None, Query(alias="from")] = None,
    last: Annotated[date | None, Query(alias="to")] = None,
    where: Annotated[list[str] | None, Query(description="field=value")] = None,
    q: Annotated[str, Query(max_length=200, description="Words in any text field")] = "",
) -> queries.Which:
    return queries.Which(first, last, shapes.pairs(where or ()), q)


Which = Annotated[queries.Which, Depends(_which)]


def _fields(given: list[Column]) -> list[shapes.Field]:
    return [shapes.Field(column.name, column.type) for column in given]


def _page(ids: list[str], limit: int, cursor: str | None) -> tuple[slice, str | None]:
    if cursor and cursor not in ids:
        raise InvalidInput("That cursor is not in this list any more. Start from its first page.")
    start = ids.index(cursor) if cursor else 0
    return slice(start, start + limit), ids[start + limit] if start + limit < len(ids) else None


def figures(of: sums.Figures) -> dict[str, object]:
    return {k: n if isinstance(n, int | None) else shapes.plain(n) for k, n in vars(of).items()}


@router.get("")
def list_ledgers(lyra: Lyra, account: Who, limit: Limit = 100, cursor: str | None = None) -> Page:
    with lyra.store.read() as db:
        found = queries.every(db, account)[::-1]
    part, following = _page([ledger.id for ledger in found], limit, cursor)
    return Page(ledgers=[*map(Ledger.of, found[part])], next_cursor=following)


@router.post("")
def start_ledger(body: New, lyra: Lyra, account: Who) -> Ledger:
    made = lyra.do(account, actions.start_ledger(body.name, fields=_fields(body.fields or [])))
    return Ledger.of(made.value, made.receipt)


@router.get("/{ledger}")
def get_ledger(ledger: str, lyra: Lyra, account: Who) -> Ledger:
    with lyra.store.read() as db:
        return Ledger.of(queries.get(db, account, ledger))


@router.patch("/{ledger}")
def change_ledger(ledger: str, body: Changes, lyra: Lyra, account: Who) -> Ledger:
    made = lyra.do(account, actions.change_ledger(ledger, body.name, more=_fields(body.add_fields)))
    return Ledger.of(made.value, made.receipt)


@router.delete("/{ledger}")
def delete_ledger(ledger: str, lyra: Lyra, account: Who) -> Ref:
    """With its rows. This cannot be undone."""
    return Ref(id=lyra.do(account, actions.delete_ledger(ledger)).value)


@router.get("/{ledger}/rows")
def list_rows(
    ledger: str,
    which: Which,
    lyra: Lyra,
    account: Who,
    limit: Limit = 100,
    cursor: str | None = None,
) -> Rows:
    """Newest first."""
    with lyra.store.read() as db:
        found = queries.rows(db, queries.get(db, account, ledger), which)[::-1]
    part, following = _page([row.id for row in found], limit, cursor)
    return Rows(rows=[*map(Row.of, found[part])], next_cursor=following)


@router.post("/{ledger}/rows")
def log_row(ledger: str, body: Entry, lyra: Lyra, account: Who) -> Row:
    values: dict[str, Any] = body.values
    made = lyra.do(account, actions.log_to_ledger(ledger, values, body.day))
    return Row.of(made.value, made.receipt)


@router.patch("/{ledger}/rows/{row_id}")
def change_row(ledger: str, row_id: str, body: Entry, lyra: Lyra, account: Who) -> Row:
    made = lyra.do(account, actions.change_row(ledger, row_id, body.day, values=body.values))
    return Row.of(made.value, made.receipt)


@router.delete("/{ledger}/rows/{row_id}")
def remove_row(ledger: str, row_id: str, lyra: Lyra, account: Who) -> Changed:
    return Changed(receipt=Receipt.of_result(lyra.do(account, actions.remove_row(ledger, row_id))))


@router.get("/{ledger}/summary")
def summarise(
    ledger: str,
    which: Which,
    lyra: Lyra,
    account: Who,
    field: str | None = None,
    by: str | None = None,
) -> Summary:
    with lyra.store.read() as db:
        its = queries.get(db, account, ledger)
        rows = queries.rows(db, its, which)
    found = sums.summary(its, rows, field, by)
    groups = [figures(group) | {"key": key} for key, group in found.groups.items()]
    private = its.local_only or any(row.local_only for row in rows)
    return Summary.model_validate(
        figures(found.overall) | {"field": found.field, "groups": groups, "local_only": private}
    )


@router.get("/{ledger}/csv", response_class=Response)
def export_csv(ledger: str, which: Which, lyra: Lyra, account: Who) -> Response:
    with lyra.store.read() as db:
        its = queries.get(db, account, ledger)
        text = exporting.as_csv(its, queries.rows(db, its, which))
    saved_as = f"attachment; filename*=UTF-8''{quote(its.name, safe='')}.csv"
    return Response(text, media_type="text/csv", headers={"Content-Disposition": saved_as})


@router.post("/{ledger}/csv")
def import_csv(ledger: str, body: File, lyra: Lyra, account: Who) -> Imported:
    """Makes the ledger if there is none of that name."""
    if (body.csv is None) == (body.base64 is None):
        raise InvalidInput("Give the file as either csv or base64.")
    file = from_base64(body.base64, "base64") if body.base64 else body.csv or ""
    options = importing.Options(**body.model_dump(exclude={"csv", "base64", "local_only"}))
    table = actions.read_file(lyra.store, account, ledger, file, options, lyra.now(account))
    done = lyra.do(
        account, actions.import_rows(ledger, table=table, local_only=body.local_only)
    ).value
    made = Ledger.of(done.ledger, done.receipt)
    return Imported(**dict(made), added=done.added, known=done.known, skipped_lines=table.skipped)
