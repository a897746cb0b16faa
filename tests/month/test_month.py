"""A month of one person's life. It is played once, since it takes a while."""

import re
from collections import Counter
from datetime import datetime

import pytest

from tests.month.living import live
from tests.support.agenda import inbox, reminders
from tests.support.calls import get


@pytest.fixture
def dreams():
    return True


def test_a_month(make_api, clock, model, home):
    month = live(make_api, clock, model)
    print(month.diary())
    for check in (facts, errands, nudges, replies, notebook, prompts, answers, cost):
        check(month)
    forgetting(month, home)


def facts(month):
    known = " | ".join(fact["text"] for fact in get(month.api, "/api/facts")["facts"])
    for kept in ("Noor", "Biscuit", "shellfish", "Almeida", "Ida", "Ghent", "UZ Gent", "cello"):
        assert kept in known
    outdated = ("Porto", "Coimbra", "Santa Clara", "12 week")
    unreal = ("Tokyo", "Paris", "climbing")
    passing = ("dentist", "passport", "pills", "outline", "rent", "pasta", "tired", "luck", "vet")
    assert [word for word in (*outdated, *unreal, *passing) if word in known] == []


def errands(month):
    by_status = {
        status: {r["text"] for r in reminders(month.api, status)} for status in ("open", "done")
    }
    assert by_status["done"] == {
        "first chapter is due",
        "dentist",
        "Ida's coming to help me pack",
        "send Almeida the outline",
        "still haven't written the methods section",
        "call the landlord",
        "pick up Biscuit's pills",
    }
    assert by_status["open"] == {
        "walk Biscuit",
        "renew my passport",
        "water the plants",
        "be out of the flat",
        "mum's birthday",
    }
    assert "dentist (Thu 12 Mar at 16:00)" in month.turn("the dentist moved").receipts[0]["text"]
    assert "Biscuit" not in month.turn("show my reminders").reply  # a month late, so in Someday
    assert "walk Biscuit" in [r["text"] for r in reminders(month.api) if r["someday"]]


def nudges(month):
    items = inbox(month.api)
    assert len({(item["text"], item["at"]) for item in items}) == len(items)
    assert max(Counter(item["at"][:10] for item in items).values()) <= 4
    once_only = Counter(item["reminder_id"] for item in items if "plants" not in item["text"])
    assert max(once_only.values()) <= 3
    assert all(8 <= datetime.fromisoformat(item["at"]).hour < 22 for item in items)
    assert [item["text"] for item in items if "Dentist" in item["text"]][1:] == [
        "Dentist (Thu 12 Mar at 16:00)."
    ] * 2
    while_away = [item for item in items if "plants" in item["text"] and "was due" in item["text"]]
    assert len(while_away) == 1


def replies(month):
    for turn in month.turns:
        assert not re.search(r"crisis line|Should I|Shall I", turn.reply), turn.said
        assert not any(step["degraded"] for step in turn.trace["steps"]), turn.said
    assert "Reminder" not in month.turn("I keep putting off").reply
    assert "Reminder" not in month.turn("my friend Rui").reply
    assert "(was due Mon 2 Mar" in month.turn("it's a master's thesis").reply


def notebook(month):
    standing = month.turn("where was I on the thesis?", 1).reply
    assert "an 8 week trial" in standing
    assert "Nothing is open" in standing
    assert "Last activity: Wed 18 Mar" in standing
    assert "545" in month.turn("total of moving costs").reply
    assert month.turn("I booked the van").receipts[0]["text"] == "Done in move: book a van"


def prompts(month):
    asked = [turn for turn in month.turns if turn.prompts]
    for turn in asked[4:]:
        assert "shellfish" in turn.prompt, turn.said
    for turn in asked:
        assert not re.search(r"you said: .*(Reminder:|Overdue:|Added to)", turn.prompt), turn.said
        assert len(turn.prompt) < 6000, turn.said
    stories = [s for turn in asked for s in re.findall(r"story so far.*\n(.*)", turn.prompt)]
    assert "Ghent" in stories[-1] or "UZ Gent" in stories[-1]
    for story in stories:
        assert not re.search(r"Tokyo|pasta|TypeError|remind me|90817|tonight|Friday", story)
        days = [int(day) for day in re.findall(r"(\d+) Mar 2026", story)]
        assert days == sorted(days)
    for said in ("morning", "phew", "what's the capital"):
        # The project at hand cites its decisions, which no search found.
        assert [m for m in month.turn(said).trace["recalled"] if "agenda" not in m["why"]] == []


def answers(month):
    def recalled(said):
        return [memory["text"] for memory in month.turn(said).trace["recalled"]]

    assert "Nocturnal Brain" in " ".join(recalled("what was the name of that book"))
    assert "she's vegan btw" in recalled("what should I cook for Ida")
    assert "KX4471" in recalled("what was the van reference")[0]
    assert "Ida" in recalled("what's my sister called")[0]
    assert "Porto" in " ".join(recalled("where did I live before"))
    where = month.turn("where do I live?").prompt
    assert where.rindex("I moved to Ghent") < where.rindex("I live in Porto")
    assert '(no longer true: "I live in Coimbra")' in where
    assert 'I live in Porto" (no longer true)' not in where  # her name, said with it, still holds


def forgetting(month, home):
    assert month.turn("yes").reply.startswith("Forgotten")
    assert "90817" not in month.turn("what's the key safe code").prompt
    assert not any(b"is 90817" in file.read_bytes() for file in home.glob("lyra.db*"))


def cost(month):
    assert sum(len(turn.prompts) for turn in month.turns) <= len(month.turns)
    assert get(month.api, "/health")["jobs"]["failed"] == 0
