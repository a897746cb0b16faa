"""Projects, with their tasks and decisions."""

from lyra.actions import Feature
from lyra.actions.feature import actions_in
from lyra.features.projects import actions, checks, context, rules

FEATURE = Feature(
    "projects",
    actions_in(actions),
    commands=rules.commands,
    remarks=rules.remarks,
    things=checks.things,
    checks=checks.CHECKS,
    context=context.context,
)
