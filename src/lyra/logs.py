"""Logging. Lines carry the request id, and no user text unless VERBOSE_DEBUG is on."""

import logging
import traceback
from contextvars import ContextVar

request_id: ContextVar[str] = ContextVar("request_id", default="-")


class _Formatter(logging.Formatter):
    def __init__(self, verbose: bool) -> None:
        super().__init__("%(asctime)s %(levelname)s [%(request_id)s] %(message)s", "%H:%M:%S")
        self._verbose = verbose

    def format(self, record: logging.LogRecord) -> str:
        record.request_id = request_id.get()
        if record.exc_info and record.exc_info[1] and not self._verbose:
            # An exception's message may quote the user; its type and frames do not.
            error = record.exc_info[1]
            frames = "".join(traceback.format_tb(error.__traceback__))
            record.exc_text = f"{frames}{type(error).__name__} (VERBOSE_DEBUG=true shows more)"
        return super().format(record)


def configure(*, verbose: bool, quiet: bool = False) -> None:
    """Send logs to standard error. `quiet` suits commands whose output is the point."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(verbose))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    usual = logging.ERROR if quiet else logging.INFO
    logging.getLogger("lyra").setLevel(logging.DEBUG if verbose else usual)
