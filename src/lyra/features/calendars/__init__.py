"""Calendars."""

from lyra.actions import Feature
from lyra.actions.feature import actions_in
from lyra.features.calendars import actions

FEATURE = Feature("calendar", actions_in(actions))
