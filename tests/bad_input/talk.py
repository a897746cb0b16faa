"""Talk in the words that the rules look for, with something wrong in it; and all that reads it."""

import importlib
import inspect
import pkgutil
import re
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path

from hypothesis import strategies as st

COMMANDS = """\
remind me to call Ida tomorrow at 5pm
remind me to stretch every 2 days until 3 June for 4 weeks
remind me 2 days before 25 December 2027 to pack
remind me on the 2nd Friday of every 3 months at 9 UTC+2 to pay, 5 times
remind me in 3 hours to rest
snooze it for 10 minutes
move call Ida to 4/5/2027
push call Ida back 2 days
make it 3 weeks earlier
mark call Ida as done
what's on my agenda for the next 3 days
what did I say 2 weeks ago
what happened between March 2024 and 5 June 2025
log 200.10 to poker on 3/4/2025
log a loss of $5k to poker 3 days ago
what is my total of poker in the last 30 days by month
average poker since 2024 where amount is over 5
show my poker ledger for 2025
cash mode
bought in for 300 at 1/2
rebuy 100, cashed out 450
note that the gate code is 2291
add 3 socks to my packing note
start a project called shed 2
add buy 4 hinges to greenhouse
we decided on 6 mm glass instead of 4 mm
I was born on 4 May 1990 and I am 35 years old
I moved to Ghent 3 years ago, not 2
my sister Ida is 40 and has lived in Porto since 2019
forget what I said about locker 417
what is 12 * 7 + 2 ** 3
""".splitlines()
CASES = Path(__file__).parents[2] / "benchmarks"
SAID = [
    line.partition("|")[0].replace("^", "").strip()
    for name in ("dates", "commitments", "facts", "closing")
    for line in (CASES / name / "cases" / "own.txt").read_text(encoding="utf-8").splitlines()
    if line[:1].isalnum()
]
NUMBERS = "0 00 1 13 24 29 31 32 60 99 366 999 0000 0001 1899 2999 9999 99999999999 -1 0.0 1e999"
NUMBERS = [*NUMBERS.split(), "9" * 40, "²", "½", "٣", "１２", "1,,2", "1.2.3", "1/0", "0th"]
WORDS = """day week month year years weekday minute every other last next ago before after until
    from between since noon midnight february 29th 31st 0001-01-01 9999-12-31 31/12/9999 24:00
    23:59:60 utc+99 gmt-24 pm half dozen easter not no and to it the NaN inf"""
WORDS = [
    *WORDS.split(),
    *"\n\t.,:?'\"`(/-%\\",
    "İ",
    "ı",
    "ſ",
    "ß",
    "K",
    "ﬁ",
    "\u0301",
    "\u2028",
    "東",
]
_LOOKALIKES = {"i": "İı", "s": "ſß", "k": "K", " ": ["\u00a0", "\n", "\x1f", "  ", ""]}


def spoiled(chance, sentences):
    text = chance.choice(sentences)
    for _ in range(chance.randint(1, 3)):
        words = text.split(" ")
        at, how = chance.randrange(len(words)), chance.random()
        if how < 0.4 and (numbers := [*re.finditer(r"\d+", text)]):
            start, end = chance.choice(numbers).span()
            words = [text[:start] + chance.choice(NUMBERS) + text[end:]]
        elif how < 0.65:
            words[at : at + chance.randint(0, 1)] = [chance.choice(WORDS + NUMBERS)]
        elif how < 0.8:
            words[at:at] = chance.choice(SAID + COMMANDS).split()[-chance.randint(1, 5) :]
        elif how < 0.9:
            letter = chance.choice([*_LOOKALIKES])
            words = [text.replace(letter, chance.choice(_LOOKALIKES[letter]))]
        else:
            del words[at : at + chance.randint(1, 4)]
        text = " ".join(words)
    return text


def talk(sentences):
    return st.randoms(use_true_random=True).map(lambda chance: spoiled(chance, sentences))


def readers():
    """By name, each public function in `language` that can be called with a text and a time."""
    import lyra.language

    found = {}
    for each in pkgutil.walk_packages(lyra.language.__path__, "lyra.language."):
        for name, function in vars(importlib.import_module(each.name)).items():
            own = inspect.isfunction(function) and function.__module__ == each.name
            if own and name[0] != "_" and (reader := _reader(function)):
                found[f"{each.name}.{name}"] = reader
    return found


def _reader(function):
    makers = {
        str: lambda text, now: text,
        date: lambda text, now: now.date(),
        datetime: lambda text, now: now,
        Sequence[str]: lambda text, now: ["call Ida", text[:60]],
    }
    named = {
        "embed": lambda *_: None,
        "language": lambda text, _: ("en", "de", "zh")[len(text) % 3],
    }
    needed = [p for p in inspect.signature(function).parameters.values() if p.default is p.empty]
    if not needed or needed[0].name not in ("text", "message", "reply", "question", "words"):
        return None
    made = [named.get(p.name) or makers.get(p.annotation) for p in needed]
    if None in made or any(p.kind is p.KEYWORD_ONLY for p in needed):
        return None

    def read(text, now):
        result = function(*(make(text, now) for make in made))
        return list(result) if inspect.isgenerator(result) else result

    return read
