"""docs/limits.md is true: its values are the code's, and what is over them is refused."""

import importlib
import io
import itertools
import json
import re
import zipfile
from functools import reduce
from pathlib import Path

import psutil
import pytest

from tests.library.test_documents import pdf, zipped
from tests.support.calls import get, say, user
from tests.support.webhook import Webhook

PAGE = Path(__file__).parents[2] / "docs" / "limits.md"
SPARE_BYTES, SPARE_SECONDS = 700_000_000, 150
UNITS = {"": 1, " MB": 10**6, " GB": 10**9}
CALENDARS, LEDGERS, DOCUMENTS = "agenda.calendars.", "agenda.ledgers.", "library.documents."
# The page's name for a limit, and the module and constants that hold its values.
CONSTANTS = {
    "Request body": "server.bodies MAX_BODY_BYTES",
    "Values in a body": "server.bodies MAX_VALUES",
    "Items in all lists of a body": "server.bodies MAX_ITEMS",
    "Nesting of a body": "server.bodies MAX_DEPTH",
    "Message": "memory.journal MAX_MESSAGE_CHARS",
    "Messages in a request": "server.shapes MAX_MESSAGES",
    "Session id": "memory.sessions MAX_ID_CHARS",
    "`top_k`, `limit`": "facade MAX_TOP_K",
    "Failed logins in a minute": "server.access.throttle MOST_EACH MOST_IN_ALL",
    "Words to forget": "custody.matching MAX_CHARS",
    "`user_id`, `agent_id`, `run_id`": "server.routes.neomem.asked LONGEST_ID",
    "Messages to `/memories`": "server.routes.neomem.asked MOST_MESSAGES",
    "Memory stored word for word": "memory.facts.shapes MAX_FACT_CHARS",
    "Metadata of a memory": "server.routes.neomem.asked LONGEST_METADATA",
    "Nesting of `filters`": "memory.facts.filters MOST_DEPTH",
    "Conditions in `filters`": "memory.facts.filters MOST_CONDITIONS",
    "List in `filters`": "memory.facts.filters MOST_VALUES",
    "Value in `filters`": "memory.facts.filters LONGEST",
    "Nesting of `where`": "library.where MAX_DEPTH",
    "Size of `where`": "library.where MAX_CONDITIONS MAX_VALUES",
    "Open reminders": "agenda.reminders.book MOST_OPEN",
    "Text of a reminder": "agenda.reminders.editing MAX_TEXT",
    "Message shown to the model that acts": "understand.model MOST_READ LATEST_TOKENS",
    "Actions from one answer of that model": "understand.model MOST_ACTIONS",
    "Channels": "agenda.delivery.channels MOST",
    "Address of a channel": "agenda.delivery.sending MAX_URL",
    "Calendars": CALENDARS + "subscribing MOST_CALENDARS",
    "Address of a calendar": CALENDARS + "fetching MAX_URL",
    "Size of a calendar": CALENDARS + "reading MAX_BYTES",
    "Lines of a calendar": CALENDARS + "reading MAX_LINES",
    "Events of a calendar": CALENDARS + "reading MAX_EVENTS",
    "Occurrences of a calendar in two years": CALENDARS + "keeping MOST_TIMES",
    "Repeats of an event": CALENDARS + "expanding MOST_TIMES MOST_STEPS",
    "Line of an event": CALENDARS + "reading MAX_LINE",
    "Working out a calendar's repeats": CALENDARS + "keeping SECONDS",
    "Fetching a calendar": CALENDARS + "fetching SECONDS MOST_REDIRECTS",
    "Notes": "agenda.notes.book MOST_NOTES",
    "Text of a note": "agenda.notes.shapes MAX_TEXT",
    "Title of a note": "agenda.notes.shapes MAX_TITLE",
    "Tags of a note": "agenda.notes.shapes MAX_TAGS MAX_TAG",
    "Projects": "agenda.projects.book MOST_PROJECTS",
    "Name of a project": "agenda.projects.book MAX_NAME",
    "Aliases of a project": "agenda.projects.book MAX_ALIASES",
    "Task or decision": "agenda.projects.book MAX_TEXT",
    "Ledgers": LEDGERS + "shapes MOST_LEDGERS",
    "Name of a ledger or field": LEDGERS + "shapes MAX_NAME",
    "Fields of a ledger": LEDGERS + "shapes MOST_FIELDS",
    "Text in a ledger's row": LEDGERS + "shapes MAX_TEXT",
    "Rows of a ledger": LEDGERS + "shapes MOST_ROWS",
    "Size of a CSV file": LEDGERS + "importing MAX_BYTES",
    "Cells in a CSV line": LEDGERS + "sheet MOST_CELLS",
    "Upload": "server.routes.api.imports MAX_UPLOAD_BYTES SPARE_BYTES",
    "Category": "library.library MAX_CATEGORY",
    "Length of a chat or other JSON record": "library.chats.stream MAX_RECORD_CHARS",
    "Values in a JSON record": "library.chats.stream MAX_RECORD_VALUES",
    "Run of single messages": "library.chats.loose MAX_MESSAGES MAX_CHARS",
    "Entries of a zip, with those inside it": "library.files.archives MAX_ENTRIES",
    "Unpacked size of a zip": "library.files.archives MAX_BYTES HARMLESS_BYTES MAX_RATIO",
    "Nesting of zips": "library.files.archives MAX_DEPTH",
    "PDF, EPUB or DOCX file": "library.documents MAX_FILE_BYTES",
    "Other document file": "library.documents MAX_TEXT_BYTES",
    "Text of a document": DOCUMENTS + "sections MAX_CHARS MAX_PASSAGES",
    "Lines of a document": DOCUMENTS + "text MAX_LINES",
    "Tags of an HTML file, or of XML": DOCUMENTS + "package MAX_ELEMENTS",
    "Pages of a PDF": DOCUMENTS + "pdf MAX_PAGES",
    "Text parts of an EPUB or DOCX": DOCUMENTS + "package MAX_UNPACKED ANY_RATIO_BYTES MAX_RATIO",
    "Nesting of XML": DOCUMENTS + "package MAX_DEPTH",
    "Her anchor": "identity.character MAX_ANCHOR_CHARS",
    "Her values, and her preferences": "identity.character MAX_LINES MAX_LINE_CHARS",
    "Narrative that you write": "dream.story LONGEST_EDIT",
    "Modes of your own": "identity.modes.catalog MOST",
    "Name of a mode": "identity.modes.catalog MAX_NAME",
    "Guidance of a mode": "identity.modes.catalog MAX_GUIDANCE",
    "Tokens and logins of an account": "store.tokens MOST",
    "Label of a token": "store.tokens MAX_LABEL_CHARS",
    "Backends": "settings.editing MAX_BACKENDS",
    "Reply of a model": "llm.gateway.lane MAX_REPLY_CHARS",
    "Arguments of a tool call": "turn.tools LONGEST",
    "Env file": "settings.envfile MAX_ENV_FILE_BYTES",
    "File for `lyra note`": "cli.notebook.notes MAX_BYTES",
    "File of chats for a voice": "voice.files LARGEST",
    'Command, such as "snooze it"': "language.talk.politeness LONGEST",
    "Buy-in or cash-out": "language.talk.cash LONGEST",
    "Request to forget": "custody.asking MAX_CHARS",
    "Text read for facts": "language.claims.reading LONGEST_MESSAGE",
    "Text read for reminders": "language.commitments.reading MAX_CHARS",
}


