"""The mind's tools: what they may do, and what they may show."""

import asyncio
import json
from dataclasses import replace

import pytest

from lyra.agenda.notes import queries as notes
from lyra.agenda.notes.forgettable import LINE, WHOLE, ForgettableNotes, Found
from lyra.agenda.notes.shapes import Content
from lyra.agenda.reminders import book
from lyra.agenda.source import Source
from lyra.app.features import FEATURES
from lyra.errors import InvalidInput
from lyra.features.arithmetic.actions import evaluate as calculate
from lyra.identity.modes import Mode
from lyra.store.schema import marks
from lyra.turn import tools
from lyra.turn.parts.draft import MOST_CALLS, MOST_ROUNDS
from lyra.turn.request import Said
from tests.support.model_server import Calls, Gate, Status

pytestmark = pytest.mark.anyio

EVERY = [action.name for feature in FEATURES for action in feature.actions if action.tool]
ASKED = "Can you update the calendar, notes, projects and ledgers?"
SUM = ("calculate", {"expression": "17 * 23"})
DENTIST = ("set_reminder", {"text": "see the dentist", "when": "2026-03-12T15:00"})
LOG = ("log_to_ledger", {"ledger": "costs", "values": {"amount": 0.1}, "new": True})
SAVE = ("save_note", {"title": "Soup", "text": "leeks\nsalt"})
DELETE = ("delete_note", {"id": "soup"})


async def using(lyra, model, *calls, said=ASKED, session="s", **fields):
    """The turn, and what the model was told of each call."""
    model.script(Calls(*calls), "A draft.", "Spoken.")
    turn = await lyra.say(said, session, path="considered", **fields)
    assert fields.get("off_the_record") or lyra.said(session)[-1] == turn.answer.text
    return turn, [m["content"] for m in model.requests[-2]["messages"] if m["role"] == "tool"]


def kept(lyra, read):
    with lyra.app.store.read() as db:
        return read(db, lyra.me)


def seed(lyra, *, private=False):
    with lyra.app.store.write() as db:
        by, notebook = Source(db, lyra.me), lyra.app.notebook
        notebook.projects.start(by, "Shed", local_only=private)
        return notebook.notes.make(by, Content("Soup", "leeks"), local_only=private)[0]


@pytest.mark.parametrize(
    ("expression", "answer"),
    [
        ("0.1 + 0.2", "0.3"),
        ("2^64 + 1", "18446744073709551617"),
        ("1/3 * 3", "1"),
        ("2 ÷ 3", "about 0.66666666666666666667"),
        ("sqrt(1.44)", "1.2"),
        ("sqrt(2)", "about 1.4142135623730950488"),
        ("round(-2.345, 2)", "-2.35"),
        ("round(200000 * (0.06/12) / (1 - (1 + 0.06/12)^-360), 2)", "1199.1"),
    ],
)
def test_sums_are_exact_or_say_that_they_are_not(expression, answer):
    assert calculate(expression) == answer


@pytest.mark.parametrize(
    "bad",
    ["9^9^9", "1e999999999", "1/0", "1,250 + 1", "len('a')", "True", "round(1, 10^9)", "(" * 400],
)
def test_other_expressions_are_refused(bad):
    with pytest.raises(InvalidInput):
        calculate(bad)


async def test_each_change_has_a_receipt_and_can_be_read_back(lyra_on_each, model):
    lyra = lyra_on_each
    await lyra.say("Start a project called Shed", "other")
    writes = [DENTIST, LOG, SAVE, ("append_note", {"id": "soup", "text": "cream"})]
    writes += [
        (name, {"project": "shed", "text": name}) for name in ("record_decision", "add_task")
    ]
    turn, told = await using(lyra, model, *writes)
    assert [r.kind for r in turn.noticed.receipts] == [
        *("reminder", "ledger", "note", "note", "project", "project")
    ], told
    assert {r.message_id for r in turn.noticed.receipts} == {turn.message.id}

    reads = {
        "list_reminders": ({}, '"due": "2026-03-12T15:00:00Z"'),
        "what_is_on": ({"first": "2026-03-12"}, "15:00: see the dentist"),
        "ledger_totals": ({"ledger": "costs"}, '"rows": 1, "total": "0.1"'),
        "read_notes": ({"id": "Soup"}, r'"leeks\nsalt\n\ncream"'),
        "read_projects": ({"project": "Shed"}, '"text": "add_task"'),
    }
    for name, (given, expected) in reads.items():  # all five would not fit this model's context
        _, [result] = await using(lyra, model, (name, given), said="Well?", session=name)
        assert expected in result


