"""A live poker session."""

import pytest

from lyra.language.talk import cash as cash_talk
from tests.support.agenda import Chat
from tests.support.calls import complete, get, post, say

CAUTION = "Take five minutes"
TILTED = "I'm so tilted, screw it, I'm going to win it all back right now"


def amounts(api):
    return [r["values"]["amount"] for r in get(api, "/api/ledgers/poker/rows")["rows"][::-1]]


def seated(api):
    chat = Chat(api)
    chat("cash mode: bought in for 200")
    return chat


@pytest.mark.parametrize(
    ("message", "moves"),
    [
        ("I just bought in for $1,200.50 at the Aria 2/5", [("buy-in", "1200.50")]),
        ("Busted. Rebought for 1k", [("bust", "0"), ("rebuy", "1000")]),
        ("bought in for 200 and cashed out 450", [("buy-in", "200"), ("cash-out", "450")]),
        ("he hit his flush on the river, rebuy 200", [("rebuy", "200")]),
        ("bought in for 500 SEK", [("buy-in", "500")]),
        ("bought in for 500 kr", [("buy-in", "500")]),
        ("cashed out 800 zł", [("cash-out", "800")]),
        ("rebuy 1.5k CZK", [("rebuy", "1500.0")]),
        ("rebuy 2K€", [("rebuy", "2000")]),
        ("rebuy 100 usd", [("rebuy", "100")]),
        ("ok, added on 75", [("top-up", "75")]),
        ("in for another 100", [("rebuy", "100")]),
        ("should I rebuy 100?", []),
        ("rebuy 100?", []),
        ("if I lose this, rebuy 100", []),
        ("last night, bought in for 300", []),
        ("villain bought in for 500", []),
        ("Dave came over and bought in for 500", []),
        ("missed my draw, busted", [("bust", "0")]),
        ("he missed his draw, busted", []),
        ("I didn't rebuy", []),
        ("Bought in for 200. UTG raises to 15, I 3-bet to 45, flop K72, he jams, busted", []),
        ("Seat 3: Hero (200 in chips)\nHero: raises 6 to 8\nHero cashed out 35.50", []),
    ],
)
def test_what_counts_as_a_move(message, moves):
    assert [(m.kind, str(m.amount)) for m in cash_talk.read(message).moves] == moves


def test_a_sitting_with_no_model_across_a_restart(make_api, database_url, model, clock):
    model.stop()
    env = {"LYRA_DATABASE_URL": database_url}
    chat = seated(make_api(env))
    chat("log 999 to poker")
    chat("rebuy 100.10")
    chat.api.stop()
    chat.api = make_api(env)
    chat("topped up 50.20")
    assert "in for 350.30. Net -350.30" in chat("where am I at?")["reply"]
    assert chat("cashed out 450")["reply"].endswith("out with 450. Net +99.70.")
    assert amounts(chat.api) == ["-200", "999", "-100.10", "-50.20", "450"]
    chat("bought in for 60")
    assert chat("busted")["reply"].endswith("Net -60.")
    assert "in for 100." in chat("rebuy 40")["reply"]
    clock.advance(days=1)
    assert "in for 10." in chat("bought in for 10")["reply"]


def test_the_phrases_do_nothing_in_another_mode(api):
    for message in ("bought in for 200", "rebuy 100", "busted", "where am I at?"):
        reply = say(api, message)
        assert "sitting" not in reply["reply"]
    assert not get(api, "/api/ledgers")["ledgers"]


def test_undo_and_bad_amounts_leave_the_net_right(api, model):
    chat = seated(api)
    [receipt] = chat("rebuy 1000")["receipts"]
    post(api, f"/api/receipts/{receipt['id']}/undo")
    for message in ("rebuy", "rebuy -5", "busted, rebuy 0"):
        assert "How much?" in chat(message)["reply"]
    chat("nice table tonight")
    assert "Net -200," in model.last_prompt and amounts(api) == ["-200"]


def test_a_regenerated_reply_logs_nothing_again(api):
    history = []
    complete(api, history, "bought in for 200", mode="cash")
    complete(api, history, "rebuy 100")
    complete(api, history[:2], "rebuy 100")
    assert amounts(api) == ["-200", "-100"]
    complete(api, history[:2], "rebuy 150")
    assert amounts(api) == ["-200", "-150"]


def test_off_the_record_logs_nothing(api):
    reply = say(api, "bought in for 200", mode="cash", off_the_record=True)
    assert "off the record" in reply["reply"] and not get(api, "/api/ledgers")["ledgers"]


def test_quick_rebuys_bring_one_caution(api, model, clock):
    model.stop()
    chat = seated(api)
    said = []
    for minutes in (5, 40, 5, 5, 25, 25):
        clock.advance(minutes=minutes)
        said.append(CAUTION in chat("rebuy 100")["reply"])
    assert said == [False, False, True, False, False, True]


def test_a_tilted_moment_brings_a_caution_unless_watching_is_off(api, model):
    model.stop()
    chat = seated(api)
    chat("tilt watch off")
    assert not any(CAUTION in chat(m)["reply"] for m in (TILTED, "rebuy 100", "rebuy 100"))
    chat("tilt watch on")
    assert [CAUTION in chat(TILTED)["reply"] for _ in range(2)] == [True, False]
