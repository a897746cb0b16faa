"""Notes."""

from lyra.actions import Feature
from lyra.actions.feature import actions_in
from lyra.features.notes import actions, checks, rules

FEATURE = Feature(
    "notes",
    actions_in(actions),
    commands=rules.commands,
    things=checks.things,
    checks=checks.CHECKS,
    off_the_record="No note was saved or changed, since this chat is off the record.",
)
