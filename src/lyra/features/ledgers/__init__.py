"""Ledgers, and the buy-ins of cash mode."""

from lyra.actions import Feature
from lyra.actions.feature import actions_in
from lyra.features.ledgers import actions, cash, checks, rules

FEATURE = Feature(
    "ledgers",
    actions_in(actions),
    commands=rules.commands,
    things=checks.things,
    checks=checks.CHECKS,
    context=cash.context,
    off_the_record="No ledger was changed, since this chat is off the record.",
)
