"""No talk breaks a rule that reads it, nor a listener that acts on it."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from tests.bad_input.effort import examples
from tests.bad_input.talk import COMMANDS, SAID, readers, talk
from tests.support.clock import START

NOWS = [
    START,
    datetime(2028, 2, 29, 23, 59, tzinfo=ZoneInfo("Pacific/Kiritimati")),
    datetime(2026, 3, 8, 1, 59, tzinfo=ZoneInfo("America/New_York")),
    datetime(1900, 1, 1, tzinfo=UTC),
    datetime(2999, 12, 31, 23, 59, tzinfo=ZoneInfo("Etc/GMT+12")),
]


def test_every_reader_takes_any_talk(faults):
    every = readers()
    assert len(every) > 60

    def read(text, now):
        for reader in every.values():
            with faults.trying((text, str(now))):
                reader(text, now)

    examples(400)(given(talk(COMMANDS) | talk(SAID), st.sampled_from(NOWS))(read))()
    faults.check()


def test_every_listener_takes_any_talk(open_on, postgres_url, clock, faults):
    api = open_on(postgres_url)

    def say(text):
        faults.after = text
        asked = {"message": text if text.strip() else "x"}
        response = api.client.post("/chat", json=asked | {"session_id": "s", "path": "fast"})
        assert response.status_code == 200, response.text

    for text in COMMANDS:
        say(text)
    examples(30)(given(talk(COMMANDS))(say))()
    clock.advance(days=400)
    api.settle()
    for path in ("agenda?days=366", "agenda/feed.ics", "ui/today", "ledgers/poker/summary"):
        faults.after = path
        api.client.get(f"/api/{path}")
    faults.check()
