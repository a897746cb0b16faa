from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

import pytest
from sqlalchemy import func, select

from lyra.memory import journal, sessions
from lyra.store import accounts, schema

pytestmark = pytest.mark.anyio


@pytest.fixture
def lyra(lyra_on_each):
    return lyra_on_each


def everything(lyra):
    with lyra.app.store.read() as db:
        return journal.read(db, journal.entries_where(lyra.me).order_by("position", "active"))


async def test_messages_are_kept_verbatim_with_their_instant(lyra):
    text = "  Robert'); DROP TABLE messages;--\r\n%s :name 🐕 犬\t"
    at = datetime(2024, 5, 1, 23, 30, tzinfo=timezone(timedelta(hours=5, minutes=30)))
    lyra.save(text, "Noted.", at=at)
    first, second = everything(lyra)
    assert (first.content, first.at, first.origin) == (text, at, "imported")
    assert (first.parent_id, second.parent_id, second.position) == (None, first.id, 1)


async def test_an_edit_adds_a_branch_and_only_the_active_one_is_recalled(lyra):
    session = lyra.save("hello", "hi", "my bike is red", "nice")
    with lyra.app.store.write() as db:
        lyra.app.journal.rewind(db, lyra.me, session, 2)
    lyra.app.recorder.exchange(lyra.me, session, "my bike is green", "")
    _, hi, red, green, nice = everything(lyra)
    assert (red.active, nice.active, green.active) == (False, False, True)
    assert (green.position, green.parent_id, red.parent_id) == (2, hi.id, hi.id)
    assert [text for text in await lyra.find("bike") if "bike" in text] == ["my bike is green"]


async def test_writers_at_once_get_positions_in_order(lyra):
    def write(n):
        lyra.app.recorder.exchange(lyra.me, "shared", f"question {n}", f"answer {n}")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(18)))
    stored = everything(lyra)
    assert [entry.position for entry in stored] == list(range(36))
    assert [e.content.split()[1] for e in stored[::2]] == [
        e.content.split()[1] for e in stored[1::2]
    ]


async def test_accounts_share_neither_sessions_nor_memories(lyra, clock):
    other = accounts.ensure(lyra.app.store, "other", clock())
    lyra.save("my locker code is 4471", session_id="same", account=other)
    lyra.save("my locker is blue", session_id="same")
    await lyra.settle()
    assert (lyra.me.owner, other.owner) == (True, False)
    assert lyra.said("same") == await lyra.find("locker code 4471") == ["my locker is blue"]


async def test_deleting_a_session_takes_what_was_made_from_it(lyra):
    await lyra.say("my dog is called Biscuit", "pets")
    await lyra.settle()
    with lyra.app.store.write() as db:
        sessions.remove(db, lyra.me, "pets")
        for table in (schema.messages, schema.items, schema.vectors, schema.turns):
            assert db.scalar(select(func.count()).select_from(table)) == 0
    assert await lyra.find("Biscuit") == []


async def test_sessions_page_newest_first_also_through_equal_times(lyra, clock):
    made = []
    for n in range(7):
        made.append(lyra.save("hello", session_id=f"s{n}"))
        clock.advance(minutes=n % 2)
    seen, cursor = [], None
    with lyra.app.store.read() as db:
        for _ in range(3):
            page, cursor = sessions.page(db, lyra.me, 3, cursor)
            seen += [session.id for session in page]
    assert (seen, cursor) == (made[::-1], None)


async def test_recall_goes_by_words_and_by_meaning(lyra):
    for text in ("the invoice number is QX-4471", "I can't eat gluten", "my knee hurts on stairs"):
        lyra.save(text)
    await lyra.settle()
    assert await lyra.find("qx-4471", 1) == ["the invoice number is QX-4471"]
    assert await lyra.find("any bread or pasta problems?", 1) == ["I can't eat gluten"]
