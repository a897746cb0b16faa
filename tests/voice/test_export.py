"""`lyra voice export`, what a voice is noted to have seen, and reading examples back."""

import json
import os
import sys

import pytest
from typer.testing import CliRunner

from lyra import cli
from lyra.errors import InvalidInput
from lyra.store import accounts
from lyra.voice import files, replies
from tests.support.calls import events, forget, get, post, save, say
from tests.support.model_server import Chunks, Cut

ONE, TWO = "```py\nprint(6 * 7)\n```", "```sh\nls\n```"
CHAT = [{"role": "user", "content": "Olá"}, {"role": "assistant", "content": "Hi\u2028there"}]
LINE = json.dumps({"messages": CHAT}, ensure_ascii=False)


@pytest.fixture
def talk(model, clock):
    def talk(api, message, *script, thumb=1, **fields):
        clock.advance(minutes=1)
        model.script(*script)
        reply = say(api, message, **fields)
        if thumb:
            post(api, f"/api/turns/{reply['turn_id']}/rating", value=thumb)
        return reply

    return talk


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.setattr("lyra.logs.configure", lambda **_: None)  # it would outlast the test

    def export(*args, file=tmp_path / "out.jsonl"):
        line = ["voice", "export", str(file), *args]
        CliRunner().invoke(cli.app, line, catch_exceptions=False)
        rows = [json.loads(row) for row in file.read_text(encoding="utf-8").splitlines()]
        assert sys.platform == "win32" or file.stat().st_mode & 0o777 == 0o600
        file.unlink()
        return rows

    return export


def said(rows):
    return [row["messages"][-1]["content"] for row in rows]


def test_only_her_own_whole_liked_words_are_exported(database_url, make_api, talk, export, clock):
    os.environ["LYRA_DATABASE_URL"] = database_url or ""  # for the command too
    api = make_api()
    with pytest.raises(InvalidInput, match="no replies to export"):
        export()
    chat = talk(api, "nice day", "Lovely.")["session_id"]
    talk(api, "warm out", "Disliked.", thumb=-1, session_id=chat)
    talk(api, "sunny too", "Unrated.", thumb=None, session_id=chat)
    assert "988" in talk(api, "I want to kill myself", "I am here.")["reply"]
    talk(api, "any plans?")  # code answers
    talk(api, "go on", Cut("Broken"))
    talk(api, "and more", Chunks("Too lo", finish="length"))
    talk(api, "how much?", "It is 12.", "It is 13.", path="considered")
    draft, worded = f"Run:\n{ONE}\nthen:\n{TWO}", "Last:\n[[CODE 2]]\nFirst: [[CODE 1]]"
    assert ONE in talk(api, "which way?", draft, worded, path="considered")["reply"]
    talk(api, "the zanzibar deal", "Forgotten.")
    private = talk(api, "between ourselves", "Private.")["session_id"]
    api.client.patch(f"/api/sessions/{private}", json={"local_only": True}).raise_for_status()
    complained = talk(api, "capital of Peru?", "Quito.", thumb=None)["session_id"]
    talk(api, "that's wrong", "Sorry.", thumb=-1, session_id=complained)
    forget(api, "zanzibar")

    liked = ["Lovely.", "I am here.", worded]
    assert said(rows := export()) == liked
    assert "[[CODE 2]]" in rows[-1]["messages"][0]["content"] and "6 * 7" not in str(rows)
    assert said(export("--include-local-only")) == [*liked, "Private."]
    assert said(rows := export("--unrated")) == ["Lovely.", "Unrated.", *liked[1:]]
    assert [m["role"] for m in rows[1]["messages"]] == ["system", *["user", "assistant"] * 3]
    accounts.add(api.app.store, "ana", clock())
    with pytest.raises(InvalidInput, match="no replies to export"):
        export("--account", "ana")


