"""What spans all of a person's data."""

from lyra.custody.forgetting import Forgetting

__all__ = ["Forgetting"]
