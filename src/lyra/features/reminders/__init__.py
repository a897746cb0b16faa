"""Reminders."""

from lyra.actions import Feature
from lyra.actions.feature import actions_in
from lyra.features.reminders import actions, checks, context, rules

FEATURE = Feature(
    "reminders",
    actions_in(actions),
    commands=rules.commands,
    remarks=rules.remarks,
    things=checks.things,
    checks=checks.CHECKS,
    context=context.context,
    off_the_record="No reminder was changed, since this chat is off the record.",
)