def test_pairs_need_a_real_preference(api, model, talk, export, clock, tmp_path):
    def versions(message, first, *later):
        chat = talk(api, message, first[0], thumb=first[1])["session_id"]
        asked = get(api, f"/api/sessions/{chat}")["messages"][0]["id"]
        for text, thumb in later:
            clock.advance(minutes=1)
            model.script(text)
            body = {"message": message, "session_id": chat, "replaces": asked}
            turn = events(api.client.post("/api/ui/chat", json=body))[0]["turn_id"]
            if thumb:
                post(api, f"/api/turns/{turn}/rating", value=thumb)

    versions("hello", ("Neither.", None), ("Nor this.", None))
    versions("hi", ("Liked.", 1), ("Out of curiosity.", None))
    versions("hey", ("Both.", 1), ("Liked too.", 1))
    with pytest.raises(InvalidInput, match="no pairs yet"):
        export("--pairs")
    versions("morning", ("Passed over.", None), ("Better.", 1))
    versions("evening", ("Good.", 1), ("Bad.", -1))
    rows = export("--pairs")
    assert [(r["chosen"][0]["content"], r["rejected"][0]["content"]) for r in rows] == [
        ("Better.", "Passed over."),
        ("Good.", "Bad."),
    ]
    assert rows[0]["prompt"][-1]["content"].endswith("morning")
    assert "Neither." not in said(export("--unrated"))
    with pytest.raises(InvalidInput, match="cannot be written"):
        export(file=tmp_path / "missing" / "out.jsonl")


def test_what_a_prompt_held_is_noted_by_id(api, model, talk):
    def ids(reply):
        return {m["id"] for m in get(api, f"/api/sessions/{reply['session_id']}")["messages"]}

    told = talk(api, "I am allergic to peanuts", "Noted.", thumb=None)
    api.settle()
    first = talk(api, "nice day", "Lovely.", thumb=None)
    liked = talk(api, "What am I allergic to?", "Nuts.", session_id=first["session_id"])
    assert "peanuts" in model.last_prompt
    heard = ids(liked)
    talk(api, "later on", "Later.", thumb=None, session_id=first["session_id"])
    with api.app.store.read() as db:
        (reply,) = replies.gather(db, api.app.owner, local_only=False).replies
    seen = reply.seen
    assert seen.turns == {liked["turn_id"]} and seen.facts
    assert seen.messages & ids(liked) == heard and seen.messages & ids(told)

    api.client.patch(f"/api/sessions/{told['session_id']}", json={"local_only": True})
    with api.app.store.read() as db:
        assert not replies.gather(db, api.app.owner, local_only=False).replies


def test_a_summary_stands_for_the_talk_before_it_with_no_persona_too(make_api, model, talk):
    api = make_api({"PERSONA_ENABLED": "false"})
    chat = save(api, *(f"Remark {n} is about nothing much." for n in range(410)))["id"]
    talk(api, "nice day", "Lovely.", session_id=chat)
    assert "Remark" in model.requests[-1]["messages"][0]["content"]
    with api.app.store.read() as db:
        (reply,) = replies.gather(db, api.app.owner, local_only=False).replies
    assert len(reply.seen.messages) == 412


@pytest.mark.parametrize(
    "saved",
    [
        f"{LINE}\r\n\r\n{LINE}".encode("utf-8-sig"),
        f"{LINE}\n{LINE}\n".encode("utf-16"),
        json.dumps([{"messages": CHAT}] * 2, indent=2).encode(),
    ],
)
def test_examples_are_read_as_people_save_them(tmp_path, saved):
    (file := tmp_path / "data.jsonl").write_bytes(saved)
    assert [(e.prompt, e.reply) for e in files.read(file)] == [(CHAT[:1], CHAT[1]["content"])] * 2


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"", "holds no examples"),
        (LINE.replace("\u2028", "").encode("cp1252"), "not UTF-8"),
        (f"{LINE}\n{{oops".encode(), "line 2, is not JSON"),
        (f'{LINE}\n{{"chosen": []}}'.encode(), "example 2: it is a preference pair"),
        (json.dumps({"messages": CHAT[:1]}).encode(), "must end with the assistant"),
        (LINE.replace('"user"', '"tool"').encode(), '"role" of system, user or assistant'),
    ],
)
def test_a_bad_file_is_explained(tmp_path, saved, message):
    (file := tmp_path / "data.jsonl").write_bytes(saved)
    with pytest.raises(InvalidInput, match=message):
        files.read(file)
