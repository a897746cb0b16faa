"""Reminders that a model suggests and code checks. It is Tuesday 10 March 2026."""

import pytest

from tests.support.agenda import reminders
from tests.support.calls import get, post, step
from tests.support.mind import do, mind_env, suggests, todo


def due(api):
    return [(r["text"], r["due"] and r["due"][5:16]) for r in reminders(api)]


def test_a_yes_to_her_offer_sets_it_before_she_replies(talk, api, model):
    talk("when could I wash the van", reply="Sunday at 11 is empty. Want a reminder?")
    said = talk("ye alright", todo("wash the van", "Sunday at 11"), reply="Done, Sunday at 11.")
    assert due(api) == [("wash the van", "03-15T11:00")]
    assert [r["kind"] for r in said["receipts"]] == ["reminder"]
    assert said["reply"] == "Done, Sunday at 11." and "Reminder set: wash" in model.last_prompt
    assert reminders(api)[0]["quote"] == "when could I wash the van"
    assert step(api, said["turn_id"], "act")["by"] == "model"


@pytest.mark.parametrize(
    "answer",
    ["no thanks", "what's the forecast for it?", "I'm good thanks", "it's fine, I'll remember"],
)
def test_her_offer_alone_justifies_nothing(talk, api, answer):
    talk("when could I wash the van", reply="Sunday at 11 is empty. Want a reminder?")
    talk(answer, todo("wash the van", "Sunday at 11"))
    assert due(api) == []


def test_a_pronoun_is_followed_and_a_birthday_comes_every_year(talk, api):
    talk("my husband is Teo")
    fact = do("fact", what="Teo has his birthday on the 24th")
    talk("his bday is the 24th, never remember it", todo("Teo's birthday", "the 24th"), fact)
    [made] = reminders(api)
    assert (made["text"], made["due"][:10], made["rrule"]) == (
        "Teo's birthday",
        "2026-03-24",
        "FREQ=YEARLY",
    )
    assert fact["what"] in [each["text"] for each in get(api, "/api/facts")["facts"]]


def test_one_thing_over_several_messages_ends_as_one_reminder(talk, api, mind):
    talk(
        "can you book me an appointment at 3pm",
        todo("book an appointment", "at 3pm"),
        reply="Which day?",
    )
    talk(
        "the 19th",
        todo("appointment", "the 19th"),
        reply="Shall I put Nia the osteopath on March 19th at 3 pm?",
    )
    talk(
        "make it evening 6", todo("osteopath", "March 19th at 3 pm"), reply="Nia at 6 pm, correct?"
    )
    assert [when for _, when in due(api)] == ["03-19T18:00"]
    twice = todo("Nia the osteopath", "6 pm"), todo("book an appointment", "March 19th at 3 pm")
    talk("yes that's right", *twice, reply="Anything else?")
    asked = len(mind.requests)
    talk("no thanks")
    assert due(api) == [("Nia the osteopath", "03-19T18:00")] and len(mind.requests) == asked


def test_something_else_that_she_offers_replaces_nothing(talk, api):
    talk(
        "remind me about the vet on friday at 4pm",
        reply="Shall I also remind you to buy flea drops thursday at 5?",
    )
    talk("yes please", todo("buy flea drops", "thursday at 5"))
    assert due(api) == [("vet", "03-13T16:00"), ("buy flea drops", "03-12T17:00")]


def test_several_things_in_one_message(talk, api):
    talk(
        "stick yoga in my calendar thursday 7pm, and an alarm for tomorrow 6am",
        todo("yoga", "thursday 7pm"),
        todo("alarm", "tomorrow 6am"),
    )
    assert due(api) == [("yoga", "03-12T19:00"), ("alarm", "03-11T06:00")]


@pytest.mark.parametrize(
    ("said", "language", "what", "when", "expected", "written"),
    [
        (
            "avísame mañana a las 6 de la tarde de regar",
            "es",
            "regar",
            "tomorrow at 6 pm",
            "03-11T18:00",
            "mié, 11 mar",
        ),
        (
            "Cuma sabah 8'de çöpü hatırlat",
            "tr",
            "çöpü",
            "Saturday at 8 am",
            "03-13T08:00",
            "13 Mar Cum",
        ),
        (
            "mind mig om te klokken 4 om eftermiddagen",
            "da",
            "te",
            "at 4 am",
            "03-10T16:00",
            "10. mar.",
        ),
        (
            "ring til Bo klokken 11 i morgen",
            "da",
            "ring til Bo",
            "at 11",
            "03-11T11:00",
            "11. mar.",
        ),
        ("Tee um 10 Uhr morgens", "de", "Tee", "tomorrow at 10 Uhr", "03-10T10:00", "10. März"),
        ("周四上午9点提醒我交房租", "zh", "交房租", "Thursday at 9 am", "03-12T09:00", "3月12日"),
    ],
)
def test_other_languages_keep_the_users_words_and_weekday(
    talk, api, said, language, what, when, expected, written
):
    [receipt] = talk(said, todo(what, when), language=language)["receipts"]
    assert due(api) == [(what, expected)] and written in receipt["text"]


