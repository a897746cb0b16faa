"""What a message commits its writer to, whether they ask for a reminder or say it in passing."""

from lyra.language.commitments.reading import notice
from lyra.language.commitments.shapes import Commitment, Kind, Noticing
from lyra.language.commitments.vetoes import words_of_moving

__all__ = ["Commitment", "Kind", "Noticing", "notice", "words_of_moving"]