def stated():
    """By limit: its values, and the status that the page gives first."""
    rows = re.findall(r"^\| (.+?) \| (\d.*?) \| (\d*)", PAGE.read_text(encoding="utf-8"), re.M)
    return {
        name: (
            [int(n.replace(",", "")) * UNITS[u] for n, u in re.findall(r"(\d[\d,]*)( .B)?", value)],
            int(status or 0),
        )
        for name, value, status in rows
    }


def nested(depth, wrap, core):
    return reduce(lambda inner, _: wrap(inner), range(depth - 1), core)


def ics(*lines):
    return "\n".join(["BEGIN:VCALENDAR", *lines, "END:VCALENDAR"])


def event(*lines, uid=0):
    return "\n".join(["BEGIN:VEVENT", f"UID:{uid}", *lines, "END:VEVENT"])


def names(count):
    return [f"n{n}" for n in range(count)]


def search(filters):
    return "POST /search", {"query": "a", "user_id": "a", "filters": filters}


def remember(text="a", **more):
    return "POST /memories", {"messages": [user(text)], "user_id": "a", "infer": False} | more


SOON, CSV = "DTSTART:20260401T100000Z", "POST /api/ledgers/sheet/csv"
# A request that goes `n` far. It is given one more than the page's first value, and then the rest.
OVER = {
    "Request body": lambda n: ("POST /chat", {"message": "a" * n}),
    "Values in a body": lambda n: ("POST /chat", [[]] * 7 * n),
    "Items in all lists of a body": lambda n: ("POST /api/notes", {"tags": [1] * 4 * n}),
    "Nesting of a body": lambda n: ("POST /chat", nested(n + 1, lambda inner: [inner], [])),
    "Message": lambda n: ("POST /chat", {"message": "a" * n}),
    "Messages in a request": lambda n: ("POST /api/sessions", {"messages": [user("a")] * n}),
    "Session id": lambda n: ("POST /chat", {"message": "a", "session_id": "a" * n}),
    "Session title": lambda n: ("POST /api/sessions", {"messages": [], "title": "a" * n}),
    "`top_k`, `limit`": lambda n: ("POST /api/recall", {"query": "a", "top_k": n}),
    "Images in a message from the page": lambda n: (
        "POST /api/ui/chat",
        {"message": "a", "images": ["data:image/png;base64,AAAA"] * n},
    ),
    "Year of a time": lambda _, n: ("POST /api/perceive", {"text": "a", "now": f"{n + 1}-01-01"}),
    "Fact typed in": lambda n: ("POST /api/facts", {"text": "a" * n}),
    "Words to forget": lambda n: ("POST /api/forget", {"text": "a" * n}),
    "Ids to forget": lambda n: ("POST /api/forget", {"ids": names(n)}),
    "`user_id`, `agent_id`, `run_id`": lambda n: remember(user_id="a" * n),
    "Messages to `/memories`": lambda n: remember(messages=[user("a")] * n),
    "Memory stored word for word": lambda n: remember("a" * n),
    "Metadata of a memory": lambda n: remember(metadata={"a": "a" * n}),
    "Nesting of `filters`": lambda n: search(nested(n, lambda inner: {"OR": [inner]}, {"a": 1})),
    "Conditions in `filters`": lambda n: search(dict.fromkeys(names(n), 1)),
    "List in `filters`": lambda n: search({"a": names(n)}),
    "Value in `filters`": lambda n: search({"a": "a" * n}),
    "Nesting of `where`": lambda n: (
        "POST /rag/search",
        {"query": "a", "where": nested(n, lambda inner: {"$or": [inner]}, {"role": "a"})},
    ),
    "Size of `where`": lambda n, _: (
        "POST /rag/search",
        {"query": "a", "where": {"$or": [{"role": "a"}] * n}},
    ),
    "Text of a reminder": lambda n: ("POST /api/reminders", {"text": "a" * n}),
    "Days in the agenda": lambda n: (f"GET /api/agenda?days={n}", None),
    "Address of a channel": lambda n: ("POST /api/channels", {"url": "a" * n}),
    "Address of a calendar": lambda n: ("POST /api/calendars", {"url": "SELF/" + "a" * n}),
    "Size of a calendar": lambda n: ("POST /api/calendars", {"ics": ics("a" * n)}),
    "Lines of a calendar": lambda n: ("POST /api/calendars", {"ics": ics("ab\n" * 3 * n)}),
    "Events of a calendar": lambda n: ("POST /api/calendars", {"ics": ics(*[event()] * n)}),
    "Occurrences of a calendar in two years": lambda n: (
        "POST /api/calendars",
        {"ics": ics(*(event(SOON, "RRULE:FREQ=DAILY", uid=uid) for uid in range(n // 100)))},
    ),
    "Text of a note": lambda n: ("POST /api/notes", {"text": "a" * n}),
    "Title of a note": lambda n: ("POST /api/notes", {"text": "a", "title": "a" * n}),
    "Tags of a note": lambda n, _: ("POST /api/notes", {"text": "a", "tags": names(n)}),
    "Name of a project": lambda n: ("POST /api/projects", {"name": "a" * n}),
    "Aliases of a project": lambda n: ("POST /api/projects", {"name": "b", "aliases": names(n)}),
    "Task or decision": lambda n: ("POST /api/projects/shed/tasks", {"text": "a" * n}),
    "Name of a ledger or field": lambda n: ("POST /api/ledgers", {"name": "a" * n}),
    "Fields of a ledger": lambda n: (
        "POST /api/ledgers",
        {"name": "wide", "fields": [{"name": name, "type": "text"} for name in names(n)]},
    ),
    "Text in a ledger's row": lambda n: (
        "POST /api/ledgers/poker/rows",
        {"values": {"note": "a" * n}},
    ),
    "Size of a CSV file": lambda n: (CSV, {"csv": "a" * n}),
    "Cells in a CSV line": lambda n: (CSV, {"csv": "date," + "a," * 900 * n + "\n2026-01-01,1"}),
    "Category": lambda n: (f"POST /api/imports?name=a.md&category={'a' * n}", "a"),
    "Her anchor": lambda n: ("PATCH /api/self", {"anchor": "a" * n}),
    "Her values, and her preferences": lambda n, _: ("PATCH /api/self", {"values": names(n)}),
    "Narrative that you write": lambda n: ("PUT /api/dream/narrative", {"text": "a" * n}),
    "Name of a mode": lambda n: ("POST /api/modes", {"name": "a" * n, "guidance": "a"}),
    "Guidance of a mode": lambda n: ("POST /api/modes", {"name": "a", "guidance": "a" * n}),
    "Label of a token": lambda n: ("POST /api/ui/tokens", {"label": "a" * n}),
}


def many_entries(count):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in names(count):
            archive.writestr(name, "")
    return data.getvalue()


def docx(body):
    return zipped({"word/document.xml": f"<w:document>{body}</w:document>"})


# Files, and the cause that the import gives.
SKIPPED = [
    ("a.json", lambda: '{"messages": "' + "a" * 66_000_000, "64 million characters"),
    ("a.json", lambda: '{"messages": [' + "[]," * 20_000_000, "5 million values"),
    ("a.json", lambda: '{"messages": ' + "[" * 1_000_000, "nested too deeply"),
    ("a.txt", lambda: "[" + "[]," * 16_000_000, "it is JSON"),
    ("a.txt", lambda: "a" * 50_000_001, "over 50 MB"),
    ("a.md", lambda: "# " + "ab " * 16_000_000, "20,000,000 characters"),
    ("a.md", lambda: "# a\nb\n" * 900_000, "50,000 slices"),
    ("a.md", lambda: "# a\nb\n" * 8_000_000, "2,000,000 lines"),
    ("a.html", lambda: "<p>ab" * 9_000_000, "3,000,000 tags"),
    ("a.html", lambda: "<p>" + "ab " * 16_000_000, "20,000,000 characters"),
    ("a.pdf", lambda: pdf(*[""] * 20_001), "20,000 pages"),
    ("a.docx", lambda: docx("<a>" * 201 + "</a>" * 201), "nested"),
    ("a.docx", lambda: docx(" " * 20_000_000), "unpack"),
    ("a.zip", lambda: zipped({"a.txt": " " * 60_000_000}), "zip bomb"),
    ("a.zip", lambda: nested(6, lambda inner: zipped({"a.zip": inner}), "a"), "more than 4 deep"),
    ("a.zip", lambda: many_entries(200_001), "200,000"),
]


def constants(name):
    module, *held = CONSTANTS[name].split()
    return importlib.import_module(f"lyra.{module}"), held


def test_the_page_gives_the_values_of_the_code():
    page = stated()
    assert page.keys() == {*CONSTANTS, *OVER}
    for name in CONSTANTS:
        module, held = constants(name)
        assert page[name][0] == [getattr(module, each) for each in held], name


@pytest.fixture
def capped(serve, model):
    """A server that dies, or fails to allocate, where a refusal takes far more than it should."""
    if not hasattr(psutil.Process, "rlimit"):
        pytest.skip("Only Linux can cap a running process")
    server = serve(model.env)
    say(server, "log 5 to poker")
    say(server, "start a project called shed")
    server.settle()
    process = psutil.Process(server.process.pid)
    process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + SPARE_BYTES,) * 2)
    process.rlimit(psutil.RLIMIT_CPU, (int(sum(process.cpu_times()[:2])) + SPARE_SECONDS,) * 2)
    yield server
    assert say(server, "Still there?")["degraded"] is None
    assert "MemoryError" not in server.log()


def test_a_request_over_a_limit_is_refused_under_a_cap(capped, faults):
    page = stated()
    for name, request in OVER.items():
        (first, *rest), status = page[name]
        route, body = request(first + 1, *rest)
        content = json.dumps(body, separators=",:").replace("SELF", capped.url)
        response = capped.client.request(*route.split(), content=content)
        told = {str(value) for value in (first, first // 10**6 or first)}
        named = told & {*re.findall(r"\d+", response.text.replace(",", ""))}
        if response.status_code != status or not named:
            faults.add(name, f"{response.status_code} {response.text}")
    faults.check()

    def refused(path, **request):
        return capped.client.post(path, **request).status_code

    assert refused("/chat", content=itertools.repeat(b" " * 10**6, 800)) == 413
    assert refused("/chat", json={"messages": [user([{}] * 199_000)]}) == 422
    assert refused(CSV.split()[1], json={"csv": "date,n\n" + "2026-01-01,1\n" * 700_000}) == 400

    each = ",".join(map(str, range(24)))
    every_second = f"BYHOUR={each};BYMINUTE={each};BYSECOND={each}"
    endless = ["FREQ=SECONDLY", "FREQ=HOURLY", f"FREQ=YEARLY;BYDAY=MO,TU;{every_second}"]
    events = [event("DTSTART:19700101T000000Z", f"RRULE:{rule}", uid=rule) for rule in endless]
    events += [event(SOON, "SUMMARY:" + "a" * page["Line of an event"][0][0])]
    added = capped.client.post("/api/calendars", json={"ics": ics(*events)}).json()
    assert added["skipped"] == {"it repeats too often": 3, "a line cannot be read": 1}


def test_a_file_over_a_limit_is_skipped_under_a_cap(capped, faults):
    for name, make, cause in SKIPPED:
        begun = capped.client.post("/api/imports", params={"name": name}, content=make())
        capped.settle()
        done = get(capped, f"/api/imports/{begun.json()['id']}")
        if done["state"] != "failed" or cause not in f"{done['error']} {done['log']}":
            faults.add(f"{name}: {cause}", f"{done['error']} {done['log']}")
    faults.check()


def test_one_more_than_an_account_may_hold_is_refused(api, model, monkeypatch):
    """With each limit lowered to two."""
    with Webhook() as webhook:
        backend = {"new": True, "url": model.url, "model": "scripted"}
        adding = {
            "Open reminders": ("POST /api/reminders", lambda n: {"text": n, "due": "tomorrow"}),
            "Channels": ("POST /api/channels", lambda n: {"url": webhook.url + n}),
            "Calendars": ("POST /api/calendars", lambda n: {"name": n, "ics": ics()}),
            "Notes": ("POST /api/notes", lambda n: {"title": n, "text": n}),
            "Projects": ("POST /api/projects", lambda n: {"name": n}),
            "Ledgers": ("POST /api/ledgers", lambda n: {"name": n}),
            "Rows of a ledger": ("POST /api/ledgers/n0/rows", lambda n: {"values": {"amount": 1}}),
            "Modes of your own": ("POST /api/modes", lambda n: {"name": n, "guidance": n}),
            "Tokens and logins of an account": ("POST /api/ui/tokens", lambda n: {"label": n}),
            "Backends": ("PUT /api/ui/settings/backends", lambda n: backend | {"name": n}),
        }
        for name, (route, body) in adding.items():
            module, [constant] = constants(name)
            monkeypatch.setattr(module, constant, 2 + (name == "Backends"))  # one is there
            answers = [api.client.request(*route.split(), json=body(n)) for n in names(3)]
            assert [each.is_success for each in answers] == [True, True, False], name
            assert answers[-1].status_code == stated()[name][1], name

    monkeypatch.setattr(constants("Upload")[0], "MAX_UPLOAD_BYTES", 2)
    for content in (b"abc", iter([b"ab", b"c"])):
        assert api.client.post("/api/imports?name=a.md", content=content).status_code == 413


def test_failed_logins_are_limited(api):
    (each, _), status = stated()["Failed logins in a minute"]
    wrong = {"json": {"token": "a"}, "headers": {"Origin": api.url}}
    answers = [api.client.post("/api/ui/login", **wrong).status_code for _ in range(each + 1)]
    assert answers == [401] * each + [status]


def test_the_longest_messages_are_read_under_a_cap(capped):
    [size], _ = stated()["Message"]
    for piece in ("remind me on 3 May, ", " \n"):
        text = ("I " + piece * size)[: size - 1] + "x"
        assert say(capped, text, off_the_record=True)["degraded"] is None
        capped.client.post("/api/recall", json={"query": text}).raise_for_status()
        capped.client.post("/api/perceive", json={"text": text}).raise_for_status()
