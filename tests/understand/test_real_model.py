"""The act step on the built-in SmolLM3-3B. The first run downloads and converts it."""

import pytest

from tests.support.agenda import reminders
from tests.support.calls import post
from tests.support.programs import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]


def test_an_offer_a_pronoun_and_a_spanish_request(make_api):
    unset = dict.fromkeys(("LLM_PRIMARY_URL", "LLM_PRIMARY_MODEL", "NEOMEM_LLM"))
    api = make_api(unset | {"LYRA_EMBEDDED_MODEL": "HuggingFaceTB/SmolLM3-3B"})
    wait_until(lambda: api.app.acting.model_works, "the model to be ready", 1500)
    for chat, user, hers in [
        ("a", "when could I wash the van", "Sunday at 11 is empty. Want a reminder?"),
        ("a", "ye alright", "Done."),
        ("b", "my husband is Teo", "Good to know."),
        ("b", "his bday is the 24th, never remember it", "Any ideas?"),
        ("c", "avísame mañana a las 6 de la tarde de regar las plantas", "Vale."),
    ]:
        post(api, "/ingest", session_id=chat, user_msg=user, assistant_msg=hers)
        wait_until(lambda: not api.app.jobs.counts()["pending"], "the model's reading", 600)
    made = {r["due"][5:16]: r["text"].lower() for r in reminders(api)}
    assert made.keys() == {"03-15T11:00", "03-24T09:00", "03-11T18:00"}, made
    assert "van" in made["03-15T11:00"] and "teo" in made["03-24T09:00"]
    assert "regar" in made["03-11T18:00"]
