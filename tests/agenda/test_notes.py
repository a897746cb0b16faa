"""Notes."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from lyra.language.talk.notes import WHOLE_CHAT, Command, command
from tests.support.agenda import Chat, reminders
from tests.support.calls import complete, forget, get, post, say
from tests.support.remains import remains
from tests.support.servers import run_lyra


@pytest.fixture
def each(make_api, database_url):
    return make_api({"LYRA_DATABASE_URL": database_url})


def notes(api):
    return get(api, "/api/notes")["notes"]


def texts(api):
    return [note["text"] for note in notes(api)]


def edit(api, note, **body):
    return api.client.patch(f"/api/notes/{note['id']}", json={"base": note["revision"], **body})


def undo(api, receipt):
    return api.client.post(f"/api/receipts/{receipt['id']}/undo")


def recalled(api, query):
    return [hit["text"] for hit in post(api, "/api/recall", query=query, kinds=["note"])["results"]]


def test_a_note_comes_back_after_a_restart(make_api, database_url, model):
    model.stop()
    env = {"LYRA_DATABASE_URL": database_url}
    api = make_api(env)
    [receipt] = say(api, "note that the gate code is 2291")["receipts"]
    assert receipt["kind"] == "note"
    api.stop()
    api = make_api(env)
    api.settle()
    lines = say(api, "what's the gate code?")["reply"].split("\n")
    assert any(line.startswith("- A note") and "2291" in line for line in lines)
    edit(api, notes(api)[0], text="the gate code is 4410")
    api.settle()
    lines = say(api, "what's the gate code?")["reply"].split("\n")
    assert any("4410" in line for line in lines)
    assert all("no longer true" in line for line in lines if "2291" in line)


@pytest.mark.parametrize(
    ("message", "meant"),
    [
        ("Can you note that Bo’s bin is green?", Command("make", text="Bo’s bin is green")),
        ("make a note: why is it slow?", Command("make", text="why is it slow?")),
        ("take a note, bins go out early", Command("make", text="bins go out early")),
        ("jot down Sam likes figs", Command("make", text="Sam likes figs")),
        ("new note called Trip:\n- tent\n- map", Command("make", "Trip", "- tent\n- map")),
        ("add figs to my notes", Command("make", text="figs", mine=True)),
        (
            "add go to the bank to my Trip note.",
            Command("append", "Trip", "go to the bank", mine=True),
        ),
        ("add to the trip note: a\nb", Command("append", "trip", "a\nb")),
        (f"add {'ab ' * 900}c to the trip note", Command("append", "trip", "ab " * 900 + "c")),
        ("add that to my note about soup", Command("append", "soup", mine=True)),
        ('save that as a note called "Soup"', Command("save", "Soup")),
        ("save the last four messages as a note", Command("save", messages=4)),
        ("please save this chat as a note", Command("save", messages=WHOLE_CHAT)),
        ("show me my notes", Command("list")),
        ("what does the soup note say?", Command("show", "soup")),
    ],
    ids=lambda value: str(value)[:30],
)
def test_ways_to_ask(message, meant):
    assert command(message) == meant


def test_ordinary_talk_makes_no_note(api, model):
    chat = Chat(api)
    for message in (
        "note that this function is slow, how do I fix it?",
        "Note that the input is sorted. Write a binary search.",
        "I noted that she was late",
        "add a high note",
        "add a flourish to the last note",
        "jot down some ideas for a party",
        "write a note to my landlord",
    ):
        model.script("Hm.")
        assert chat(message)["reply"].startswith("Hm."), message
    chat("note to self: call Bob tomorrow")
    assert not notes(api) and "Bob" in reminders(api)[-1]["text"]


def test_saving_and_showing_talk(api, model):
    chat = Chat(api)
    model.script("Boil leeks.")
    chat("how do I make soup?")
    chat("save that as a note called Soup")
    added = chat("add some salt to my soup note")
    assert chat("show the soup note")["reply"] == "**Soup**\n\nBoil leeks.\n\nsome salt"
    assert chat("show my notes")["reply"] == "Notes:\n- Soup"
    undo(api, added["receipts"][0])
    assert texts(api) == ["Boil leeks."]
    chat("save the last 2 messages as a note")
    assert "You: show my notes\n\nLyra: Notes:\n- Soup" in texts(api)


def test_a_regenerated_reply_repeats_nothing(api):
    first = {"role": "user", "content": "note that the bin is green"}
    for _ in range(2):
        post(api, "/v1/chat/completions", messages=[first], session_id="s")
    assert texts(api) == ["the bin is green"]
    edit(api, notes(api)[0], text="the bin is blue")
    complete(api, [], "hello instead", session_id="s")
    assert texts(api) == ["the bin is blue"]


def test_off_the_record_saves_nothing(api):
    assert "off the record" in say(api, "note that zebrawood is dear", off_the_record=True)["reply"]
    assert not remains(api, "zebrawood")


def test_the_title_is_in_every_slice(api):
    text = "Plain filler goes here. " * 80 + "The valve is brass."
    note = post(api, "/api/notes", title="Boiler", text=text)
    [hit] = recalled(api, "brass valve")
    assert hit.startswith("Boiler: ") and hit.endswith("brass.")
    edit(api, note, text="The valve is steel.")
    assert recalled(api, "valve") == ["Boiler: The valve is steel."]


def test_writers_at_once_lose_nothing(each):
    note = post(each, "/api/notes", text="\n".join(f"line {n}" for n in range(8)))
    path = f"/api/notes/{note['id']}"

    def write(n):
        post(each, f"{path}/append", text=f"more {n}")
        return edit(each, note, text=note["text"].replace(f"line {n}", f"new {n}")).status_code

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(write, range(8))) == {200}
        note = get(each, path)
        assert set(note["text"].split("\n")) == {
            "",
            *(f"{w} {n}" for w in ("new", "more") for n in range(8)),
        }
        rivals = [note["text"].replace("new 0", f"rival {n}") for n in range(8)]
        answers = list(pool.map(lambda text: edit(each, note, text=text), rivals))
    assert sorted(answer.status_code for answer in answers) == [200] + [409] * 7
    assert {a.json().get("current", a.json())["text"] for a in answers} == {*texts(each)}


def test_undo_keeps_later_edits_and_revisions_come_back(api):
    note = post(api, "/api/notes", text="- a")
    path = f"/api/notes/{note['id']}"
    added = [post(api, f"{path}/append", text=text) for text in "bc"]
    undo(api, added[0]["receipt"])
    assert texts(api) == ["- a\n- c"]
    edit(api, get(api, path), text="- z")
    assert [undo(api, made["receipt"]).status_code for made in (note, added[1])] == [409, 409]
    assert [r["revision"] for r in get(api, f"{path}/revisions")["revisions"]] == [5, 4, 3, 2, 1]
    assert post(api, f"{path}/revisions/3/restore")["text"] == "- a\n- b\n- c"
    assert api.client.patch(path, json={"text": "no base"}).status_code == 400
    undo(api, post(api, "/api/notes", text="brief")["receipt"])
    assert len(notes(api)) == 1 and "brief" not in recalled(api, "brief")


def test_forgetting_covers_revisions_and_sources(each):
    note = post(each, "/api/notes", title="Timber", text="oak\nzebrawood")
    edit(each, note, text="oak\nash")
    chat = Chat(each)
    chat("add bubinga to my timber note")
    chat("note that wenge splinters")
    Chat(each)("show the timber note")
    post(each, "/api/notes", text="padauk fades")
    each.client.delete(f"/api/sessions/{chat.id}")
    forget(each, "zebrawood")
    forget(each, "padauk")
    assert texts(each) == ["oak\nash"] and recalled(each, "ash") == ["Timber: oak\nash"]
    assert not any(remains(each, word) for word in ("zebrawood", "bubinga", "wenge", "padauk"))


@pytest.mark.parametrize("sealed", ["project", "session"])
def test_it_becomes_local_only_later(make_api, database_url, model, sealed):
    api = make_api({"LLM_PRIMARY_LOCAL": "false", "LYRA_DATABASE_URL": database_url})
    post(api, "/api/projects", name="greenhouse")
    note, chat, other = (
        post(api, "/api/notes", title="Vents", project="greenhouse"),
        Chat(api),
        Chat(api),
    )
    chat("add the vents are louvred to my vents note")
    other("show the vents note")
    api.settle()
    say(api, "what kind are the vents?")
    assert "A note" in model.last_prompt
    assert get(api, "/api/projects/greenhouse")["notes"] == [{"id": note["id"], "title": "Vents"}]
    path = "/api/projects/greenhouse" if sealed == "project" else f"/api/sessions/{chat.id}"
    api.client.patch(path, json={"local_only": True})
    model.requests.clear()
    say(api, "what kind are the vents?")
    other("and now?")
    assert notes(api)[0]["local_only"] and model.requests and "louvred" not in str(model.requests)


def test_the_terminal(home, tmp_path):
    file = tmp_path / "list.md"
    file.write_bytes("- café\r\n- tea\r\n".encode("utf-16"))
    run_lyra("note", "add", "--title", "Shop", "--file", str(file))
    run_lyra("note", "append", "shop", "figs")
    assert run_lyra("note", "show", "shop").stdout == "- café\n- tea\n- figs\n"
