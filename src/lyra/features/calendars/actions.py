"""What is on."""

from lyra.actions import Effect, Result, Run, action
from lyra.actions.arguments import Day, Offset, page
from lyra.agenda.overview import Overview
from lyra.agenda.saying import Saying
from lyra.errors import InvalidInput

MOST_DAYS = 62


@action(Effect.READ, tool=True)
def what_is_on(run: Run, first: Day, last: Day | None = None, offset: Offset = 0) -> Result[None]:
    """Calendar events and dated reminders, from day `first` to `last`."""
    last = last or first
    if not 0 <= (last - first).days < MOST_DAYS:
        raise InvalidInput(f"From `first` to `last` must be 1 to {MOST_DAYS} days.")
    view = run.use(Overview).view(run.db, run.account, run.now, first, last)
    entries = [*filter(run.shows, view.entries)]
    found = [
        f"{e.start:%a %Y-%m-%d}"
        + (f" {e.start:%H:%M}" if e.timed else "")
        + (f" to {e.end:%H:%M}" if e.end else "")
        + f": {e.text}"
        for e in entries
    ]
    return Result(None, Saying.of("", *entries), data=page("entries", found, offset))
