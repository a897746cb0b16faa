"""From the bytes of an ICS file to its events. Line by line, so that a broken one is lost alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from lyra.errors import InvalidInput
from lyra.language.text.clean import clean, one_line
from lyra.language.text.decoding import decode, is_wide

MAX_BYTES = 20_000_000
MAX_EVENTS = 100_000
MAX_LINES, MAX_LINE = 2_000_000, 100_000
MAX_TITLE = 200
TOO_LARGE = f"The calendar is over {MAX_BYTES // 1_000_000} MB."
_WHEN = ("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE")
_WANTED = {*_WHEN, "UID", "SUMMARY", "STATUS", "TRANSP", "RECURRENCE-ID", "SEQUENCE"}
_NAME = re.compile(r"[\w-]*")

When = dict[str, list[list[str]]]  # by property, each line as its value and its zone's name


@dataclass(frozen=True)
class Event:
    key: str
    text: str
    busy: bool
    when: When


@dataclass
class Copy:
    """All that is kept of a calendar: no notes, places or guests."""

    name: str = ""
    events: list[Event] = field(default_factory=list)
    zones: dict[str, str] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)


def read(data: bytes, own_ending: str) -> Copy:
    """Events whose UID has `own_ending` came from Lyra's feed, and are left out."""
    copy, found = Copy(), dict[tuple[str, str], When]()
    if len(events := list(_events(_lines(data), copy))) > MAX_EVENTS:
        raise InvalidInput(f"The calendar has over {MAX_EVENTS:,} events.")
    for number, lines in enumerate(events):
        try:
            event = _properties(lines)
        except ValueError:
            copy.skipped["a line cannot be read"] += 1
            continue
        uid = _first(event, "UID") or f"{_first(event, 'SUMMARY')} {_first(event, 'DTSTART')}"
        replaces = _first(event, "RECURRENCE-ID")
        if uid.endswith(own_ending):
            continue
        twin = found.get((uid, replaces))
        if twin and not replaces and _revision(twin) == _revision(event) and twin != event:
            uid += f" {number}"  # some programs give different events one UID
        elif twin and _revision(twin) > _revision(event):
            continue
        found[uid, replaces] = event

    # A changed occurrence becomes an event of its own, and a gap in its series.
    for (uid, replaces), event in found.items():
        if replaces and (series := found.get((uid, ""))):
            series.setdefault("EXDATE", []).extend(event["RECURRENCE-ID"])
    for (uid, replaces), event in found.items():
        series = found.get((uid, ""), {})
        if "CANCELLED" in (_first(event, "STATUS").upper(), _first(series, "STATUS").upper()):
            continue
        title = _first(event, "SUMMARY") or _first(series, "SUMMARY") or "Busy"
        busy = _first(event, "TRANSP").upper() != "TRANSPARENT"
        when = {name: event[name] for name in _WHEN[: 3 if replaces else None] if name in event}
        copy.events.append(Event(f"{uid} {replaces}", one_line(title, MAX_TITLE), busy, when))
    return copy


def _lines(data: bytes) -> list[str]:
    if len(data) > MAX_BYTES:
        raise InvalidInput(TOO_LARGE)
    if is_wide(data):
        data = decode(data).encode()
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise InvalidInput(f"The calendar has over {MAX_LINES:,} lines.")
    # Unfolded as bytes, since a fold may fall inside a character.
    data = re.sub(rb"\n[ \t]", b"", re.sub(rb"[\r\n]+", b"\n", data))
    lines = [
        clean(decode(line.replace(b"\0", b""))).strip().lstrip("\ufeff")
        for line in data.split(b"\n")
    ]
    marks = [line.upper() for line in lines if line.upper().endswith(":VCALENDAR")]
    if "BEGIN:VCALENDAR" not in marks:
        what = "a web page" if b"<html" in data[:2000].lower() else "empty or something else"
        raise InvalidInput(f"That is not an ICS calendar (no BEGIN:VCALENDAR): it is {what}.")
    if marks[-1] != "END:VCALENDAR":
        raise InvalidInput("The calendar is cut short: it has no END:VCALENDAR.")
    return lines


def _events(lines: list[str], copy: Copy) -> Iterator[list[str]]:
    """The lines of each event. The calendar's name and zones are noted on the way."""
    event: list[str] | None = None
    zone: list[str] | None = None
    nested = False  # in an alarm, whose SUMMARY and DURATION are not the event's
    for line in lines:
        mark = line[:40].upper()
        if mark in ("BEGIN:VEVENT", "END:VCALENDAR"):
            if event is not None:
                copy.skipped["it has no END:VEVENT"] += 1
            event, zone, nested = [] if mark == "BEGIN:VEVENT" else None, None, False
        elif event is not None:
            if mark == "END:VEVENT":
                yield event
                event = None
            elif mark.startswith(("BEGIN:", "END:")):
                nested = mark.startswith("BEGIN:")
            elif not nested:
                event.append(line)
        elif mark == "BEGIN:VTIMEZONE":
            zone = [line]
        elif zone:
            zone.append(line)
            if mark == "END:VTIMEZONE":
                for named in [each for each in zone if _name(each) == "TZID"][:1]:
                    copy.zones[_plain(named)] = "\n".join(zone)
                zone = None
        elif _name(line) == "X-WR-CALNAME":
            copy.name = one_line(_plain(line), MAX_TITLE)


def _properties(lines: list[str]) -> When:
    from icalendar.parser import Contentline

    found: When = defaultdict(list)
    for line in lines:
        if (name := _name(line)) in _WANTED:
            if len(line) > MAX_LINE:
                raise ValueError
            _, parameters, value = Contentline(line).parts()
            zone = parameters.get("TZID", "")
            found[name].append([value.strip(), zone if isinstance(zone, str) else ",".join(zone)])
    return dict(found)


def _name(line: str) -> str:
    return "".join(_NAME.findall(line[:20])[:1]).upper()


def _plain(line: str) -> str:
    return re.sub(r"\\([,;\\])", r"\1", line.partition(":")[2]).strip()


def _first(event: When, name: str) -> str:
    return event[name][0][0] if name in event else ""


def _revision(event: When) -> int:
    number = _first(event, "SEQUENCE")[:9]
    return int(number) if number.isdecimal() else 0
