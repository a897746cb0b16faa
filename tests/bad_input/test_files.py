"""A damaged file is read as far as it goes, or refused with a cause."""

import io
import json
from datetime import UTC

from hypothesis import given
from hypothesis import strategies as st

from lyra.agenda.calendars import keeping, reading
from lyra.agenda.ledgers import importing
from lyra.custody.export.importing import bring_in
from lyra.errors import InvalidInput, LyraError
from lyra.library.chats import read_chats
from lyra.library.chats.stream import Records
from lyra.library.documents import read_document
from lyra.library.shapes import File
from tests.bad_input.damage import damaged, variants
from tests.bad_input.effort import examples
from tests.bad_input.talk import NUMBERS
from tests.custody.test_export import FIRST_FORMAT
from tests.library.test_documents import BOOK, MANUAL, REPORT, zipped
from tests.support.calls import get
from tests.support.clock import START
from tests.support.imports import chat, memory, upload

CHANCES = st.randoms(use_true_random=True)
THEN = "2024-05-04T12:00:00Z"
CHATS = [
    chat("KEY", "Hi KEY"),
    {
        "uuid": "KEY",
        "name": "Tea",
        "chat_messages": [
            {"uuid": "a", "sender": "human", "text": "Hi KEY", "created_at": THEN}
            | {"attachments": [{"file_name": "a.txt", "extracted_content": "Leaves KEY"}]}
        ],
    },
    {"uuid": "KEY", "name": "Tea", "docs": [{"uuid": "d", "filename": "a", "content": "Pot KEY"}]},
    {"id": "KEY", "chat": {"history": {"messages": {"a": {"role": "user", "content": "KEY"}}}}},
    {"title": "Tea", "messages": [{"role": "user", "content": "KEY", "name": "Al", "at": THEN}]},
    {"name": "Al", "is_user": True, "mes": "Hi KEY", "send_date": "May 4, 2024 1:00pm"},
    memory("Likes KEY") | {"metadata": {"a": 1}},
]
MARKUP = '< > </ <p> <h1> <![ <!-- <? &#0; &#xD800; &#99999999999; " % %00 ../ ``` # --- \n'
MARKUP = [word.encode() for word in MARKUP.split(" ")]
MARKUP += [b'<meta charset="%s">' % name for name in (b"utf-7", b"idna", b"hex", b"punycode")]
MARKUP += [b'<?xml version="1.0" encoding="%s"?>' % name for name in (b"utf-7", b"x", b"big5")]
DOCUMENTS = {
    "a.md": b"---\ntitle: Tea\n---\n# One\n\nText [a](b)\n\n```\ncode\n```\n\nTwo\n===\nMore.\n",
    "a.html": b"<html><title>Tea</title><h1>One</h1><p>A &amp; b<table><tr><td>c</table></html>",
    "a.txt": "Café, and\r\nmore.\f\n".encode("utf-16"),
    "a.pdf": MANUAL,
    "a.epub": zipped(BOOK),
    "a.docx": zipped(REPORT),
}
CSV = (
    b'Date;Amount;Note\n03.04.2025;"1.200,50 EUR";a\n2025-04-05T10:00+02:00;(7);"b\nc"\nTotal;9;\n'
)
CELLS = [
    *NUMBERS,
    *'; , " \n \r \t NaN 1E+99 0001-01-01T00:00+23:59 9999-12-31T23:59-23:59'.split(" "),
]
STAMPS = ["20260401T100000", "20260401T100000Z", "20260401", "00010101T000000", "99991231T235959Z"]
STAMPS += ["00010101", "99991231", "20260401T100000+2359", "20260401T1/P9999999999D", "²", ""]
RULES = """COUNT=0 COUNT=-1 COUNT=99999999999999999999 INTERVAL=99999999999999999999 INTERVAL=400
    BYDAY=MO BYDAY=54MO BYDAY=-99FR BYDAY=0TU BYMONTH=2 BYMONTH=13 BYMONTHDAY=30 BYMONTHDAY=-99
    BYYEARDAY=366 BYWEEKNO=53 BYSETPOS=-1 BYSETPOS=366 BYHOUR=24 BYHOUR=3 BYMINUTE=99 BYEASTER=999
    BYSECOND=-1 WKST=XX UNTIL=00010101 UNTIL=89991231T235959Z UNTIL=x =""".split()


def file(name, data):
    return File(f"/in/{name}", None, START, len(data), lambda: io.BytesIO(data))


def test_no_value_in_a_chat_export_stops_the_import(open_on, postgres_url, faults):
    api = open_on(postgres_url)
    for n, good in enumerate(CHATS):
        faults.after = good
        records = [*variants(good), good]
        lines = [json.dumps(each).replace("KEY", f"k{n}x{m}") for m, each in enumerate(records)]
        done = upload(api, "\n".join(lines), f"{n}.jsonl")
        if done["state"] != "done" or not any(done["counts"]["imported"].values()):
            faults.add(f"export {n}", str(done["error"]))
    for path in ("/api/sessions?limit=1000", "/api/facts?limit=1000", "/memories?user_id=me"):
        faults.after = path
        api.client.get(path)
    api.client.post("/rag/search", json={"query": "Hi leaves pot", "top_k": 1000})
    faults.check()
    assert get(api, "/health")["jobs"] == {"pending": 0, "failed": 0}


