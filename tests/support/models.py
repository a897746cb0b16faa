"""The real language model that tests run."""

from pathlib import Path

from lyra.llm.embedded.source import Source

TINY_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def tiny_gguf(cache: Path) -> Path:
    """Downloaded and converted on first use, then kept in `cache`."""
    return Source(TINY_MODEL, cache).obtain()
