"""Which messages the model is asked about, and when."""

from datetime import UTC, datetime

import pytest

from lyra.understand.gate import gate

NOW = datetime(2026, 3, 10, 9, tzinfo=UTC)
OFFER = "Sunday at 11 is empty. Want a reminder?"


@pytest.mark.parametrize(
    ("text", "hers", "kind"),
    [
        ("wake me at half six", "", "asks"),
        ("could you put the parade in my calendar for the 14th", "", "asks"),
        ("przypomnij mi o rachunku", "", "asks"),
        ("来週の歯医者を忘れないで", "", "asks"),
        ("my daughter is allergic to sesame", "", "tells"),
        ("boiler man is coming thursday at 8", "", "tells"),
        ("go on then", OFFER, "answers"),
        ("no, saturday", OFFER, "answers"),
        ("the 21st", "Which day?", "answers"),
        ("thanks!", OFFER, "none"),
        ("yes", "Do you like jazz?", "none"),
        ("why is the sky blue", "", "none"),
        ("```\nremind me to pay at 5\n```", "", "none"),
    ],
)
def test_kinds(text, hers, kind):
    assert gate(text, NOW, None, hers=hers).kind == kind


def test_talk_of_an_open_thing_passes():
    assert gate("what a saga the kayak was", NOW, None).kind == "none"
    assert (
        gate("what a saga. kayak, eh", NOW, None, titles=lambda: ["sell the kayak"]).kind == "tells"
    )
