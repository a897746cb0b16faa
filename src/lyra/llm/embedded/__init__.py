"""The model that Lyra runs herself when no backend is set: llama.cpp in a child process."""

from lyra.llm.embedded.backend import EmbeddedBackend

__all__ = ["EmbeddedBackend"]
