"""She says only what is so."""

import pytest

from lyra.language.kinds.promises import claim_in
from lyra.turn.parts.verify import NOT_SAVED, NOT_SENT, NOT_SET
from tests.support.agenda import reminders
from tests.support.calls import post, say
from tests.support.mind import todo


@pytest.mark.parametrize(
    ("said", "reply", "correction"),
    [
        ("i keep losing track of the bins", "I'll give you a nudge.", NOT_SET),
        ("we're low on rice", "It's on your list.", NOT_SAVED),
        ("recuérdame lo del seguro", "Hecho.", NOT_SAVED),
        ("erinnere mich an die Post", "Klar, ich erinnere dich.", NOT_SET),
        ("tell Bo that I'm late", "I've sent Bo an email.", NOT_SENT),
        ("big plans for the yard", "I've started a Yard project.", NOT_SAVED),
    ],
)
def test_a_claim_with_nothing_behind_it_is_corrected(talk, said, reply, correction):
    assert talk(said, reply=reply)["reply"] == f"{reply}\n\n{correction}"


def test_with_no_mind_her_done_after_an_offer_is_corrected(make_api, model):
    api = make_api()
    model.script("Sunday at 11 is empty. Want a reminder?", "Done, Sunday at 11.")
    chat = say(api, "when could I wash the van")["session_id"]
    assert say(api, "yeah go on", session_id=chat)["reply"].endswith(NOT_SAVED)


def test_a_promise_leads_to_the_action_if_the_users_words_bear_it_out(talk, api, mind):
    said = talk(
        "got roped into judging the bake-off, friday. why me",
        todo("judging the bake-off", "friday"),
        reply="I'll give you a nudge.",
        kind="upcoming",
    )
    assert said["reply"] == "I'll give you a nudge." and said["receipts"][0]["kind"] == "reminder"
    assert len(reminders(api)) == len(mind.requests) == 1


def test_her_promise_does_not_itself_justify_one(talk, api):
    said = talk(
        "lovely day",
        todo("water the ferns", "friday"),
        reply="I'll remind you to water the ferns on friday.",
    )
    assert said["reply"].endswith(NOT_SET) and not reminders(api)


def test_she_may_speak_of_what_was_set_earlier(talk, api):
    post(api, "/api/reminders", text="collect the bike", due="2026-03-13")
    assert (
        "Correction"
        not in talk("the bike, is that in hand?", reply="I'll remind you to collect the bike.")[
            "reply"
        ]
    )


@pytest.mark.parametrize(
    "reply",
    [
        "Shall I remind you on Friday?",
        "I can't send an email from here.",
        'You could write: "I have sent the email."',
        "If you like, I'll remind you.",
        "Done! " + "Here is the whole rewritten paragraph. " * 8,
    ],
)
def test_offers_refusals_and_drafts_are_no_claims(reply):
    assert claim_in(reply, asked=True) is None


def test_the_mouth_is_told_what_she_can_do_and_what_was_not_done(talk, api, model):
    talk("stick something in the calendar")
    assert "cannot send messages" in model.last_prompt and "chats only" in model.last_prompt
    assert "Nothing was set" in model.last_prompt
    say(api, "hello", off_the_record=True)
    assert "off the record" in model.last_prompt and "Nothing was set" not in model.last_prompt


@pytest.mark.parametrize(
    ("reply", "corrected"),
    [
        ("Got it. I've set a reminder. You'll get a nudge in 3 minutes.", True),
        ("I'll remind you tomorrow at 5pm.", True),
        ("I'll remind you on Friday at 7pm.", True),
        ("I'll remind you on Friday at 5pm.", False),
        ("I'll remind you on Friday. The shop shuts at 8pm.", False),
        ("I'll remind you at 5.", False),
    ],
)
def test_a_promise_of_another_time_is_corrected(talk, reply, corrected):
    said = talk("remind me to call mum on friday at 5pm", reply=reply)["reply"]
    assert ("Correction: “call mum” (Fri 13 Mar at 17:00)." in said) is corrected


def test_she_is_not_shown_how_she_confirmed_another_reminder(talk, api, model):
    old = "I'll remind you to water the ferns in 3 minutes."
    post(api, "/ingest", session_id="old", user_msg="ferns need water", assistant_msg=old)
    api.settle()
    talk("what did you say about watering the ferns?")
    assert old in model.last_prompt
    talk("remind me to water the ferns on friday at 5pm")
    assert old not in model.last_prompt


def test_she_is_told_the_language_after_the_english_receipts(talk, model):
    asked = todo("regar las plantas", "tomorrow at 6 pm")
    talk("avísame mañana a las 6 de la tarde de regar las plantas", asked, language="es")
    assert "seems to be in Spanish" in model.last_prompt
