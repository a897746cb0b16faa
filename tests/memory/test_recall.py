"""What users expect of recall, with the real embedder."""

import asyncio
import json
from datetime import UTC, datetime
from importlib.resources import files
from zoneinfo import ZoneInfo

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lyra.memory.recall import areas, nearness
from lyra.memory.recall.query import read_query
from lyra.memory.recall.relevance import CLUES
from lyra.memory.recall.signals import SIGNALS
from tests.support.calls import post

pytestmark = pytest.mark.anyio
EVERYDAY = [
    ("the boiler was serviced and it cost 90 euros", "Good to have that done."),
    ("my sister Ida is coming over for the weekend", "Lovely. Any plans?"),
    ("I finally repotted the monstera", "It will thank you."),
    ("work was a slog, three meetings before lunch", "That sounds draining."),
    ("how does a heat pump work?", "It moves heat from outside air into your home."),
    ("I ran five kilometres along the canal", "Nice pace?"),
]


@pytest.fixture
async def lyra(lyra, clock):
    for exchange in EVERYDAY:
        lyra.save(*exchange)
        clock.advance(days=1)
    await lyra.settle()
    return lyra


async def best(lyra, query, **options):
    await lyra.settle()
    return (await lyra.find(query, 1, **options))[0]


async def test_her_words_come_first_only_when_asked_for(lyra):
    mine, hers = "my basil keeps wilting", "For wilting basil, water from below and pinch the tops."
    lyra.save(mine, hers)
    assert await best(lyra, "what did you suggest for my basil?") == hers
    assert await best(lyra, "what was wrong with the basil?") == mine


async def test_a_request_brings_up_a_constraint_that_shares_no_word(lyra):
    lyra.save("I'm gluten intolerant")
    await lyra.settle()
    turn = await lyra.say("can you recommend some restaurants in Rome?")
    assert "I'm gluten intolerant" in [memory.item.text for memory in turn.used[:2]]


async def test_a_follow_up_uses_the_conversation(lyra):
    lyra.save("we got married in Seville on 14 June 2019")
    await lyra.settle()
    await lyra.say("I was looking at photos of us getting married", "s")
    turn = await lyra.say("and when was that?", "s")
    assert "Seville" in turn.used[0].item.text


async def test_a_day_is_a_day_in_the_users_zone(lyra, clock):
    lyra.save("the landlord agreed to fix the window", at=datetime(2026, 4, 6, 20, tzinfo=UTC))
    lyra.save("I booked the ferry to Sado island", at=datetime(2026, 4, 7, 20, tzinfo=UTC))
    clock.set(datetime(2026, 4, 10, 3, tzinfo=UTC))
    await lyra.settle()
    for tz, expected in [("Asia/Tokyo", "landlord"), ("UTC", "ferry")]:
        now = clock().astimezone(ZoneInfo(tz))
        assert expected in await best(lyra, "What did we discuss last Tuesday?", now=now)
    turn = await lyra.say("What did we discuss last Tuesday?", tz="Asia/Tokyo")
    assert [m.item.text for m in turn.used] == ["the landlord agreed to fix the window"]


async def test_a_question_asked_fifty_times_does_not_crowd_out_its_answer(lyra, clock):
    lyra.save("the wifi password at the cabin is tern-42")
    for n in range(50):
        clock.advance(hours=1)
        asked = [
            "what's the wifi password at the cabin?",
            f"whats the cabin wifi password again {n}",
        ]
        lyra.save(asked[n % 2], f"Time {n}: the wifi password at the cabin is tern-42.")
    answer = await best(lyra, "what's the wifi password at the cabin?")
    assert answer == "the wifi password at the cabin is tern-42"


@pytest.mark.parametrize(
    ("old", "new", "query"),
    [
        ("my locker code is 1234", "my locker code is 9876", "what's my locker code?"),
        ("I live in Porto", "I moved to Ghent", "where do I live?"),
        ("I drive a Fiat", "sold the Fiat, I drive a Skoda now", "what car do I drive?"),
    ],
)
async def test_between_conflicting_remarks_the_newer_comes_first(lyra, clock, old, new, query):
    lyra.save(old)
    clock.advance(days=30)
    lyra.save(new)
    await lyra.settle()
    assert await lyra.find(query, 2) == [new, old]


@pytest.mark.parametrize(
    "text", ["hi", "thanks!", "Good morning, how are you?", "what is the capital of Mongolia?"]
)
async def test_small_talk_and_unrelated_questions_recall_nothing(lyra, text):
    lyra.save("hi", "Hello!", "thanks!", "Any time.")
    await lyra.settle()
    assert (await lyra.say(text)).used == []


@pytest.mark.parametrize(
    ("told", "asked"),
    [
        ("I live in Ghent", "what's the weather where I live?"),
        ("my dog is called Biscuit", "what's my dog's name?"),
        ("I'm a nurse", "whats my job"),
        ("I'm allergic to peanuts", "suggest a snack for me"),
    ],
)
async def test_a_new_users_only_memory_passes_the_cut_off(make_lyra, told, asked):
    new = await make_lyra()
    new.save(told)
    await new.settle()
    assert [memory.item.text for memory in (await new.say(asked)).used] == [told]
    assert (await new.say("who painted the Mona Lisa?", "other")).used == []


async def test_what_the_prompt_holds_already_is_not_recalled_again(lyra, model):
    await lyra.say("my bike lock code is 5519", "s")
    await lyra.settle()
    turn = await lyra.say("what is my bike lock code?", "s")
    assert not any("5519" in memory.item.text for memory in turn.used)
    assert model.last_prompt.count("5519") == 1
    assert "5519" in (await lyra.say("what is my bike lock code?", "other")).used[0].item.text


