"""Pumps each of Lyra's regular expressions, and prints those that blow up. Run it as a module.

Timing only picks which texts to try in earnest. The verdict is by processor time, with a bound
that linear patterns stay far below and quadratic ones overrun many times.
"""

import re
import signal
import sys
import time
from contextlib import suppress

from tests.bad_input import pumping
from tests.bad_input.patterns import SEARCHING, Found, Watch

SIZE, SECONDS, LONG_TALK = 300_000, 10, 12_000
# Modules whose patterns get no more text than this, unless they are seen to.
SHORT = {"lyra.language.talk.ledgers": 200, "lyra.language.figures": 200}


class Overrun(Exception):
    pass


def _overrun(*_):
    raise Overrun


def cost(found, pump, size, seconds=SECONDS):
    pattern, text = found.pattern, pumping.text(found.pattern, pump, size)
    ways = found.ways or {"search", "fullmatch"}
    started = time.thread_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        for way in ("findall" if way in SEARCHING else way for way in ways):
            getattr(pattern, way)(text)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except Overrun:
        return float("inf")
    return time.thread_time() - started


def blows_up(found, seconds=SECONDS):
    """The pump that makes it overrun, if there is one."""
    size = SIZE
    if found.module in SHORT and found.longest < LONG_TALK - 1000:
        size = max(SHORT[found.module], found.longest)
    costs = {}
    for pump in pumping.pumps(found.pattern):
        costs[pump] = cost(found, pump, min(size, 600), seconds)
        if costs[pump] > seconds:
            return pump
    for pump in sorted(costs, key=costs.get)[-3:]:
        grows = size < SIZE or cost(found, pump, 4800, seconds) > 16 * costs[pump]
        if grows and cost(found, pump, size, seconds) > seconds:
            return pump
    return None


def _talk():
    """Shows which patterns long talk reaches, and brings out those that are made on the way."""
    from tests.bad_input.talk import COMMANDS, SAID, readers
    from tests.support.clock import START

    whole = " ".join(COMMANDS).replace(",", "")
    long = (whole * 20)[:LONG_TALK]
    for reader in readers().values():
        for text in (*COMMANDS, *SAID[::40], long):
            with suppress(ValueError):
                reader(text, START)


def main(seconds):
    signal.signal(signal.SIGVTALRM, _overrun)
    planted = [re.compile(source) for source in (r"\s+$", r"^say (?:\w+ ?)+$")]
    watch = Watch()
    watch.read_source()
    _talk()
    for pattern in planted:
        assert blows_up(Found(pattern, "", 0), 0.2), f"The sweep misses {pattern}"
    for found in list(watch.found.values()):
        if pump := blows_up(found, seconds):
            print(f"{found.module}:{found.line} {found.pattern.pattern!r:.100} on {pump!r}")
    print(len(watch.found))


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else SECONDS)
