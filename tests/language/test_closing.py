import pytest
from hypothesis import given
from hypothesis import strategies as st

from lyra.language.closing import Closing, closes, same_thing, touches

OPEN = [
    "renew the parking permit",
    "car's inspection is due",
    "send the invoice",
    "get the chimney swept",
    "call Ann",
    "buy milk",
    "pay the gas bill",
    "dentist",
]


@pytest.mark.parametrize(
    ("message", "which", "status"),
    [
        ("Permit’s done", 0, "done"),
        ("got the car inspected", 1, "done"),
        ("long day. did get the invoice out tho", 2, "done"),
        ("you can drop that chimney reminder", 3, "cancelled"),
        ("rang Ann", 4, "done"),
        ("no need to buy milk", 5, "cancelled"),
        ("paid the gas bill but still need to call Ann", 6, "done"),
    ],
)
def test_closes(message, which, status):
    assert closes(message, OPEN, None) == [Closing(which, status, True)]


@pytest.mark.parametrize(
    "message",
    [
        "haven't renewed the permit",
        "did I renew the permit?",
        "I'll send the invoice tomorrow",
        "the invoice is half done",
        "called Ann, no answer",
        "called Bob",
        "paid the water bill",
        "my brother paid his gas bill",
        "washed the car",
        "if I had paid the gas bill I'd be warm",
        "write a story: I paid the gas bill",
        "dentist moved to Friday",
        "don't drop the chimney reminder",
        "",
    ],
)
def test_leaves_open(message):
    assert closes(message, OPEN, None) == []


def test_one_message_closes_two():
    found = closes("I paid the gas bill and called Ann", OPEN, None)
    assert found == [Closing(4, "done", True), Closing(6, "done", True)]


def test_asks_when_it_could_be_either():
    bills = ["pay the gas bill", "pay the phone bill"]
    assert closes("paid the bill", bills, None) == [(0, "done", False), (1, "done", False)]
    assert closes("paid the phone bill", bills, None) == [(1, "done", True)]


def test_the_act_tells_two_errands_apart():
    assert closes("called Ann", ["pay Ann", "call Ann"], None) == [(1, "done", True)]


def test_embeds_nothing_for_a_message_that_names_no_reminder():
    def embed(texts):
        raise AssertionError(texts)

    assert closes("finally finished my novel", OPEN, embed) == []
    assert touches("finally finished my novel", OPEN, embed) == []


@pytest.mark.parametrize(
    ("title", "which"),
    [
        ("get the car inspected", 1),
        ("parking permit renewal", 0),
        ("renew permit", 0),
        ("phone Ann", 4),
        ("get milk", 5),
        ("gas bill is due", 6),
        ("dentist appointment", 7),
        ("book the dentist", None),
        ("call Bob", None),
        ("pay Ann", None),
        ("buy bread", None),
        ("buy milk and eggs", None),
        ("wash the car", None),
        ("pay the water bill", None),
        ("", None),
    ],
)
def test_same_thing(title, which):
    assert same_thing(title, OPEN, None) == which


@pytest.mark.parametrize(
    ("message", "found"),
    [
        ("there's a bird in the chimney", [3]),
        ("are parking permits dearer this year?", [0]),
        ("I have to call, pay and send so many things", []),
        ("parking was a nightmare", []),
    ],
)
def test_touches(message, found):
    assert touches(message, OPEN, None) == found


@given(st.text(max_size=80), st.lists(st.text(max_size=20), max_size=4))
def test_any_text_gives_places_among_the_titles(message, titles):
    message = " ".join([message, *titles, "done"])
    places = {one.which for one in closes(message, titles, None)}
    assert places | set(touches(message, titles, None)) <= set(range(len(titles)))
    assert same_thing(message, titles, None) in (None, *range(len(titles)))


@pytest.mark.parametrize(
    ("title", "message"),
    [
        ("rent is due", "paid the rent"),
        ("tax return is due", "filed my tax return"),
        ("still haven't paid the gas bill", "paid the gas bill"),
        ("write the grant report", "I finished the grant report!"),
    ],
)
def test_a_title_need_not_start_with_its_act(title, message):
    assert closes(message, [title], None) == [Closing(0, "done", True)]


def test_describing_the_thing_does_not_even_raise_the_question():
    assert closes("the flat has a balcony", ["be out of the flat"], None) == []
