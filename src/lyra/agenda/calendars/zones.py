"""The zones that a calendar names: IANA's, Windows', or those it defines itself."""

import io
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, tzinfo

from lyra.clock import zone
from lyra.errors import InvalidInput

MAX_DEFINITION = 50_000
_LINES = ("BEGIN", "END", "DTSTART", "RRULE", "RDATE", "TZOFFSETFROM", "TZOFFSETTO")
# No real zone needs more, and another rule could keep dateutil busy for long.
_PART = re.compile(
    r"FREQ=YEARLY|(?:INTERVAL|UNTIL|COUNT|WKST|BYMONTH|BYDAY|BYMONTHDAY)=.*|BY\w+=\d+"
)


class Unusable(ValueError):
    """Why an event is skipped. It quotes nothing from the calendar."""


class Zones:
    """Not icalendar's, whose cache would carry one calendar's definitions into the next."""

    def __init__(self, defined: Mapping[str, str]) -> None:
        self._defined = defined
        self._known: dict[str, tzinfo | None] = {}

    def __call__(self, name: str) -> tzinfo:
        if name not in self._known:
            self._known[name] = _standard(name) or _own(self._defined.get(name, ""))
        if found := self._known[name]:
            return found
        raise Unusable("its time zone is unknown")


def _standard(name: str) -> tzinfo | None:
    from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

    path = WINDOWS_TO_OLSON.get(name, name).split("/")
    for depth in (3, 2, 1):  # "/mozilla.org/20050126_1/Europe/Lisbon"
        with suppress(InvalidInput):
            return zone("/".join(path[-depth:]))
    return None


def _own(definition: str) -> tzinfo | None:
    from dateutil.tz import tzical

    lines = [line for line in definition.upper().split("\n") if line.startswith(_LINES)]
    rules = [line.partition(":")[2].strip(";") for line in lines if line.startswith("RRULE")]
    plain = all(_PART.fullmatch(part) for rule in rules for part in rule.split(";"))
    if not (lines and plain and len(rules) <= 50 and len(definition) <= MAX_DEFINITION):
        return None
    try:
        found: tzinfo | None = tzical(
            io.StringIO("\n".join([lines[0], "TZID:own", *lines[1:]]))
        ).get()
        datetime(2000, 1, 1, tzinfo=found).utcoffset()  # its rules are not tried until now
    except (ValueError, TypeError, LookupError):
        return None
    return found
