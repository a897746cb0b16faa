"""CSV as spreadsheets save it."""

import csv
import io
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lyra.agenda.ledgers import exporting, importing
from lyra.agenda.ledgers.shapes import Field, Ledger, Row, checked
from lyra.errors import InvalidInput

ROWS = [
    (date(2026, 4, 3), {"amount": Decimal("1234.50"), "note": "café"}),
    (date(2026, 4, 25), {"amount": Decimal("-80"), "note": "rent"}),
]


def read(file, **options):
    return importing.read(file, importing.Options(**options), None, UTC)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'date,amount,note\r\n4/3/2026,"$1,234.50",café\r\n4/25/2026,($80.00),rent\r\n',
        "sep=;\nDatum;amount;note\n03.04.26;1.234,50 €;café\n25.04.26;-80,00 €;rent",
        "date\tamount\tnote\n3 Apr 2026\t1 234,5\tcafé\n\n\t\t\nApril 25th, 2026\t80-\trent",
        "Bank, Ltd\nFrom,2026-04-01\n,,\ndate,amount,note,\n46115,1234.5,café,\n"
        "20260425,-80,rent,\nTotal,1154.5,,\nPrinted by the bank",
        "amount|when|note\n1'234.50|2026-04-02T23:30-02:00|café\n-80|25/04/2026 9:05 PM|rent",
    ],
)
def test_spellings_give_the_same_rows(text, encoding):
    assert read(text.encode(encoding)).rows == ROWS


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("03/04/2026;1", '2026-03-04 or 2026-04-03. Say which with the option "dates"'),
        ("2026-04-03;1,234", '1.234 or 1234. Say which with the option "decimal"'),
        ("25/04/2026;1\n04/26/2026;1", "Line 3, column date"),
        ("2026-04-03;1,5\n2026-04-03;1.5", "Line 3, column amount"),
        ("2026-04-03;1\n2026-04-03;1O", "is not a number"),
        ("2026-04-03;$1\n2026-04-03;€1", "one currency"),
        ("2026-04-03;1\n2026-02-30;1", 'Line 3: "2026-02-30" is not a date'),
        ("2026-04-03;1\n;1", "the date is missing"),
        ("2026-04-03;1;2", "has 3 cells"),
        ('2026-04-03;"1\n2026-04-04;2', "quotation mark"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(body, cause):
    with pytest.raises(InvalidInput) as refusal:
        read(f"date;amount\n{body}")
    assert cause in str(refusal.value)


def test_options_settle_it():
    found = read("date;n;code\n03/04/2026;1,234;12", dates="mdy", decimal="comma", text=["code"])
    assert found.rows == [(date(2026, 3, 4), {"n": Decimal("1.234"), "code": "12"})]


NUMBERS = st.decimals(-(10**9), 10**9, places=3)
TEXTS = st.text("=+-@'\",;\t\n 1a/", min_size=1).filter(str.strip)


@given(st.lists(st.tuples(st.dates(), NUMBERS, TEXTS, st.booleans()), min_size=1, max_size=4))
@example([(date(2026, 1, 1), Decimal("-1.234"), "=1+1", True)])
@example([(date(2026, 1, 1), Decimal(1), "yes", False)])
def test_an_export_holds_no_formula_and_imports_back_the_same(given_rows):
    fields = [Field("n", "number"), Field("=note", "text"), Field("won", "boolean")]
    ledger = Ledger("id", "poker", fields, datetime.now(UTC))
    rows = [
        Row("id", day, {f.name: checked(f, cell) for f, cell in zip(fields, cells, strict=True)})
        for day, *cells in given_rows
    ]
    text = exporting.as_csv(ledger, rows)
    header, *lines = csv.reader(io.StringIO(text))
    assert not any(line[2].startswith(tuple("=+-@")) for line in (header, *lines))
    assert [Decimal(line[1]) for line in lines] == [row.values["n"] for row in rows]
    back = read(text.encode())
    assert (back.fields, back.rows) == (fields, [(row.day, row.values) for row in rows])