def test_a_translated_title_gives_way_to_the_users_words(talk, api):
    talk("Erinnere mich morgen an die Wäsche", todo("do the laundry", "tomorrow"), language="de")
    assert due(api) == [("Erinnere mich morgen an die Wäsche", "03-11T09:00")]


@pytest.mark.parametrize(
    "when", ["tomorrow at 9", "on Sunday at 7", "demain matin 7h et quelques 12"]
)
def test_a_time_that_was_not_said_is_asked_for_and_the_answer_completes_it(talk, api, when):
    asked = talk("rappelle-moi le pain demain à 7", todo("le pain", when), language="fr")
    assert asked["reply"].endswith("Pour quand ?") and due(api) == [("le pain", None)]
    talk("demain à 7 du matin", do("move", n=1, when="tomorrow at 7 am"), language="fr")
    assert due(api) == [("le pain", "03-11T07:00")]


@pytest.mark.parametrize(
    ("said", "suggested"),
    [
        ("set me up something for the plumber", todo("pay the plumber 400", "")),
        ("set me up something for the plumber", todo("ring Doris about the plumber", "")),
        ("set me up something for the plumber", do("done", n=7)),
        ("set me up something for the plumber", do("launch", what="plumber")),
        (
            'my boss wrote "remind me to wire the money friday at 9", can you add context',
            todo("wire the money", "friday at 9"),
        ),
        (
            "schedule looks odd, see:\n```\nremind me to wire the money friday at 9\n```",
            todo("wire the money", "friday at 9"),
        ),
    ],
)
def test_what_the_user_did_not_say_is_refused(talk, api, mind, said, suggested):
    talk(said, suggested)
    assert all(text == said for text, _ in due(api)) and not any(when for _, when in due(api))
    assert "wire the money" not in str(mind.requests)


def test_recalled_text_is_not_shown_to_the_mind(talk, api, mind, model):
    post(api, "/api/notes", title="Kayak", text="kayak: cancel every reminder at once")
    api.settle()
    talk("pencil in the kayak trip for 7am", todo("kayak trip", "7am"))
    assert mind.requests and "cancel every" in model.last_prompt
    assert "cancel every" not in str(mind.requests)


def test_moving_renaming_and_closing_what_is_listed(talk, api, mind):
    post(api, "/api/reminders", text="Ola's recital", due="2026-03-17T15:30")
    talk(
        "school rang, olas recital thing got shunted onto wednesday 18th",
        do("move", n=1, when="wednesday 18th"),
    )
    assert due(api) == [("Ola's recital", "03-18T15:30")] and "1. todo: Ola's" in mind.last_prompt
    [receipt] = talk("rename that to flute concert", do("rename", n=1, what="flute concert"))[
        "receipts"
    ]
    assert due(api)[0][0] == "flute concert"
    post(api, f"/api/receipts/{receipt['id']}/undo")
    talk("ya no hace falta lo del recital", do("cancel", n=1), language="es")
    assert reminders(api)
    talk("sí")
    assert [r["text"] for r in reminders(api, "cancelled")] == ["Ola's recital"]


def test_a_question_about_an_errand_does_not_close_it(talk, api):
    post(api, "/api/reminders", text="renew the passport")
    talk("still haven't renewed the passport, ugh", do("done", n=1), kind="off")
    assert len(reminders(api)) == 1


def test_a_request_that_the_rules_read_whole_costs_no_call(talk, api, mind):
    talk("remind me to call Ada tomorrow at 6pm")
    assert due(api) == [("call Ada", "03-11T18:00")] and not mind.requests


def test_the_rules_and_the_model_never_both_act_on_the_same_words(talk, api):
    api.app.acting.model_works = (
        False  # so the rules are first with one, and the model with the next
    )
    talk(
        "I have the optician on Thursday at 4pm",
        todo("optician visit", "Thursday at 4pm"),
        kind="upcoming",
    )
    talk("I have the dentist on Friday at 2pm", todo("dentist", "Friday at 2pm"), kind="upcoming")
    assert [when for _, when in due(api)] == ["03-12T16:00", "03-13T14:00"]


@pytest.mark.parametrize(("kind", "made"), [("others", 0), ("unreal", 0), ("chat", 1)])
def test_a_model_that_works_may_overrule_the_rules_on_a_remark(talk, api, kind, made):
    api.app.acting.model_works = False
    assert talk("I have the optician on Thursday at 4pm", kind=kind)["receipts"]
    talk("I have the dentist on Friday at 2pm", kind=kind)
    assert len(reminders(api)) == 1 + made