async def test_what_the_user_did_not_ask_for_waits_for_a_yes(lyra, model):
    turn, told = await using(lyra, model, SAVE, said="What does the leaflet say?")
    assert "Shall I do this? Noted: Soup" in turn.answer.text and told == [tools.WAITING]
    assert not kept(lyra, notes.where)
    await lyra.say("yes", "s")
    assert [note.content.text for note in kept(lyra, notes.where)] == ["leeks\nsalt"]


async def test_bad_arguments_are_fed_back_and_change_nothing(lyra, model):
    bad = [
        ("calculate", "[1]", "one JSON object"),
        ("calculate", {"sum": "1"}, "expression: Field required"),
        ("set_reminder", {"text": "x", "when": "2020-01-01"}, "has passed"),
        ("set_reminder", {"text": "x", "when": "whenever"}, "not a time"),
        ("what_is_on", {"first": "2026-01-01", "last": "2027-01-01"}, "62 days"),
        ("log_to_ledger", {"ledger": "a", "values": {"amount": "lots"}, "new": True}, "a number"),
        ("remember", {"fact": "The user owns a yacht"}, "does not state"),
        ("fly", {}, "no such tool"),
    ]
    turn, told = await using(lyra, model, *(call[:2] for call in bad))
    for result, (*_, expected) in zip(told, bad, strict=True):
        assert result.startswith("Error") and expected in result
    assert not turn.services.acting.receipts_of(turn.heard)


async def test_nothing_is_made_twice(lyra, model):
    said = "Remind me to call Ada tomorrow at 6pm, and see to my ledger"
    again = ("set_reminder", {"text": "phone sister", "when": "2026-03-11T18:00"})
    turn, _ = await using(lyra, model, again, DENTIST, LOG, LOG, said=said)
    assert [r.kind for r in turn.noticed.receipts] == ["reminder", "reminder", "ledger"]

    other = ("set_reminder", {"text": "teeth", "when": "2026-03-12T16:00"})
    second, told = await using(lyra, model, other, LOG, said=said, earlier=[], sends_all=True)
    assert second.message.id == turn.message.id and all("already" in text for text in told)
    assert second.noticed.receipts == turn.noticed.receipts


async def test_remember_keeps_what_the_user_said_once(lyra, model):
    said = "The spare key lives under the blue pot"
    call = ("remember", {"fact": "The spare key is under the blue pot"})
    twin = ("remember", {"fact": said})
    turn, told = await using(lyra, model, call, twin, said=said)
    assert [r.kind for r in turn.noticed.receipts] == ["fact"] and "known already" in told[1]


@pytest.mark.parametrize(
    ("answers", "left"), [(["yes"], 0), (["no", "yes"], 1), (["yes, but why?", "yes"], 1)]
)
async def test_a_note_goes_only_on_a_plain_yes_in_the_next_message(lyra, model, answers, left):
    seed(lyra)
    turn, _ = await using(lyra, model, DELETE)
    assert "Delete the note “Soup”" in turn.answer.text and kept(lyra, notes.where)
    for answer in answers:
        turn = await lyra.say(answer, "s")
    assert len(kept(lyra, notes.where)) == left == 1 - len(turn.noticed.receipts)


