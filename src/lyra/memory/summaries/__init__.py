"""Short-term memory: a session's latest exchanges, and summaries of them and of older talk."""

from lyra.memory.summaries.earlier import Earlier, Shown
from lyra.memory.summaries.intake import JOB, Intake, Overview

__all__ = ["JOB", "Earlier", "Intake", "Overview", "Shown"]
