"""What kind of moment a message is."""

from lyra.language.moments.shapes import Moment

__all__ = ["Moment"]
