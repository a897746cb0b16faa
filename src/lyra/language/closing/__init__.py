"""Which open reminders a later message is about, and whether it closes them."""

from lyra.language.closing.judge import Closing, closes
from lyra.language.closing.likeness import names_it, same_thing, touches

__all__ = ["Closing", "closes", "names_it", "same_thing", "touches"]
