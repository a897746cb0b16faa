"""Facts, and searching memory."""

from lyra.actions import Feature
from lyra.actions.feature import actions_in
from lyra.features.facts import actions, checks

FEATURE = Feature("memory", actions_in(actions), things=checks.things, checks=checks.CHECKS)
