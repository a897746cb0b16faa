"""One definition for each action, whichever door it comes through."""

import re
from pathlib import Path

import lyra
from lyra.actions import Effect
from lyra.app.features import FEATURES
from tests.support.agenda import reminders
from tests.support.calls import post, say
from tests.support.mcp_client import over_http

ACTIONS = [action for feature in FEATURES for action in feature.actions]


def test_names_are_unique_and_what_destroys_asks_first():
    assert len({action.name for action in ACTIONS}) == len(ACTIONS)
    assert {a.name for a in ACTIONS if a.ask} == {
        a.name for a in ACTIONS if a.effect is Effect.DESTROY
    }
    assert not [a.name for a in ACTIONS if a.mcp and a.effect is Effect.DESTROY]


def test_what_a_model_may_change_is_described_and_has_a_receipt():
    offered = [action for action in ACTIONS if action.tool or action.mcp]
    assert offered and all(action.description for action in offered)
    assert all(action.undo for action in offered if action.effect is not Effect.READ)


def test_no_door_changes_a_feature_past_the_executor():
    books = re.compile(r"\.(?:notebook\.(?:projects|notes|ledgers)|agenda\.reminders)\.\w+\(")
    doors = [
        path
        for door in ("server", "cli")
        for path in Path(lyra.__file__).parent.glob(f"{door}/**/*.py")
    ]
    assert doors and [path.name for path in doors if books.search(path.read_text("utf-8"))] == []


def test_every_door_but_rest_knows_a_reminder_that_is_set_already(api):
    say(api, "remind me to oil the gate tomorrow at 6pm")
    post(api, "/api/ui/today", text="oil the gate tomorrow at 6pm")
    with over_http(api) as tools:
        tools("set_reminder", text="Oil the gate", when="2026-03-11T18:00")
    say(api, "remind me to oil the gate tomorrow at 6pm")
    assert len(reminders(api)) == 1
    post(api, "/api/reminders", text="oil the gate", due="2026-03-11T18:00")
    assert len(reminders(api)) == 2
