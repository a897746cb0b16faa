"""Chat templates that are used in place of a model's own."""

import re
from importlib.resources import files
from pathlib import Path

# SmolLM3's own drops every system message but the first, leaves that one unclosed, opens with
# today's date, which spoils the prompt cache, and thinks.
_BY_ARCHITECTURE = {b"smollm3": "smollm3.jinja"}
# The key, the type (a string) and the length. Writers put it first, and a GGUF reader would take
# seconds over the vocabulary.
_ARCHITECTURE = re.compile(rb"general\.architecture\x08\0{3}(.)\0{7}", re.DOTALL)
_HEAD_BYTES = 65_536


def template_for(gguf: Path) -> str:
    """Empty where the model's own will do."""
    with gguf.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    found = _ARCHITECTURE.search(head)
    name = found and _BY_ARCHITECTURE.get(head[found.end() : found.end() + ord(found[1])])
    return files(__package__).joinpath(name).read_text(encoding="utf-8") if name else ""
