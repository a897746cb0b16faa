"""Local-only marks reach what is made from a chat, whenever the chat is marked."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, text

from lyra.store.schema import items, messages
from tests.support.calls import complete, post, say, send, user
from tests.support.model_server import Gate
from tests.support.programs import wait_until

SECRET, ASK, ANSWER = "I live in Zanzibar", "Where do I live?", "On that island."
TITLE_JOB = (
    "### Task:\nWrite a concise title.\n<chat_history>\nUSER: {}\nASSISTANT: {}\n</chat_history>"
)


def make_local(api):
    send(api, "PATCH", "/api/sessions/secret", local_only=True)


def local_messages(api):
    with api.app.store.read() as db:
        return db.scalars(select(messages.c.content).where(messages.c.local_only)).all()


def test_a_reply_under_way_is_covered(api, model):
    say(api, SECRET, session_id="secret")
    model.script(gate := Gate(ANSWER))
    with ThreadPoolExecutor() as pool:
        speaking = pool.submit(say, api, ASK)
        assert gate.reached.wait(60)
        make_local(api)
        gate.release.set()
        speaking.result()
    assert SECRET in model.last_prompt
    assert local_messages(api) == [ANSWER]


def test_a_reply_that_drew_on_a_message_since_edited_away_is_covered(database_url, make_api, model):
    api = make_api({"LYRA_DATABASE_URL": database_url})
    say(api, SECRET, session_id="secret")
    model.script(ANSWER)
    say(api, ASK)
    with api.app.store.write() as db:
        api.app.journal.rewind(db, api.app.owner, "secret", 0)
    make_local(api)
    assert local_messages(api) == [ANSWER]


def test_a_message_that_arrives_while_postgres_marks_its_chat_is_covered(postgres_url, make_api):
    api = make_api({"LYRA_DATABASE_URL": postgres_url})
    post(api, "/ingest", session_id="secret", user_msg="Hello", assistant_msg="Hi")
    api.settle()

    def waiting():
        with api.app.store.read() as db:
            here = "datname = current_database() AND wait_event_type = 'Lock'"
            return db.scalar(text(f"SELECT count(*) FROM pg_stat_activity WHERE {here}"))

    with ThreadPoolExecutor() as pool, api.app.store.write() as db:
        db.execute(text("LOCK TABLE facts IN EXCLUSIVE MODE"))  # it stops after the items
        pool.submit(make_local, api)
        wait_until(lambda: waiting() >= 1, "the marking")
        pool.submit(post, api, "/ingest", session_id="secret", user_msg=SECRET, assistant_msg="Oh")
        wait_until(lambda: waiting() >= 2, "the message")
    with api.app.store.read() as db:
        marks = db.scalars(select(items.c.local_only).where(items.c.kind == "message")).all()
    assert marks == [True] * 4


@pytest.mark.parametrize("whole_chat", [True, False])
def test_a_title_job_on_talk_off_the_record_stays_off_the_cloud(make_api, model, whole_chat):
    api = make_api({"LLM_SKY_URL": model.url, "LLM_SKY_LOCAL": "false", "UI_LLM": "SKY"})
    say(api, SECRET, local_only=not whole_chat)
    model.script(ANSWER)
    complete(api, [], ASK, off_the_record=True, local_only=whole_chat)

    def title(*talk):
        job = {"messages": [user(TITLE_JOB.format(*talk))]}
        return api.client.post("/v1/chat/completions", json=job)

    assert "local only" in title(ASK, ANSWER).text
    assert len(model.requests) == 2
    assert title("Nice day", "Lovely.").status_code == 200
