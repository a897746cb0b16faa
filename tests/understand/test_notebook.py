"""What a model may suggest for projects, notes, ledgers, facts and modes."""

import pytest

from tests.support.calls import get, post
from tests.support.mind import do, suggests, todo
from tests.support.model_server import Chunks


def project(api, name="attic"):
    return get(api, f"/api/projects/{name}")


class Picks:
    """Suggests something for the listed thing that has these words, whatever its number."""

    def __init__(self, verb, words, fields):
        self.verb, self.words, self.fields = verb, words, fields

    def play(self, wire):
        listed = wire.messages[-1]["content"].split("\n")
        [n] = [int(line[0]) for line in listed if line[0].isdigit() and self.words in line]
        Chunks(suggests(do(self.verb, n=n, **self.fields), language="es")).play(wire)


def on(talk, said, verb, words, **fields):
    asked = len(talk.mind.requests)
    talk.mind.script(Picks(verb, words, fields))
    answer = talk(said)
    assert len(talk.mind.requests) == asked + 1
    return answer


def test_a_project_from_a_yes_with_tasks_and_decisions(talk, api):
    talk("we're doing up the attic", reply="Want me to keep it as a project?")
    talk("yeah lets", do("project", what="attic"))
    talk(
        "attic still lacks joists and a hatch",
        do("task", what="joists"),
        do("task", what="a hatch"),
        kind="upcoming",
    )
    talk("attic floor: birch it is", do("decision", what="birch"), kind="lasting")
    assert [task["text"] for task in project(api)["tasks"]] == ["joists", "a hatch"]

    on(talk, "swap the birch, larch is tougher", "replace", "decision: birch", what="larch")
    assert [(d["text"], bool(d["replaced_by"])) for d in project(api)["decisions"]] == [
        ("birch", True),
        ("larch", False),
    ]
    on(talk, "las joists ya están puestas", "done", "task: joists")
    talk("sí")
    on(
        talk,
        "please rename the hatch task loft hatch",
        "rename",
        "task: a hatch",
        what="loft hatch",
    )
    assert [(t["text"], t["status"]) for t in project(api)["tasks"]] == [
        ("joists", "done"),
        ("loft hatch", "open"),
    ]
    on(
        talk,
        "change the attic project's name, please, call it top floor",
        "rename",
        "project: attic",
        what="top floor",
    )
    on(talk, "da por terminado el proyecto top floor", "done", "project: top floor")
    assert project(api, "top floor")["status"] == "done"


@pytest.fixture
def things(api):
    post(api, "/api/projects", name="attic")
    post(api, "/api/projects/attic/decisions", text="larch floor")
    post(api, "/api/notes", title="Gumbo", text="okra")
    post(api, "/api/ledgers", name="fuel")
    post(api, "/api/facts", text="I collect stamps")
    kinds = ("projects", "notes", "ledgers", "facts")
    return lambda: str(
        [
            project(api)["decisions"] if get(api, "/api/projects")["projects"] else [],
            *(get(api, f"/api/{kind}") for kind in kinds),
        ]
    )


@pytest.mark.parametrize("answer", ["yes", "sí", "no", "sure, but why?", "go on", "是？"])
@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("project", "attic"),
        ("decision", "larch"),
        ("note", "Gumbo"),
        ("ledger", "fuel"),
        ("fact", "stamps"),
    ],
)
def test_destroying_waits_for_a_plain_yes(talk, things, kind, words, answer):
    asked = on(talk, f"please get rid of the {words} thing for me", "delete", f"{kind}: ")
    assert "for good?" in asked["reply"] and words in things()
    talk(answer, do("delete", n=1))
    assert (words not in things()) == (answer in ("yes", "sí"))


def test_a_note_in_the_users_words_or_her_whole_reply(talk, api):
    talk(
        "apunta que la clave del garaje es 7730",
        do("note", what="la clave del garaje es 7730"),
        language="es",
    )
    talk("apunta la clave del wifi", do("note", what="la clave del wifi es 1234"), language="es")
    poem = "Rain on the roof,\nsoup on the stove,\nand nobody calling."
    talk("give me three cosy lines", reply=poem)
    talk("lovely, keep that somewhere", do("note", what="Rain on the roof, soup on the stove"))
    assert [n["text"] for n in get(api, "/api/notes")["notes"]] == [
        poem,
        "la clave del garaje es 7730",
    ]


def test_adding_to_and_renaming_a_note(talk, api, things):
    on(talk, "the gumbo note wants celery too, put it in", "add", "note: Gumbo", what="celery")
    on(talk, "please rename gumbo stew night", "rename", "note: Gumbo", what="stew night")
    [note] = get(api, "/api/notes")["notes"]
    assert (note["title"], note["text"]) == ("stew night", "okra\n\ncelery")


def test_a_ledger_takes_only_an_amount_that_was_said(talk, api):
    talk("i'd like a ledger going for fuel", do("ledger", what="fuel"))
    asked = on(
        talk,
        "put the fill-up on fuel please, 61.20 at the co-op",
        "log",
        "ledger: fuel",
        amount="612.50",
        what="co-op",
    )
    assert asked["reply"].endswith("How much should I log to fuel?")
    talk("61.20", do("log", n=1, amount="61.20", what="co-op"))
    assert [row["values"] for row in get(api, "/api/ledgers/fuel/rows")["rows"]] == [
        {"amount": "61.20", "note": "co-op"}
    ]


def test_a_fact_is_ended_or_restored_only_after_a_yes(talk, api, things):
    def current():
        return [fact["text"] for fact in get(api, "/api/facts")["facts"]]

    on(talk, "please drop the stamps thing you have on me", "cancel", "fact: I collect")
    assert "I collect stamps" in current()
    talk("yes")
    assert "I collect stamps" not in current()
    on(talk, "i never said the stamps were over, please undo it", "restore", "old fact: I collect")
    talk("yes")
    assert "I collect stamps" in current()


def test_a_mode_is_switched_in_any_language(talk, api):
    talk("pasa al modo build", do("mode", what="build"), language="es")
    assert get(api, f"/api/modes/sessions/{talk.id}")["name"] == "build"


@pytest.mark.parametrize("messages", [["undo that"], ["deshaz eso por favor", "sí"]])
def test_the_last_change_is_taken_back_in_words(talk, api, messages):
    talk("set an alarm for 7am", todo("alarm", "7am"))
    said = [talk(message, "undo", language="es") for message in messages]
    assert said[-1]["reply"].startswith("Undone: Reminder set: alarm")
    assert get(api, "/api/reminders")["reminders"] == []


def test_a_declined_offer_starts_nothing(talk, api):
    talk("we're doing up the attic", reply="Want me to keep it as a project?")
    talk("no, drop it", do("project", what="attic"))
    assert get(api, "/api/projects")["projects"] == []


def test_an_amount_that_is_only_talked_about_is_not_logged(talk, api, things):
    talk(
        "my neighbour reckons fuel will hit 90 next month",
        do("log", n=1, amount="90", what=""),
        kind="others",
    )
    assert talk.mind.requests and get(api, "/api/ledgers/fuel/rows")["rows"] == []


def test_one_yes_confirms_two_deletions_and_the_request_is_no_fact(talk, api):
    for title in ("Alpha plans", "Beta plans"):
        post(api, "/api/notes", title=title)
    asked = talk(
        "please get rid of Alpha plans and Beta plans", do("delete", n=1), do("delete", n=2)
    )
    assert "Alpha" in asked["reply"] and "Beta" in asked["reply"]
    talk("yes")
    assert get(api, "/api/notes")["notes"] == get(api, "/api/facts")["facts"] == []