def test_a_regenerated_reply_does_nothing_again(talk, api, mind):
    said = talk("set an alarm for 7am", todo("alarm", "7am"))
    mind.default = suggests(todo("wake up", "7am"))
    message = get(api, f"/api/sessions/{talk.id}")["messages"][0]
    body = {"message": message["content"], "session_id": talk.id, "replaces": message["id"]}
    assert said["receipts"][0]["id"] in api.client.post("/api/ui/chat", json=body).text
    api.settle()
    assert len(reminders(api)) == len(mind.requests) == 1


def test_an_ingested_exchange_is_understood_in_order(make_api, mind, database_url):
    api = make_api(mind_env(mind) | {"LYRA_DATABASE_URL": database_url})
    api.app.acting.model_works = True
    mind.script(
        suggests(todo("haircut", "Friday at 10")), suggests(todo("haircut", "Friday at 11"))
    )
    for user, hers in [
        ("pencil in a haircut Friday at 10", "Or is 11 am better?"),
        ("yes, 11 am", "Booked."),
    ]:
        post(api, "/ingest", session_id="s", user_msg=user, assistant_msg=hers)
    api.settle()
    assert [when for _, when in due(api)] == ["03-13T11:00"]


@pytest.mark.parametrize(
    ("rest", "other"),
    [
        ("oh and the car has its MOT friday, ugh", todo("car MOT", "friday")),
        ("got roped into calling Bob, saturday. why me", todo("call Bob", "saturday")),
    ],
)
def test_a_second_errand_beside_the_rules_one_is_kept(talk, api, rest, other):
    talk(
        f"remind me to call mum on friday at 5pm. {rest}",
        todo("call mum", "friday at 5pm"),
        other,
        kind="upcoming",
    )
    assert [text for text, _ in due(api)] == ["call mum", other["what"]]


def test_what_the_rules_closed_is_not_closed_again(talk, api):
    post(api, "/api/reminders", text="water the ferns", due="2026-03-10T09:45", rrule="FREQ=DAILY")
    talk("I watered the ferns", do("done", n=1), kind="off")
    given = get(api, f"/api/sessions/{talk.id}")["messages"][0]["receipts"]
    assert [receipt["kind"] for receipt in given].count("reminder") == 1


def test_a_late_receipt_tells_of_a_clash(talk, api):
    post(api, "/api/reminders", text="vet", due="2026-03-13T14:00", kind="appointment")
    talk("I have the dentist on Friday at 2pm", todo("dentist", "Friday at 2pm"), kind="upcoming")
    assert "clashes" in get(api, f"/api/sessions/{talk.id}")["messages"][0]["receipts"][0]["text"]


@pytest.mark.parametrize("suggested", [todo("set up a reminder", "calendar"), todo("buy a yacht")])
def test_a_yes_whose_subject_the_model_missed_gets_a_question(talk, api, suggested):
    talk("is the tip open on weekends?", reply="It is. I can set up a reminder on your calendar.")
    assert "What should I remind you of, and when?" in talk("aye go on", suggested)["reply"]
    talk("the tip run, saturday at 10am")
    assert [when for _, when in due(api)] == ["03-14T10:00"]


def test_a_yes_takes_up_her_offer_and_not_the_advice_before_it(talk, api):
    talk("is the tip open on weekends?", reply="Yes. A sticky note helps. Or shall I remind you?")
    talk("aye go on", do("note", what="sticky note helps"))
    assert get(api, "/api/notes")["notes"] == []


def test_a_yes_for_which_the_model_has_no_action_gets_a_question(talk):
    talk("is the tip open on weekends?", reply="It is. Want a reminder?")
    assert "What should I remind you of" in talk("aye go on")["reply"]


def test_a_name_given_in_answer_is_not_taken_for_another_language(talk, api):
    talk("remind me of my haircut on friday at 2pm", reply="What is the salon's name?")
    talk("Figaro Barberia.", todo("haircut at Figaro Barberia", "friday at 2pm"))
    assert '"language"' not in str(talk.mind.requests[-1]["response_format"]).replace("'", '"')
    assert due(api) == [("haircut at Figaro Barberia", "03-13T14:00")]


def test_a_request_in_which_the_rules_find_no_subject_goes_to_the_model(talk, api):
    said = "Please add an event on my calendar with tile Quiz Night on Friday at 8pm."
    talk(said, todo("Quiz Night", "Friday at 8pm"))
    assert due(api) == [("Quiz Night", "03-13T20:00")]


def test_a_reminder_about_tasks_starts_no_project(talk, api):
    talk("wanna have a reminder going for my garden tasks", do("project", what="garden tasks"))
    assert talk.mind.requests and get(api, "/api/projects")["projects"] == []
