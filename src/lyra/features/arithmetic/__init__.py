"""Exact arithmetic for the mind."""

from lyra.actions import Feature
from lyra.actions.feature import actions_in
from lyra.features.arithmetic import actions

FEATURE = Feature("arithmetic", actions_in(actions))
