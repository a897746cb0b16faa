import io
import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lyra.library.chats import claude, loose, read_chats, stream, talk
from lyra.library.chats.stream import Flaw
from lyra.library.files.reading import read_file
from lyra.library.shapes import Chat, File, Remembered, Skipped

TZ = "Europe/Berlin"
THEN = datetime(2025, 6, 15, 15, 6, 40, tzinfo=UTC)
T = THEN.timestamp()
HI = [{"role": "user", "content": "Café?"}, {"role": "assistant", "content": "Yes"}]


def file(data):
    data = data if isinstance(data, str | bytes) else json.dumps(data)
    data = data.encode() if isinstance(data, str) else data
    return File("export", None, THEN, len(data), lambda: io.BytesIO(data))


def read(data):
    return list(read_file(file(data), TZ))


def words(chat):
    return [said.content for said in chat.messages]


def lines(*records):
    return "".join(json.dumps(each) + "\n" for each in records)


def said(*parts, role="user", kind="text", **more):
    return {"author": {"role": role}, "content": {"content_type": kind, "parts": parts}, **more}


def gpt(*messages, **more):
    """With no `children` and no `metadata`, as in newer exports."""
    nodes = {str(n): {"parent": str(n - 1), "message": m} for n, m in enumerate([None, *messages])}
    return {
        "id": "c",
        "create_time": T,
        "current_node": str(len(messages)),
        "mapping": nodes,
    } | more


def forked(**more):
    chat = gpt(said("q"), said("new", create_time=T + 9), **more)
    chat["mapping"]["old"] = {"parent": "1", "message": said("old", create_time=T + 1)}
    return chat


@pytest.mark.parametrize("current, last", [("old", "old"), (None, "new"), ("gone", "new")])
def test_chatgpt_follows_the_current_node_or_else_the_newest_leaf(current, last):
    [chat] = read([forked(current_node=current)])
    assert (chat.key, words(chat), chat.left_out) == ("chatgpt-c", ["q", last], {talk.BRANCH: 1})


@pytest.mark.parametrize("current", ["2", None])
def test_chatgpt_cycle(current):
    chat = gpt(said("a"), said("b"), current_node=current)
    chat["mapping"]["0"]["parent"] = "2"
    assert words(read([chat])[0]) == ["a", "b"]


def test_chatgpt_deep_chat():
    assert len(read([gpt(*[said("a")] * 5000)])[0].messages) == 5000


@pytest.mark.parametrize("absurd", [None, 0, -1e18, 1e300, float("nan"), 10**400, "soon", True])
def test_a_missing_or_absurd_time_is_the_parents_or_the_chats(absurd):
    messages = [said("a", create_time=at) for at in (absurd, (T + 5) * 1000, absurd)]
    [chat] = read([gpt(*messages, title=None)])
    assert chat.title is None
    assert [m.at.timestamp() - T for m in chat.messages] == [0, 5, 5]


def test_chatgpt_counts_what_is_not_dialogue():
    kinds = ["thoughts", "reasoning_recap", "code", "execution_output", "system_error"]
    source = gpt(
        said("x", role="system"),
        said("x", kind="user_editable_context"),
        said("x", role="tool"),
        said("x", role="assistant", recipient="bio"),
        said("x", metadata={"is_visually_hidden_from_conversation": True}),
        said(""),
        *({"author": {"role": "assistant"}, "content": {"content_type": k}} for k in kinds),
        said("kept", recipient="all"),
    )
    [chat] = read([source])
    assert words(chat) == ["kept"]
    assert chat.left_out == {talk.INSTRUCTIONS: 2, talk.MACHINERY: 7, talk.HIDDEN: 1, talk.EMPTY: 1}


def test_chatgpt_voice_pictures_and_citations():
    voice = {"content_type": "audio_transcription", "text": "spoken"}
    cited = '\ue203In \ue200entity\ue202["city","Oslo",0]\ue201\ue204'
    cited += "\ue200cite\ue202t0\ue201【8†source】 【注】"
    mixed = said({"asset_pointer": "file-1"}, "typed", voice, kind="multimodal_text")
    assert words(read([gpt(mixed, said(cited))])[0]) == ["typed\nspoken", "In Oslo 【注】"]


def test_bad_chats_do_not_stop_the_rest():
    private = gpt(said("secret"), title="Secret", is_do_not_remember=True)
    *bad, good = read([None, {"title": "Bare"}, gpt(mapping=None), private, gpt(said("a"))])
    assert [(s.what, s.reason) for s in bad] == [
        ("export", talk.UNREADABLE),
        ("Bare", talk.UNREADABLE),
        ("a chat", "it has no messages"),
        ("a chat", 'marked "do not remember"'),
    ]
    assert words(good) == ["a"]


def turn(id_, text, **more):
    return {"uuid": id_, "sender": "human", "text": text, **more}


