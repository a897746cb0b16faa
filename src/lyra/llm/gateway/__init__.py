"""The one way to a model. Every prompt and every text to embed leaves through here."""

from lyra.llm.gateway.attempt import Answering
from lyra.llm.gateway.chains import Gateway, NoAnswer, NoCapableModel

__all__ = ["Answering", "Gateway", "NoAnswer", "NoCapableModel"]
