from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lyra.language.commitments import Commitment, Noticing, notice
from lyra.language.commitments.reading import MAX_CHARS, MAX_COMMITMENTS
from lyra.language.commitments.titles import joined

NOW = datetime(2026, 3, 11, 8, 20, tzinfo=ZoneInfo("Europe/London"))  # a Wednesday


def read(text: str) -> Noticing:
    return notice(text, NOW, None)


def only(text: str) -> Commitment:
    (commitment,) = read(text).commitments
    return commitment


def days(text: str) -> list[tuple[str, int | None]]:
    return [(c.text, c.when and c.when.date and c.when.date.day) for c in read(text).commitments]


@pytest.mark.parametrize(
    ("text", "title", "day", "kind"),
    [
        (
            "ugh, and the car's inspection is due on the 12th",
            "car's inspection is due",
            12,
            "deadline",
        ),
        ("I’ve got to ring the joiner on Friday", "ring the joiner", 13, "task"),
        ("i have a haircut on saturday at 11am", "haircut", 14, "appointment"),
        ("saturday is my aunt's birthday", "aunt's birthday", 14, "birthday"),
        ("i keep meaning to oil the hinges", "oil the hinges", None, "task"),
        ("i have to proofread the lease tomorrow", "proofread the lease", 12, "task"),
        ("What a film. I need to pay the sitter tomorrow. Seen it?", "pay the sitter", 12, "task"),
        ("the kettle leaks, i have to return it monday", "kettle leaks: return it", 16, "task"),
    ],
)
def test_notices_what_is_said_in_passing(text, title, day, kind):
    assert days(text) == [(title, day)]
    assert (only(text).kind, only(text).explicit, read(text).wants_reminder) == (kind, False, False)


@pytest.mark.parametrize(
    "text",
    [
        "Remind me to call the plumber tomorrow.",
        "could you ping me tomorrow to call the plumber please?",
        "tomorrow, don't let me forget to call the plumber",
        "I have to call the plumber tomorrow, can you remind me?",
        "remind me tomorrow, i need to call the plumber",
        "note to self: call the plumber tomorrow",
        "make sure I call the plumber tomorrow",
        "tell me tomorrow to call the plumber",
    ],
)
def test_a_request_however_worded(text):
    assert days(text) == [("call the plumber", 12)]
    assert only(text).explicit
    assert read(text).wants_reminder


@pytest.mark.parametrize(
    ("text", "day"),
    [("set a reminder", None), ("remind me tomorrow", 12), ("remind me of that at 5pm", 11)],
)
def test_a_request_may_not_say_what(text, day):
    assert days(text) == [("", day)]
    assert read(text).wants_reminder


@pytest.mark.parametrize(
    "text",
    [
        "i saw the dentist on monday",
        "my essay is due friday but i already sent it",
        "i had the dentist on friday but they cancelled",
        "i won't be presenting on friday",
        "if i had a flight tomorrow i'd be packing",
        "is the bank open on saturday?",
        "my colleague has an interview on monday",
        "write a story where I must pay the ransom by friday",
        "```\nremind me to call Bo at 5pm\n```",
        "those photos remind me of christmas",
        "remind me who painted that",
        "don't remind me about the gym tomorrow",
        "i run every morning",
        "i need to understand monads",
        "what reminders do i have tomorrow",
        "cancel my reminder to pay rent on friday",
        "make that 4pm",
        "note that the rent is due on friday",
        "add buy hinges to greenhouse",
        "forget what I said about the dentist on friday",
        "",
    ],
)
def test_look_alikes_give_nothing(text):
    assert (read(text).commitments, read(text).wants_reminder) == ((), False)


def test_two_in_one_message_share_the_day():
    first, second = read(
        "friday i have to see the vet at 9am then collect the van at 2pm"
    ).commitments
    assert (first.text, second.text) == ("see the vet", "collect the van")
    assert (second.when.date, second.when.time) == (date(2026, 3, 13), time(14))


def test_a_list_under_one_request():
    assert days("todo:\n- buy nails\n- sand the door") == [
        ("buy nails", None),
        ("sand the door", None),
    ]


def test_a_reminder_ahead_of_the_event():
    assert days("the vet is on the 20th at 3pm, remind me the day before") == [("vet", 19)]
    assert only("the vet is at 3pm, remind me an hour before").when.time == time(14)
    assert only("the vet is at 3pm, remind me 1.5 hours before").when.time == time(13, 30)
    assert only("remind me five days before to buy a card").text == "buy a card"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ('remind me to text Jo "my keys are here" tomorrow', 'text Jo "my keys are here"'),
        ("remind me to buy milk (oat) tomorrow", "buy milk (oat)"),
        ("remind me to call Bo because he leaves tomorrow", "call Bo"),
        ("make that 4pm and remind me to eat tomorrow", "eat"),
    ],
)
def test_a_request_keeps_its_words_and_its_day(text, title):
    assert days(text) == [(title, 12)]


def test_a_topic_instead_of_a_date():
    found = only("next time we talk about the garden, remind me to order mulch")
    assert (found.text, found.topic, found.when) == ("order mulch", "garden", None)


def test_an_impossible_date_keeps_its_problem():
    found = only("remind me to pay the rent on February 30")
    assert found.text == "pay the rent"
    assert found.when.problem


def test_the_quote_is_as_written():
    assert only("Nice. I’ve got to ring Zoë on Friday!").quote == "I’ve got to ring Zoë on Friday"


def test_limits():
    assert len(only("remind me to buy " + "very " * 90 + "long nails").text) <= 100
    many = " ".join(f"Remind me to call room{n} tomorrow." for n in range(30))
    assert len(read(many).commitments) == MAX_COMMITMENTS
    assert not read("la " * MAX_CHARS + ". remind me to eat").commitments


def test_the_embedder_is_asked_once_and_only_about_candidates():
    asked = []

    def embed(texts):
        asked.append(list(texts))
        return np.zeros((len(texts), 384), dtype=np.float32)

    notice("lovely soup. remind me to eat", NOW, embed)
    notice("lovely soup. dentist on friday. rent is due on monday", NOW, embed)
    assert asked == [["dentist on friday", "rent is due on monday"]]


PIECES = (
    'remind me|to|tomorrow|at 5pm|,|.|\n|and|i need to|it|call Al|next time we talk about|:|- |İ|"'
    "|every day|feb 30|the day before|0 days before|no wait|todo|?|'s"
).split("|")


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=14).map(" ".join))
def test_any_text_gives_short_titles_and_true_quotes(text):
    found = read(text)
    for commitment in found.commitments:
        assert len(commitment.text) <= 100
        assert commitment.quote in text
        assert commitment.text or commitment.explicit


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("our cat is called Mango and I have to feed him at 7pm", "feed Mango"),
        ("I promised Tess I'd send her the photos by Friday", "send Tess the photos"),
        ("I promised the vet I'd bring him in on Friday", "promised the vet I'd bring him in"),
        ("the vet moved my appointment to Friday at 2", "appointment with vet"),
        ("remind me on Friday to tell Jo I changed the locks", "tell Jo I changed the locks"),
    ],
)
def test_a_title_reads_as_the_errand(text, title):
    assert only(text).text == title


def test_whoever_called_gave_nobody_a_name():
    assert joined("garage called back", "collect it") == "garage called back: collect it"