def test_claude_takes_text_blocks_and_flat_text_only_in_their_absence():
    blocks = [{"type": k, "text": k} for k in ("thinking", "text", "tool_use", "tool_result", "?")]
    unsupported = "```\nThis block is not supported on your current device yet.\n```"
    turns = [turn("a", "flat", content=blocks), turn("b", "old"), turn("c", unsupported)]
    [chat] = read([{"uuid": "u", "name": "", "chat_messages": [*turns, turn("d", "")]}])
    assert (chat.key, chat.title, words(chat)) == ("claude-u", None, ["text", "old"])
    assert chat.left_out == {talk.EMPTY: 2}


def test_claude_climbs_from_the_newest_message():
    turns = [
        turn(id_, id_, parent_message_uuid=parent, created_at=f"2025-06-{day}T15:06:40Z")
        for id_, parent, day in [("q", claude.ROOT, 15), ("new", "q", 17), ("old", "q", 16)]
    ]
    [chat] = read([{"chat_messages": turns}])
    assert (words(chat), chat.messages[0].at) == (["q", "new"], THEN)
    assert chat.left_out == {talk.BRANCH: 1}


def test_claude_attachments_are_documents_and_not_the_users_words():
    attached = [{"file_name": "cv.txt", "extracted_content": "I am a pilot."}]
    chat, cv = read([{"chat_messages": [turn("a", "Check this", attachments=attached)]}])
    assert words(chat) == ["Check this"]
    assert (cv.title, cv.passages[0].text) == ("cv.txt", "I am a pilot.")


@pytest.mark.parametrize("wrap", [lambda project: [project], lambda project: project])
def test_claude_projects(wrap):
    docs = [{"filename": "plan.md", "content": "Dig."}]
    found = read(wrap({"uuid": "p", "name": "Pond", "prompt_template": "Be brief.", "docs": docs}))
    assert [(d.title, d.passages[0].text) for d in found] == [
        ("Pond", "Be brief."),
        ("Pond: plan.md", "Dig."),
    ]
    assert found[0].part != found[1].part


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    "records, chats",
    [([HI], 1), ([{"messages": HI}], 1), (HI, 1), ([HI, HI], 2), ([[HI, HI]], 2),
     ([{"messages": HI}] * 2, 2)],
)  # fmt: skip
def test_openai_messages_in_each_shape_and_encoding(records, chats, encoding):
    text = "\r\n\r\n".join(json.dumps(each, ensure_ascii=False) for each in records)
    assert [words(chat) for chat in read(text.encode(encoding))] == [["Café?", "Yes"]] * chats


def test_openai_parts_tools_and_lone_surrogates():
    parts = [{"type": "text", "text": "\ud83dA \ude00"}, {"type": "image_url", "image_url": {}}]
    call = {"role": "assistant", "content": None, "tool_calls": [{}]}
    [chat] = read([{"role": "developer", "content": "x"}, {"role": "user", "content": parts}, call])
    assert words(chat) == ["\ud83dA \ude00"]
    assert chat.left_out == {talk.INSTRUCTIONS: 1, talk.MACHINERY: 1}


@pytest.mark.parametrize("whole", [{"messages": HI}, HI])
def test_a_line_cut_anywhere_spares_the_others(whole):
    line = json.dumps(whole)
    for end in range(2, len(line)):
        found = read(f"{line}\n{line[:end]}\n{line}\n{line}\n")
        assert words(found[0]) == words(found[-1]) == words(found[-2]) == ["Café?", "Yes"]
        assert any(isinstance(f, Skipped) or Flaw.LINE.value in f.left_out for f in found), end


def test_a_cut_line_among_single_messages():
    [chat] = read(lines(HI[0]) + '{"role": "us\n' + lines(HI[1]))
    assert (words(chat), chat.left_out) == (["Café?", "Yes"], {Flaw.LINE.value: 1})


def test_a_file_cut_anywhere_keeps_what_came_before():
    one = json.dumps(gpt(said("a")))
    for end in range(len(one) + 1):
        *chats, flaw = read(f"[{one},{one[:end]}")
        assert words(chats[0]) == ["a"]
        assert flaw == Skipped("export", Flaw.CUT.value)
    assert read(f"[{one[:40]}") == [Skipped("export", Flaw.CUT.value)]


def test_absurd_nesting_and_size(monkeypatch):
    assert [s.reason for s in read("[" * 1_000_000)] == [Flaw.DEEP.value]
    monkeypatch.setattr(stream, "CHUNK", 1000)
    monkeypatch.setattr(stream, "MAX_RECORD_CHARS", 10_000)
    large, chat = read(lines(gpt(said("a" * 50_000)), gpt(said("b"))))
    assert (large.reason, words(chat)) == (Flaw.LARGE.value, ["b"])


