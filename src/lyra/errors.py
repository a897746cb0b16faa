"""Failures that a person can act on. Their text is shown as it is, without a traceback."""

import errno

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class LyraError(Exception):
    """Something went wrong, and the message says what and how to mend it."""


class ConfigError(LyraError):
    """A setting is missing or cannot be used."""


class InvalidInput(LyraError):
    """The request cannot be carried out as it was given."""


class NotFound(LyraError):
    """Nothing has that id in this account."""


class Conflict(LyraError):
    """The request clashes with what is stored."""


class StoreError(LyraError):
    """The database cannot be opened, read or written."""


class DiskFull(StoreError):
    """There is no room to write. The same work can succeed once there is."""
