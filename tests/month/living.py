"""Plays life.txt through a real server, and keeps what the person saw and the model was sent.

To read it all: python -m pytest tests/month -s
"""

import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from tests.support.agenda import TZ, Chat, go_to, inbox, live_until, local
from tests.support.calls import get
from tests.support.imports import chat, upload

OLD_CHATS = [
    chat("sleep", "Can you recommend a book about sleep?", "Try The Nocturnal Brain."),
    chat("flat", "I live in Coimbra and I need to pay the rent on Friday", "Noted."),
    chat("cello", "I play the cello. How do I stop the C string buzzing?", "Check the bridge."),
    chat("sql", "Why is my SQL join returning duplicates?", "The key is not unique."),
    chat("trip", "Plan me three days in Rome", "Day one: the Forum. Day two: Trastevere."),
]
_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d")


@dataclass
class Turn:
    at: str
    said: str
    reply: str
    receipts: list
    trace: dict
    prompts: list  # the messages of each model call

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.prompts[-1])


@dataclass
class Month:
    api: object = None
    turns: list = field(default_factory=list)

    def turn(self, said, number=0):
        return [turn for turn in self.turns if turn.said.startswith(said)][number]

    def diary(self):
        """Turns and nudges, in order of time."""
        entries = [(local(turn.at), _shown(turn)) for turn in self.turns]
        for item in inbox(self.api):
            at = datetime.fromisoformat(item["at"]).astimezone(ZoneInfo(TZ))
            entries.append((at, f"{at:%Y-%m-%d %H:%M} NUDGE {item['text']}"))
        return "\n".join(text for _, text in sorted(entries, key=lambda entry: entry[0]))


def _shown(turn):
    lines = [f"{turn.at} > {turn.said}", f"    {turn.reply}"]
    lines += [f"    [{receipt['text']}]" for receipt in turn.receipts]
    lines += [f"    ~ {memory['text']}" for memory in turn.trace["recalled"]]
    return "\n".join(lines)


def live(start, clock, model):
    """`start()` gives a new server on the same home."""
    lines = Path(__file__).with_name("life.txt").read_text(encoding="utf-8").splitlines()
    lines = [line for line in lines if line and not line.startswith("#")]
    clock.set(local(lines[0]))
    month = Month(start())
    for line in lines:
        if _TIME.fullmatch(line):
            at = line
            if month.api is None:
                clock.set(local(at))
                month.api = start()
                go_to(month.api, clock, at)
            live_until(month.api, clock, at)
            talk = Chat(month.api)
        elif line == "! import":
            upload(month.api, OLD_CHATS)
        elif line == "! restart":
            month.api.stop()
            month.api = talk.api = start()
        elif line == "! away":  # the laptop stays shut until the next chat
            month.api.stop()
            month.api = None
        else:
            calls = len(model.requests)
            answer = talk(line)
            prompts = [request["messages"] for request in model.requests[calls:]]
            trace = get(month.api, f"/api/turns/{answer['turn_id']}")
            month.turns.append(Turn(at, line, answer["reply"], answer["receipts"], trace, prompts))
            clock.advance(seconds=40)
            month.api.settle()
    return month
