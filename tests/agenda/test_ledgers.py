"""Ledgers in chat, over HTTP and in the terminal."""

import pytest

from tests.support.agenda import Chat, local
from tests.support.calls import complete, forget, get, post, say, user
from tests.support.servers import run_lyra


def rows(api, name="poker"):
    found = get(api, f"/api/ledgers/{name}/rows")["rows"][::-1]
    return [(row["date"], *row["values"].values()) for row in found]


def names(api):
    return [ledger["name"] for ledger in get(api, "/api/ledgers")["ledgers"]]


def undo(api, changed):
    [receipt] = changed.get("receipts") or [changed["receipt"]]
    assert receipt["kind"] == "ledger"
    post(api, f"/api/receipts/{receipt['id']}/undo")


def test_a_total_is_exact_with_no_model_across_a_restart(make_api, database_url, model):
    model.stop()
    env = {"LYRA_DATABASE_URL": database_url}
    chat = Chat(make_api(env))
    chat("log 200 to poker")
    chat("log -80.25 to poker, ran badly")
    for amount in ("12345678901234567890.1", "0.2", "0.00000000000000000001"):
        chat(f"log {amount} to dust")
    chat.api.stop()
    chat = Chat(make_api(env))
    assert chat("what's the total of poker?")["reply"] == "Total of poker: 119.75 (2 rows)."
    total = get(chat.api, "/api/ledgers/dust/summary")["total"]
    assert total == "12345678901234567890.30000000000000000001"
    assert chat.api.client.delete("/api/ledgers/dust").is_success and names(chat.api) == ["poker"]


def test_ways_to_log(api, clock):
    clock.set(local("2027-03-10 00:30", "Asia/Tokyo"))
    chat = Chat(api, "Asia/Tokyo")
    for message, *row in (
        ("record $1,200.50 in spending for rent yesterday", "2027-03-09", "1200.50", "rent"),
        ("Please log 12,50 € to my spending ledger.", "2027-03-10", "12.50"),
        ("add 5 to spending", "2027-03-10", "5"),
        ("log 20 for lunch in spending on 3 March", "2027-03-03", "20", "lunch"),
        ("yesterday, log minus 3 to spending (refund)", "2027-03-09", "-3", "refund"),
        ("log spending: 1.5k, more than Monday", "2027-03-10", "1500.0", "more than Monday"),
        ("can you put 7 bucks in spending for tea?", "2027-03-10", "7", "tea"),
        ("log 8 to spending on 25/02/2027", "2027-02-25", "8"),
        ("log 9 to spending, " + "so " * 70 + "long", "2027-03-10", "9", "so " * 70 + "long"),
    ):
        assert chat(message)["receipts"] and tuple(row) in rows(api, "spending"), message
    assert "3 Apr 2026" in chat("log 1 to spending on 03/04/2026")["reply"]
    assert "one amount" in chat("log 1 to spending and 2 to poker")["reply"]
    assert "one day" in chat("log 1 to spending last week")["reply"]
    assert len(rows(api, "spending")) == 9 and names(api) == ["spending"]


def test_questions(api, clock):
    clock.set(local("2027-03-10 12:00"))
    csv = "date,amount,place\n2027-02-01,10,Casino\n2027-02-28,-5,home\n2027-03-08,2,casino"
    post(api, "/api/ledgers/poker/csv", csv=csv)
    chat = Chat(api)
    for question, answer in (
        ("average of poker last month", ": 2.5 (2 rows)"),
        ("what's my poker average?", "about 2.33"),
        ("how many poker sessions this week", "1 row in poker from 8 Mar"),
        ("poker total by month", "- 2027-02: 5\n- 2027-03: 2"),
        ("total of poker by place in 2027", "- Casino: 12\n- home: -5"),
        ("poker total at the casino", ": 12 (2 rows)"),
        ("sum of poker where place is home", ": -5 (1 row)"),
        ("poker total since 28 February", ": -3 (2 rows)"),
        ("how much have I won at poker this year?", ": 7 (3 rows)"),
        ("what does poker add up to?", ": 7 (3 rows)"),
        ("show the darts ledger", "no ledger called darts"),
        ("lowest in poker", ": -5 ("),
        ("biggest poker session", ": 10 ("),
        ("poker total by stakes", 'no field "stakes"'),
        ("show the poker ledger", "- -5, home (28 Feb 2027)"),
        ("list my ledgers", "- poker (date, amount, place)"),
    ):
        assert answer in chat(question)["reply"], question


def test_ordinary_talk_sets_nothing_off(api, model):
    chat = Chat(api)
    chat("log 200 to poker")
    for message in (
        "log in to my account",
        "add 2 to 3",
        "add 5 to workouts",
        "log 5 errors to the console",
        "log 404 to stderr",
        "log 8 in base 2",
        "record 3 in a row",
        "add 2 players to poker",
        "add 2 to poker night",
        "what's the total of 3 and 4",
        "how many poker chips do I need?",
        "how much is poker for beginners?",
        "I mean poker",
        "show me how poker works",
        "should I log 5 to poker?",
    ):
        assert chat(message)["reply"].startswith(model.default), message
    assert names(api) == ["poker"] and len(rows(api)) == 1


def test_undo(api):
    chat = Chat(api)
    first, second = chat("log 200 to poker"), chat("log 5 to poker")
    removed = chat("delete the last poker entry")
    assert len(rows(api)) == 1
    undo(api, removed)
    undo(api, first)
    assert [row[1] for row in rows(api)] == ["5"]
    undo(api, second)
    undo(api, chat("log 1 to darts"))
    assert rows(api) == [] and names(api) == ["poker"]