@pytest.mark.parametrize("tool", ["read_notes", "append_note"])
@pytest.mark.parametrize("meanwhile", ["nothing", "deleted", "scrubbed"])
async def test_a_reply_about_a_note_is_kept_unless_its_words_go(lyra, model, tool, meanwhile):
    note = seed(lyra)
    await lyra.settle()
    call = {"id": "soup"} | ({"text": "salt"} if tool == "append_note" else {})
    model.script(Calls((tool, call)), "A draft.", gate := Gate("Leeks."))
    speaking = asyncio.create_task(lyra.say("The soup with leeks?", "s", path="considered"))
    await asyncio.to_thread(gate.reached.wait)
    going = {"deleted": Found(WHOLE, note.id, "Soup"), "scrubbed": Found(LINE, note.id, "leeks")}
    if meanwhile in going:
        with lyra.app.store.write() as db:
            ForgettableNotes(lyra.app.notebook.notes).remove(db, lyra.me, [going[meanwhile]])
    await lyra.settle()
    gate.release.set()
    assert note.id in [memory.item.ref for memory in (await speaking).used]
    assert len(lyra.said("s")) == (1 if meanwhile in going else 2)


async def test_a_question_goes_with_the_reply_that_asked_it(lyra, model):
    seed(lyra)
    first, _ = await using(lyra, model, DELETE)
    second, _ = await using(lyra, model, SUM, earlier=[], sends_all=True)
    await lyra.say("yes", "s")
    assert second.message.id == first.message.id and kept(lyra, notes.where)


async def test_a_reminder_is_moved_or_cancelled_after_a_yes(lyra, model):
    await using(lyra, model, DENTIST)
    move = {"id": "dentist", "when": "2026-03-20"}
    turn, _ = await using(lyra, model, ("move_reminder", move), said="Later is better")
    assert (
        "Shall I do this? Reminder moved: see the dentist (Fri 20 Mar at 15:00)" in turn.answer.text
    )
    assert kept(lyra, book.still_open)[0].due.day == 12
    yes = await lyra.say("yes", "s")
    assert f"{kept(lyra, book.still_open)[0].due:%d %H}" == "20 15"
    talk = [Said(entry.role, entry.content) for entry in yes.history]
    again = await lyra.say("yes", "s", earlier=talk)
    assert (again.answer.text, again.noticed.receipts) == (yes.answer.text, yes.noticed.receipts)

    cancel = ("cancel_reminder", {"id": "dentist"})
    await using(lyra, model, cancel, said="Hmm")
    await lyra.say("yes", "s")
    assert not kept(lyra, book.still_open)


async def test_what_is_not_allowed_is_neither_offered_nor_done(make_lyra, model):
    lyra = await make_lyra({"MEMORY_ENABLED": "false"})
    turn, told = await using(lyra, model, SAVE, ("recall", {"query": "a"}), off_the_record=True)
    assert all("no such tool" in text for text in told)
    assert {tool["function"]["name"] for tool in model.requests[0]["tools"]} == {
        *("list_reminders", "read_notes", "read_projects", "ledger_totals", "what_is_on"),
        "calculate",
    }
    turn = await lyra.say("hello", "other")
    turn = replace(turn, mode=Mode(tools=("arithmetic", "calendar")))
    assert [tool.name for tool in tools.offered(turn)] == ["what_is_on", "calculate"]
    assert (await tools.use(turn, SAVE[0], json.dumps(SAVE[1]), local=True)).failed
    assert not kept(lyra, notes.where)


async def test_a_cloud_is_shown_nothing_local_only(lyra, model):
    seed(lyra, private=True)
    await using(
        lyra, model, DENTIST, LOG, said=f"My dog is called Biscuit. {ASKED}", local_only=True
    )
    await lyra.settle()
    turn = await lyra.say("hello", "other")
    for name, given, secret in [
        ("recall", {"query": "What is my dog called?"}, "Biscuit"),
        ("list_reminders", {}, "dentist"),
        ("what_is_on", {"first": "2026-03-12"}, "dentist"),
        ("read_notes", {}, "Soup"),
        ("read_notes", {"id": "Soup"}, "leeks"),
        ("read_projects", {}, "Shed"),
        ("ledger_totals", {}, "costs"),
        ("ledger_totals", {"ledger": "costs"}, "0.1"),
        ("ledger_totals", {"ledger": "costs", "by": "colour"}, "amount"),
    ]:
        cloud = await tools.use(turn, name, json.dumps(given), local=False)
        here = await tools.use(turn, name, json.dumps(given), local=True)
        assert secret not in cloud.text and not cloud.local_only
        assert secret in here.text and here.local_only


