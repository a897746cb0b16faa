"""The features. Their rules read a message in this order; the first to know a command has it."""

from lyra.custody import actions as forgetting
from lyra.features import (
    arithmetic,
    calendars,
    facts,
    ledgers,
    modes,
    notes,
    projects,
    receipts,
    reminders,
)

FEATURES = (
    forgetting.FEATURE,  # no other may act on a request to forget
    modes.FEATURE,
    receipts.FEATURE,
    notes.FEATURE,
    ledgers.FEATURE,
    projects.FEATURE,
    reminders.FEATURE,
    facts.FEATURE,
    calendars.FEATURE,
    arithmetic.FEATURE,
)
