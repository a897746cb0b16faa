"""Settings that are valid, but may not do what the user expects."""

import re
from collections.abc import Iterator, Mapping

from lyra.settings.backends import Declared
from lyra.settings.roles import Backends, Role

_UNUSED = re.compile(r"NEOMEM_API|CORTEX_API|CORTEX_\w+_URL|RELAY_URL")
_SWITCHES = {
    "PERSONA_ENABLED": "turns her voice off, so she answers as the bare model does",
    "MEMORY_ENABLED": "keeps her from recalling other sessions",
}


def read_notes(
    declared: Declared,
    backends: Backends,
    roles: Mapping[Role, tuple[str, ...]],
    embed_backend: str | None,
) -> Iterator[str]:
    variables = declared.variables
    for switch, effect in _SWITCHES.items():
        if not variables.flag(switch, True):
            yield f"{switch}=false {effect}. Remove it to change that."
    for name, fields in declared.fields.items():
        if name not in backends:
            yield f"{', '.join(fields.values())}: ignored, because LLM_{name}_URL is not set."
    working = {name for chain in roles.values() for name in chain}
    for name in backends:
        if name not in working:
            state = "only makes embeddings" if name == embed_backend else "has no role"
            yield f"{name} {state}. To talk through it, name it in SPEAK_LLM."
    if embed_backend and not backends[embed_backend].local:
        yield f"EMBED_LLM names a cloud: {embed_backend} is sent the messages that Lyra indexes."
    if variables.text("EMBED_MODEL") and not embed_backend:
        yield "EMBED_MODEL: ignored, because EMBED_LLM names no server. The built-in one is used."
    if unused := [name for name in variables.names() if _UNUSED.fullmatch(name)]:
        yield f"{', '.join(unused)}: not needed, since Lyra is one service."
