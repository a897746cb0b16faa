"""Which open reminders a later message is about, and whether it closes them."""

from lyra.language.closing.judge import Closing, closes
from lyra.language.closing.likeness import same_thing, touches

__all__ = ["Closing", "closes", "same_thing", "touches"]