@pytest.mark.parametrize(
    ("text", "kind", "holds"),
    [
        ("wat did u suggest for the slugs", "hers", True),
        ("ur tips on sleeping", "hers", True),
        ("what's your advice on sleeping?", "hers", False),
        ("in which year did we buy the flat", "lookup", True),
        ("which printer have i got", "present", True),
        ("how old is my nephew", "present", True),
        ("what was the price", "follow_up", True),
        ("what's my address?", "follow_up", False),
        ("what's the wifi password?", "follow_up", False),
        ("what did we speak about yesterday", "by_date", True),
        ("ok thanks, see you tomorrow", "small_talk", True),
        ("thanks, and where is the spare key?", "small_talk", False),
    ],
)
def test_the_kind_of_query_is_told_from_terse_typing(clock, text, kind, holds):
    query = read_query(text, clock(), earlier=["the new tent came", "How is it?"])
    assert (kind in query.kinds) is holds


async def test_a_small_model_gets_fewer_memories(lyra, make_lyra):
    for thing in ("tomatoes", "beans", "leeks", "garlic", "kale", "peas"):
        lyra.save(f"I planted {thing} in the garden")
    await lyra.settle()
    small = await make_lyra({"LLM_PRIMARY_SMALL": "true"})
    counts = [len((await her.say("what did I plant in the garden?")).used) for her in (small, lyra)]
    assert counts[0] == 3 < counts[1]


async def test_the_end_of_a_long_message_is_found_once(lyra):
    code = "def step(n):\n    return n + 1\n\n" * 300 + "def reconcile_ledger(rows):\n    pass"
    lyra.save("We talked about the weather. " * 300 + "The spare key is under the heron statue.")
    lyra.save(code)
    assert "heron statue" in await best(lyra, "where is the spare key?")
    assert "reconcile_ledger" in await best(lyra, "reconcile_ledger")
    assert sum("weather" in text for text in await lyra.find("weather")) == 1


async def test_exact_words_are_found_in_any_script(lyra_on_each):
    wanted = {
        "QX-4471": "the order number is QX-4471",
        "ERR_CONN_42": "it logs ERR_CONN_42 at night",
        "zoe cafe": "met Zoë at the café",
        "Lodz": "my aunt lives in Łódź",
        "寿司": "昨日は東京で寿司を食べました",
        "过敏": "我对花生过敏",
        "猫": "我家的猫叫小白",
        "서울": "다음 주에 서울에 갑니다",
        "बाज़ार": "कल हम बाज़ार गए",
    }
    for text in [*wanted.values(), "order QX-9000 has 4471 parts", "今天天气很好", "ERR_DISK_42"]:
        lyra_on_each.save(text)
    assert {query: await best(lyra_on_each, query) for query in wanted} == wanted


def test_search_syntax_is_plain_text(make_api, database_url):
    api = make_api({"LYRA_DATABASE_URL": database_url})
    post(api, "/ingest", session_id="s", user_msg="tea AND NEAR cake", assistant_msg="")
    syntax = st.sampled_from([*"\"'*^:()-+&|!\\%_<>{}", " AND ", " NOT ", "NEAR(", "terms:", "é"])

    @settings(suppress_health_check=list(HealthCheck))
    @given(st.lists(syntax | st.text(max_size=3), max_size=8).map("".join))
    def check(noise):
        assert post(api, "/api/recall", query=f"cake {noise}")["results"][0]["session_id"] == "s"

    check()


async def test_each_hit_says_why_it_ranked(lyra, clock):
    found = await lyra.app.recall.search(lyra.me, "boiler service", 3, now=clock())
    for memory in found.memories:
        assert sum(memory.why.values()) == pytest.approx(memory.score, abs=0.2)
    assert found.memories[0].why["meaning"] > 0


async def test_what_another_process_writes_or_deletes_counts_at_once(make_lyra, database_url):
    reader, writer = [await make_lyra({"LYRA_DATABASE_URL": database_url or ""}) for _ in "ab"]
    assert await reader.find("puppy") == []
    writer.save("my dog is called Biscuit", session_id="old")
    writer.save("my dog is called Biscuit", session_id="new")
    await writer.settle()
    assert await reader.find("puppy") == ["my dog is called Biscuit"]
    for session, left in [("new", 1), ("old", 0)]:
        await asyncio.to_thread(writer.app.forgetting.delete_session, writer.me, session)
        assert len(await reader.find("puppy")) == left


async def test_the_search_by_sign_bits_finds_what_the_exact_one_does(lyra, monkeypatch):
    monkeypatch.setattr(nearness, "RESCORED", 3)
    assert "canal" in await best(lyra, "jogging distance")


async def test_the_scale_of_cosines_is_the_built_in_embedders(lyra):
    seen = await areas.Areas.seen_by(lyra.app.embedder)
    expected = pytest.approx((areas.UNRELATED, areas.RELATED), abs=0.02)
    assert (seen.unrelated, seen.related) == expected


def test_the_weights_were_fitted_for_these_signals():
    stored = json.loads(files("lyra.memory.recall").joinpath("weights.json").read_bytes())
    full = stored["tokens"]
    assert {name for row in full["ranking"].values() for name in row} == set(SIGNALS)
    assert {name for row in full["relevance"].values() for name in row} == set(CLUES)
