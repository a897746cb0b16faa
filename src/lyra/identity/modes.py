"""Modes: which tools the mind may use, and what she attends to."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mode:
    name: str = "talk"
    tools: tuple[str, ...] = ()
    guidance: str = ""
    watch_tilt: bool = True