async def test_what_is_written_with_something_private_in_view_stays_local(lyra, model):
    seed(lyra, private=True)
    copy = ("save_note", {"title": "Copy", "text": "leeks"})
    await using(lyra, model, ("read_notes", {"id": "Soup"}), copy, DENTIST)
    made = [*kept(lyra, notes.where), *kept(lyra, book.still_open)]
    assert [thing.local_only for thing in made] == [True] * 3


async def test_so_does_what_is_written_with_private_background_in_view(make_lyra, model):
    lyra = await make_lyra({"MEMORY_ENABLED": "false"})  # or recall would show it too
    seed(lyra)
    await lyra.say("For the shed, we decided on cedar", "old", local_only=True)
    await using(
        lyra,
        model,
        ("save_note", {"title": "Copy", "text": "cedar"}),
        said="Shed next, please save a note",
    )
    assert "cedar" in str(model.requests[-3]["messages"])
    assert {note.title: note.local_only for note in kept(lyra, notes.where)}["Copy"]


async def test_what_is_not_unicode_breaks_no_tool(lyra):
    turn, odd = await lyra.say(ASKED), "a\0\ud800"
    for name, given in [
        ("log_to_ledger", LOG[1] | {"values": {"amount": 1, "note": odd}}),
        ("log_to_ledger", LOG[1] | {"values": {odd: 10**400}}),
        ("save_note", {"title": odd, "text": odd}),
        ("read_notes", {odd: odd}),
    ]:
        result = await tools.use(turn, name, json.dumps(given), local=True)
        assert "broke" not in result.text


async def test_what_is_muted_stays_out(lyra, model):
    note, said = seed(lyra), await lyra.say("My dog is called Biscuit", "old")
    await lyra.settle()
    calls = ("recall", {"query": "What is my dog called?"}), ("read_notes", {})
    _, told = await using(lyra, model, *calls)
    assert "Biscuit" in told[0] and "Soup" in told[1]
    with lyra.app.store.write() as db:
        for ref in (note.id, said.message.id):
            db.execute(marks.insert().values(ref=ref, mark="muted", account_id=lyra.me.id))
    _, told = await using(lyra, model, *calls, session="new")
    assert "Biscuit" not in told[0] and "Soup" not in told[1]


@pytest.mark.parametrize(("each", "run"), [(1, MOST_ROUNDS), (7, MOST_CALLS)])
async def test_the_loop_is_bounded(lyra, model, each, run):
    rounds = -(-run // each)
    model.script(*[Calls(*[SUM] * each)] * rounds, "It is 391.", "391!")
    turn = await lyra.say("what is 17 * 23?")
    assert turn.findings.text.count("391") == run and turn.answer.text == "391!"
    assert ["tools" in request for request in model.requests] == [True] * rounds + [False] * 2


async def test_a_backend_that_refuses_tools_is_asked_for_json(lyra, model):
    refusal = Status(400, {"error": {"message": "this model does not support tools"}})
    chosen = json.dumps({"tool": SUM[0], "arguments": SUM[1]})
    model.script(refusal, chosen, '{"tool": "none", "arguments": {}}', "It is 391.", "391!")
    turn = await lyra.say("what is 17 * 23?")
    asked = model.requests[1]
    assert "tools" not in asked and "calculate" in json.dumps(asked["response_format"])
    assert all(f"- {name}(" in asked["messages"][0]["content"] for name in EVERY)
    assert "391" in turn.findings.text and turn.answer.text == "391!"
