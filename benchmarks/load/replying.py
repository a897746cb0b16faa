"""What the scripted model does under load."""

import time

from benchmarks.load import talk


class Reply:
    """Answers the last message, a word at a time."""

    def __init__(self, each_word: float = 0.0) -> None:
        self._each_word = each_word

    def play(self, wire) -> None:
        first, *rest = talk.reply_to(wire.messages[-1]["content"]).split(" ")
        wire.say(first)
        self.begun(wire)
        for word in rest:
            time.sleep(self._each_word)
            wire.say(f" {word}")
        wire.end()

    def begun(self, wire) -> None:
        """Called once the first word is out."""