def test_damaged_chat_exports(faults):
    words = [*(bytes([mark]) for mark in b'[]{}",:\n\\'), b"\\ud800", b"1e999", b"\xef\xbb\xbf"]

    @examples(500)
    @given(CHANCES, st.sampled_from(["utf-8", "utf-16"]))
    def read(chance, encoding):
        records = chance.sample(CHATS, 2)
        text = chance.choice([json.dumps(records), "\n".join(map(json.dumps, records))])
        data = damaged(chance, text.encode(encoding), words)
        with faults.trying(data, InvalidInput):
            list(read_chats(file("a.json", data), "UTC") or ())

    read()
    faults.check()


def test_damaged_documents(faults):
    @examples(1000)
    @given(CHANCES, st.sampled_from([*DOCUMENTS]))
    def read(chance, name):
        data = given = damaged(chance, DOCUMENTS[name], MARKUP)
        if (parts := {"a.epub": BOOK, "a.docx": REPORT}.get(name)) and chance.random() < 0.6:
            part = chance.choice([*parts])
            given = chance.choice([b"", *MARKUP[-3:]]) + damaged(
                chance, parts[part].encode(), MARKUP
            )
            data = zipped(parts | {part: given})
        with faults.trying((name, given), InvalidInput):
            document = read_document(file(name, data))
            for passage in document.passages:
                assert b"\0" not in f"{document.title}{passage.place}{passage.text}".encode()

    read()
    faults.check()


def test_damaged_sheets(faults):
    encodings = [None] * 9 + ["utf-16", "utf-7", "idna", "hex", "rot13", "unicode_escape", "\0"]

    @examples(1000)
    @given(CHANCES, st.sampled_from(encodings), st.sampled_from([None, "dmy", "mdy"]))
    def read(chance, encoding, order):
        data = damaged(chance, CSV, [cell.encode() for cell in CELLS])
        with faults.trying((data, encoding), InvalidInput):
            importing.read(data, importing.Options(order, encoding=encoding), None, UTC)

    read()
    faults.check()


def calendar(chance):
    def rule():
        often = chance.choice(["YEARLY", "MONTHLY", "WEEKLY", "DAILY", "HOURLY", "x"])
        return ";".join([f"RRULE:FREQ={often}", *chance.sample(RULES, chance.randint(0, 2))])

    def stamp(name):
        zone = chance.choice(["", ";TZID=Own", ";TZID=Etc/GMT-14", ";VALUE=DATE"])
        return f"{name}{zone}:{chance.choice(STAMPS + STAMPS[:3] * 3)}"

    offset = chance.choice(["+0100"] * 5 + ["+2400", "-9999", "", "+"])
    lines = ["BEGIN:VCALENDAR", "BEGIN:VTIMEZONE", "TZID:Own", "BEGIN:STANDARD"]
    lines += [f"DTSTART:{chance.choice(STAMPS)}", "TZOFFSETFROM:+0200", f"TZOFFSETTO:{offset}"]
    lines += [chance.choice(["", f"RRULE:FREQ=YEARLY;{chance.choice(RULES)}"])]
    lines += ["END:STANDARD", "END:VTIMEZONE", "BEGIN:VEVENT", "UID:1", stamp("DTSTART")]
    more = [rule(), *map(stamp, ["DTEND", "RDATE", "EXDATE", "RECURRENCE-ID"])]
    more += [f"DURATION:{chance.choice(['PT1H', 'P999999999D', 'P99999999999W', '-P1D', 'P'])}"]
    return "\n".join([*lines, *chance.sample(more, 2), "END:VEVENT", "END:VCALENDAR"]).encode()


def test_damaged_calendars(faults):
    @examples(300)
    @given(CHANCES)
    def read(chance):
        data = calendar(chance)
        data = damaged(chance, data, [b";", b":", b",", b'"']) if chance.random() < 0.3 else data
        with faults.trying(data, InvalidInput):
            keeping.expand(reading.read(data, "@own"), START)

    read()
    faults.check()


def test_damaged_exports_of_lyras_own(open_on, postgres_url, home, faults):
    api = open_on(postgres_url)
    api.stop()
    with FIRST_FORMAT.open("rb") as stream:
        good = [record for record in Records(stream) if isinstance(record, dict)]

    def bring(at, record):
        records = [*good[:at], record, *good[at + 1 :]]
        with faults.trying(record, LyraError):
            bring_in(api.app.store, home, FIRST_FORMAT, records, START, name="new", replace=True)

    for header in variants({key: good[0][key] for key in ("format", "version", "schema")}):
        bring(0, header)

    @examples(8)
    @given(CHANCES)
    def bring_any(chance):
        at = chance.randrange(1, len(good))
        bring(at, chance.choice([*variants(good[at])]))

    bring_any()
    api.app.store.close()
    faults.check()