def test_a_regenerated_reply_repeats_nothing(api):
    history = []
    complete(api, history, "hello", session_id="s")
    complete(api, history, "log 200 to poker", session_id="s")
    again = post(api, "/v1/chat/completions", messages=history[:-1], session_id="s")
    assert "Logged" in again["choices"][0]["message"]["content"] and len(rows(api)) == 1
    edited = [*history[:-2], user("log 20 to poker")]
    post(api, "/v1/chat/completions", messages=edited, session_id="s")
    assert [row[1] for row in rows(api)] == ["20"]


def test_off_the_record_stores_nothing(api):
    assert "off the record" in say(api, "log 5 to poker", off_the_record=True)["reply"]
    assert names(api) == []


@pytest.mark.parametrize("question", ["poker total", "show the poker ledger"])
def test_a_local_only_row_keeps_a_total_from_a_cloud(make_api, model, question):
    api = make_api({"LLM_PRIMARY_LOCAL": "false"})
    say(api, "log 200 to poker")
    private = say(api, "log 4321 to poker")["session_id"]
    assert api.client.patch(f"/api/sessions/{private}", json={"local_only": True}).is_success
    chat = Chat(api)
    assert "4521" in chat(question)["reply"]
    chat("is that good for poker?")
    assert "is that good" in model.last_prompt
    assert "4521" not in str(model.requests) and "4321" not in str(model.requests)


def test_forgetting_covers_it(api, home):
    chat = Chat(api)
    chat("log 200 to poker")
    chat("log 7770707 to poker, zebrawood table")
    chat("poker total")
    changed = post(api, "/api/ledgers/poker/rows", values={"amount": 1, "note": "quokka"})
    api.client.patch(f"/api/ledgers/poker/rows/{changed['id']}", json={"values": {"note": None}})
    undo(api, post(api, "/api/ledgers/poker/rows", values={"note": "axolotl"}))
    post(api, "/api/ledgers/poker/csv", csv="date,amount,narwhal\n2027-01-01,2,x")
    post(api, "/api/ledgers/pangolin/csv", csv="date,note\n2027-01-01,capybara")
    chat("show the pangolin ledger")
    words = ("zebrawood", "quokka", "axolotl", "narwhal", "pangolin")
    for word in words:
        forget(api, word)
    assert [row[1:] for row in rows(api)] == [("2",), ("200",), ("1",)]
    stored = b"".join(path.read_bytes().lower() for path in home.rglob("*") if path.is_file())
    assert [w for w in (*words, "capybara", "7770707", "7770907") if w.encode() in stored] == []


def test_routes_check_types_and_give_receipts(api):
    fields = [{"name": "km", "type": "number"}, {"name": "race", "type": "boolean"}]
    post(api, "/api/ledgers", name="runs", fields=fields)
    row = post(api, "/api/ledgers/runs/rows", date="2027-01-02", values={"km": 5.1, "race": True})
    path = f"/api/ledgers/runs/rows/{row['id']}"
    undo(api, api.client.patch(path, json={"values": {"km": "6"}}).json())
    undo(api, api.client.delete(path).json())
    undo(api, api.client.patch("/api/ledgers/runs", json={"name": "jogs"}).json())
    assert rows(api, "runs") == [("2027-01-02", "5.1", True)]
    assert get(api, "/api/ledgers/runs/summary", where="race=no")["count"] == 0
    for values, cause in (
        ({"km": "far"}, "takes a number"),
        ({"km": "1,234"}, "1.234 or 1234"),
        ({"km": 1e30}, "20 digits"),
        ({"pace": 1}, "It has: km, race"),
    ):
        assert cause in api.client.post("/api/ledgers/runs/rows", json={"values": values}).text
    assert api.client.post("/api/ledgers", json={"name": "Run"}).status_code == 409


def test_an_import_is_whole_happens_once_and_undoes_as_one(make_api, database_url):
    api = make_api({"LYRA_DATABASE_URL": database_url})
    csv = "date,amount\n2027-01-01,3\n2027-01-01,3\n"
    refused = api.client.post("/api/ledgers/poker/csv", json={"csv": csv + "2027-01-02,3o"})
    assert "Line 4" in refused.text and names(api) == []
    assert "not Base64" in api.client.post("/api/ledgers/poker/csv", json={"base64": csv}).text
    first = post(api, "/api/ledgers/poker/csv", csv=csv)
    more = post(api, "/api/ledgers/poker/csv", csv=csv + "2027-01-01,3.00")
    assert (first["added"], more["added"], more["known"]) == (2, 1, 2)
    exported = api.client.get("/api/ledgers/poker/csv").text
    assert post(api, "/api/ledgers/poker/csv", csv=exported)["added"] == 0
    undo(api, first)
    assert rows(api) == [("2027-01-01", "3.00")]


def test_the_terminal(tmp_path):
    (file := tmp_path / "poker.csv").write_text("Date;Amount\n03/04/2026;200,00\n")
    run_lyra("ledger", "log", "poker", "-80.25", "ran", "badly")
    imported = run_lyra("ledger", "import", "poker", str(file), "--dates", "dmy").stdout
    assert "119.75" in run_lyra("ledger", "total", "poker").stdout
    run_lyra("ledger", "undo", imported.split()[-1])
    [_, row] = run_lyra("ledger", "export", "poker").stdout.splitlines()
    assert row.endswith(",-80.25,ran badly")


def test_words_after_a_known_name_are_a_note_and_faring_is_the_total(api):
    chat = Chat(api)
    chat("log 20 to darts")
    chat("log 50 to darts ran badly")
    assert names(api) == ["darts"] and rows(api, "darts")[-1][1:] == ("50", "ran badly")
    assert chat("how am I doing in darts?")["reply"] == "Total of darts: 70 (2 rows)."
    assert "Total" not in chat("how am I doing in life?")["reply"]
