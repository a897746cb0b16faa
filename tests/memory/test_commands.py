"""A command is no fact, whether the turn or the job that reads past talk comes to it first."""

import asyncio
import threading

import pytest
from sqlalchemy import select

from lyra.memory.facts.reader import Reader
from lyra.store.schema import unread
from lyra.turn.acting import Acting
from tests.support.calls import get, post, say
from tests.support.programs import wait_until

COMMANDS = [
    "switch to build mode",
    "put me in cash mode",
    "I bought in for 200",
    "stop watching my tilt",
    "new project: greenhouse",
    "pause my greenhouse project",
    "catch me up on my greenhouse",
    "new ledger: my runs",
    "record 5 km in my runs ledger",
    "undo my last runs entry",
    "stop reminding me about my taxes",
    "wipe what I said about my job",
]


@pytest.fixture(params=["turn first", "job first"])
def api(request, make_api, database_url, monkeypatch):
    hear, catch_up, heard = Acting.begin, Reader.catch_up, threading.Event()

    def all_read():
        with api.app.store.read() as db:
            return not db.scalar(select(unread.c.message_id))

    def hear_in_its_place(*args, **options):
        if request.param == "job first":
            wait_until(all_read, "the job to read the message")
        noticed = hear(*args, **options)
        heard.set()
        return noticed

    async def catch_up_in_its_place(reader, job):
        while request.param == "turn first" and not (heard.is_set() or all_read()):
            await asyncio.sleep(0.01)
        heard.clear()
        return await catch_up(reader, job)

    monkeypatch.setattr(Acting, "begin", hear_in_its_place)
    monkeypatch.setattr(Reader, "catch_up", catch_up_in_its_place)
    api = make_api({"LYRA_DATABASE_URL": database_url})
    return api


def tell(api, message):
    reply = say(api, message, session_id="s")
    api.settle()
    return reply


def facts(api):
    return sorted(fact["text"] for fact in get(api, "/api/facts")["facts"])


def test_what_code_answers_leaves_no_fact_and_no_receipt_for_one(api, model):
    for command in COMMANDS:
        kinds = [receipt["kind"] for receipt in tell(api, command)["receipts"]]
        assert "fact" not in kinds and not facts(api), command
    assert not model.requests


def test_what_is_told_beside_a_command_is_remembered_with_a_receipt(api):
    told = {
        "switch to build mode, I am vegan": ("mode", "I am vegan"),
        "jot down my sister is allergic to nuts": ("note", "my sister is allergic to nuts"),
        "record 5 km in my runs ledger, I have asthma": ("ledger", "I have asthma"),
    }
    for message, (kind, fact) in told.items():
        given = {receipt["kind"]: receipt for receipt in tell(api, message)["receipts"]}
        assert given.keys() == {kind, "fact"} and facts(api) == [fact]
        post(api, f"/api/receipts/{given['fact']['id']}/undo")
