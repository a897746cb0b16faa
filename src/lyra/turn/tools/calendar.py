"""What is on."""

from lyra.agenda.saying import Saying
from lyra.errors import InvalidInput
from lyra.turn.tools.shapes import Arguments, Day, Spec, Use, lines, quoted

MOST_DAYS = 62


class WhatIsOn(Arguments):
    """Calendar events and dated reminders, from day `first` to `last`."""

    first: Day
    last: Day | None = None


def _what_is_on(use: Use, given: WhatIsOn) -> Saying:
    first, last = given.first, given.last or given.first
    if not 0 <= (last - first).days < MOST_DAYS:
        raise InvalidInput(f"From `first` to `last` must be 1 to {MOST_DAYS} days.")
    view = use.books.agenda.overview.view(use.db, use.heard.account, use.heard.at, first, last)
    entries = [entry for entry in view.entries if use.shows(entry)]
    found = [
        f"{e.start:%a %Y-%m-%d}"
        + (f" {e.start:%H:%M}" if e.timed else "")
        + (f" to {e.end:%H:%M}" if e.end else "")
        + f": {quoted(e.text)}"
        for e in entries
    ]
    return Saying.of(lines(found, "Nothing is on."), *entries)


TOOLS = (Spec("what_is_on", WhatIsOn, _what_is_on),)
