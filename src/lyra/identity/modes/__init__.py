"""Modes: which tools the mind may use, and what she attends to."""

from lyra.identity.modes.shapes import CASH, FAMILIES, TALK, Mode

__all__ = ["CASH", "FAMILIES", "TALK", "Mode"]
