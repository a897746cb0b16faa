"""The result of one check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    state: Literal["ok", "note", "failed"]
    subject: str
    detail: str
    mend: str = ""  # empty where `detail` says how
