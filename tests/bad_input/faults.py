"""Gathers faults by where they arose, so that one run names them all."""

import logging
import traceback
from contextlib import contextmanager


class Faults(logging.Handler):
    """Also those that Lyra survives and only logs. `after` is the input to name as the cause."""

    def __init__(self):
        super().__init__()
        self.found, self.after = {}, None

    def add(self, what, detail=""):
        self.found.setdefault(what, f"{detail:.200} after {self.after!r:.900}")

    def raised(self, error):
        frames = traceback.extract_tb(error.__traceback__)
        ours = [each for each in frames if "lyra" in each.filename.split("site-packages")[-1]]
        place = (ours or frames)[-1]
        self.add(f"{type(error).__name__} at {place.filename}:{place.lineno}", str(error))

    def emit(self, record):
        if record.exc_info and record.exc_info[1]:
            self.raised(record.exc_info[1])

    @contextmanager
    def trying(self, given, *foreseen):
        self.after = given
        try:
            yield
        except foreseen:
            pass
        except Exception as error:
            self.raised(error)

    def check(self):
        report = "\n".join(f"{fault}\n    {cause}" for fault, cause in self.found.items())
        assert not report, report.encode(errors="backslashreplace").decode()
