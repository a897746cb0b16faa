"""Reading facts by rules alone; `benchmarks.facts` scores them on larger sets."""

import random
from datetime import date

import pytest

from lyra.language.claims import Claim, Link, claims, in_earnest, may_hold_facts, settle

TODAY = date(2026, 3, 11)


def read(text):
    return claims(text, TODAY, None)


def test_no_alias_is_empty_since_that_stands_for_the_speaker():
    [claim] = read("My brother William goes by Will")
    assert claim.links == (Link("", "brother", "William", "person"),)


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("My wife's name is 美咲.", "My wife's name is 美咲"),
        ("I’m allergic to shellfish", "I’m allergic to shellfish"),
        ("whats a quick dinner? im vegan btw", "im vegan"),
        ("how do I get my dog Rufus to stop barking?", "my dog Rufus"),
        ("Is it safe to fly, given that I have a pacemaker?", "I have a pacemaker"),
        ("remember that the spare key is under the gnome", "the spare key is under the gnome"),
        ("I live in Oslo. I live in Oslo.", "I live in Oslo"),
        ("I live in Oslo.\n```\nI am a log line\n```", "I live in Oslo"),
    ],
)
def test_a_fact_is_the_part_that_tells_it(said, kept):
    [claim] = read(said)
    assert claim.text == claim.quote == kept


@pytest.mark.parametrize(
    "said",
    [
        "do I live in Oslo?",
        "what if I was allergic to nuts",
        "If I had a dog I would call it Rex",
        "Pretend you are my butler. I live in a castle.",
        "I live on the moon, just kidding",
        'He said "I live in Oslo with my aunt".',
        "Translate: I am allergic to nuts",
        "2026-01-01 12:00:01 INFO my service is called auth",
        "I might move to Genoa someday",
        "im so tired rn",
        "I'm working on it",
        "I don't love this film",
        "I'm in Madrid this week",
        "I have the optician on Tuesday at 2pm",
        "change the landlord to 2",
        "put me in cash mode",
        "I cashed out for 450",
        "erase everything about my sister Ida",
        "remind me to call my dentist",
        "Next time we talk about Lisbon, remind me to book a hotel",
        "Chimeric antibodies are made by joining the genes of two species in a laboratory.",
    ],
)
def test_what_is_not_told_as_true_and_lasting_gives_none(said):
    assert read(said) == []


def test_a_fact_knows_whom_it_is_about():
    [claim] = read("My sister Ida is vegan")
    assert (claim.subject, claim.links) == ("Ida", (Link("", "sister", "Ida", "person"),))
    assert Claim.load(claim.dump()) == claim


def test_relative_dates_count_from_the_message():
    [claim] = read("I moved to Ghent last month")
    assert claim.since == date(2026, 2, 1) and "2026-03-11" in claim.text


def test_the_value_that_is_replaced_is_left_out():
    [claim] = read("I switched from vim to helix for all my coding")
    assert "vim" not in claim.text and "vim" in claim.quote


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("I live in Porto", "i live in porto!", "same"),
        ("I live in Porto", "I moved to Ghent", "replaces"),
        ("I live in Porto", "My sister lives in Ghent", "new"),
        ("I live in Porto", "I grew up in Ghent", "new"),
        ("My brother Karl lives in Graz", "Karl moved over to the night shift", "new"),
        ("I live in Porto", "I moved to the payments team instead", "new"),
        ("Tom works at Acme", "Tom joined a choir", "new"),
        ("Tom works at Acme", "Tom works at Globex", "replaces"),
        ("I work at Nokia", "I used to work at Ericsson", "new"),
        ("I am vegan", "I'm no longer vegan", "ends"),
        ("I like jazz", "I don't like jazz", "replaces"),
        ("I am allergic to nuts", "I am allergic to kiwi now", "new"),
        ("I am allergic to nuts", "sorry, my mistake, I am allergic to kiwi", "replaces"),
        ("my dentist is Dr Roy", "actually my dentist is on Thursday at 4pm", "new"),
    ],
)
def test_what_a_claim_does_to_a_known_one(old, new, expected):
    found = read(new)
    assert (settle(found[0], read(old)).outcome if found else "new") == expected


def test_a_models_quote_must_be_meant():
    assert in_earnest("Hallo! Ich wohne in Bremen.", "Ich wohne in Bremen")
    assert not in_earnest("Imagine I live in Bremen.", "I live in Bremen")
    assert may_hold_facts("我住在北京") and not may_hold_facts("what is the capital of Peru?")


def test_any_jumble_is_read_and_quotes_are_exact():
    words = "I my sister Ida , . ? ( ) \" ' ``` \n not no longer moved to is and İ 美 :".split(" ")
    chance = random.Random(5)
    for _ in range(500):
        text = " ".join(chance.choices(words, k=chance.randint(0, 30)))
        assert all(claim.quote in text for claim in read(text))


@pytest.mark.parametrize(
    ("said", "lasts"),
    [
        ("my car is going in for a service on Monday", False),
        ("I still haven't paid my rent", False),
        ("I promised my sister I'd call", False),
        ("I have to take insulin every day", True),
        ("my daughter has swimming on Tuesdays", True),
        ("my sister Ida is visiting on Friday", True),
    ],
)
def test_one_errand_or_occasion_is_no_fact(said, lasts):
    assert bool(read(said)) == lasts
