"""Modes, and tilt watching."""

from lyra.actions import Feature
from lyra.actions.feature import actions_in
from lyra.features.modes import actions, rules

FEATURE = Feature(
    "modes",
    actions_in(actions),
    commands=rules.commands,
    checks={("mode", None): rules.check},
    off_the_record="Nothing was switched, since this chat is off the record.",
)
