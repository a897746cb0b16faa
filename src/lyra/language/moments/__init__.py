"""What kind of moment a message is."""

from collections.abc import Sequence

from lyra.language.claims import Embed
from lyra.language.moments.session import Before, in_session
from lyra.language.moments.shapes import Moment
from lyra.language.moments.words import from_words

__all__ = ["Before", "Moment", "read"]


def read(text: str, embed: Embed | None = None, earlier: Sequence[Before] = ()) -> Moment:
    """`earlier` is what the user said before in this session, oldest first."""
    return in_session(from_words(text, embed), text, earlier)