@pytest.mark.parametrize("indent", [None, 2])
def test_the_chats_after_an_absurd_one_in_an_array_are_read(monkeypatch, indent):
    monkeypatch.setattr(stream, "CHUNK", 7)
    monkeypatch.setattr(stream, "MAX_RECORD_CHARS", 40_000)
    monkeypatch.setattr(stream, "MAX_RECORD_VALUES", 5000)
    export = json.dumps([gpt(said("a")), gpt(said("ABSURD")), gpt(said("b"))], indent=indent)
    for flaw, absurd in [
        (Flaw.LARGE, json.dumps('"]}\\' * 10_000)),
        (Flaw.CROWDED, json.dumps([[]] * 9000)),
    ]:
        first, skipped, last = read(export.replace('"ABSURD"', absurd))
        assert (words(first), skipped.reason, words(last)) == (["a"], flaw.value, ["b"])
    monkeypatch.undo()
    *_, skipped, last = read(export.replace('"ABSURD"', "[" * 200_000 + "]" * 200_000))
    assert (skipped.reason, words(last)) == (Flaw.DEEP.value, ["b"])


def test_it_streams_across_chunks(monkeypatch):
    monkeypatch.setattr(stream, "CHUNK", 7)
    data = json.dumps([gpt(said(f"é😀{n}")) for n in range(500)], ensure_ascii=False).encode()
    source = io.BytesIO(data)
    records = iter(stream.Records(source))
    first = next(records)
    assert source.tell() < len(data) / 10
    assert [first, *records] == [*json.loads(data), stream.Mark.END_OF_ARRAY]


def test_an_endless_log_becomes_several_chats(monkeypatch):
    monkeypatch.setattr(loose, "MAX_MESSAGES", 4)
    assert [len(chat.messages) for chat in read(lines(*HI * 3))] == [4, 2]


@pytest.mark.parametrize("wrapped", [True, False])
def test_open_webui(wrapped):
    folded = '<details type="reasoning">hm</details>\n<details type="tool_calls">x</details>Yes'
    output = [
        {"type": k, "content": [{"type": "output_text", "text": k}]} for k in ("x", "message")
    ]
    messages = {
        "a": {"parentId": None, "role": "user", "content": "Tea?", "timestamp": T},
        "b": {"parentId": "a", "role": "assistant", "content": folded},
        "c": {"parentId": "b", "role": "assistant", "content": "", "output": output},
        "d": {"parentId": "a", "role": "assistant", "content": "No"},
    }
    inner = {"title": "Tea", "history": {"currentId": "c", "messages": messages}}
    [chat] = read([{"id": "w"} | ({"chat": inner} if wrapped else inner)])
    assert (chat.key, chat.title, chat.messages[0].at) == ("openwebui-w", "Tea", THEN)
    assert (words(chat), chat.left_out) == (["Tea?", "Yes", "message"], {talk.BRANCH: 1})


@pytest.mark.parametrize(
    "date",
    [1709496300000, "1709496300000", "March 3, 2024 9:05pm", "2024-3-3@21h05m00s",
     "2024-3-3 @21h 05m 00s 120ms", "2024-03-03T20:05:00.000Z", "2024-03-03T21:05"],
)  # fmt: skip
def test_sillytavern(date):
    header = {"user_name": "unused", "character_name": "unused", "chat_metadata": {}}
    line = {"name": "Sam", "is_user": True, "send_date": date, "mes": "b", "swipes": ["a", "b"]}
    [chat] = read(lines(header, line, line | {"is_system": True}))
    assert (chat.title, words(chat), chat.left_out) == (None, ["b"], {talk.HIDDEN: 1})
    assert chat.messages[0].at == datetime(2024, 3, 3, 21, 5, tzinfo=ZoneInfo(TZ))
    assert chat.messages[0].name is None


def test_names_stay_where_they_tell_people_apart():
    group = [{"name": name, "is_user": name == "Sam", "mes": "hi"} for name in ("Sam", "Io", "Eos")]
    assert [m.name for m in read(lines(*group))[0].messages] == [None, "Io", "Eos"]


def test_mem0():
    item = {"id": "1", "memory": "Likes tea", "metadata": {"a": 1}, "created_at": THEN.isoformat()}
    expected = [Remembered("Likes tea", THEN, {"a": 1}), Skipped("1", "no text", "memories")]
    items = [item, item | {"memory": None}]
    assert read({"results": items, "relations": []}) == read(items) == expected


@pytest.mark.parametrize(
    "other",
    ["", "[a link](x)", "{{template}}", '{"memory": "8 GB"}', '{"mapping": {"a": 1}}', "[1]"],
)
def test_other_files_are_not_exports(other):
    assert read_chats(file(other), TZ) is None


FIELDS = """mapping current_node message parent author role content parts create_time chat_messages
uuid sender text attachments docs chat history messages currentId mes is_user send_date results
memory hash id name title type output parent_message_uuid chat_metadata"""
ANYTHING = st.recursive(
    st.none() | st.floats() | st.sampled_from(["user", "text", "id", ""]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(FIELDS.split()), inner),
)


@given(st.lists(ANYTHING, max_size=5))
def test_no_shape_stops_the_chats_after_it(junk):
    last = read([gpt(said("a")), *junk, gpt(said("z"))])[-1]
    assert isinstance(last, Chat)
    assert words(last) == ["z"]
