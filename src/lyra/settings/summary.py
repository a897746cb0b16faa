"""Who does what, in a few lines that hold no secret."""

from lyra.settings import EMBEDDED, Settings


def role_lines(settings: Settings) -> list[str]:
    groups: dict[tuple[str, ...], list[str]] = {}
    for role, chain in settings.roles.items():
        groups.setdefault(chain, []).append(role.name.lower())
    lines = [
        f"{', '.join(roles) if len(groups) > 1 else 'all roles'}: "
        + (", then ".join(_label(settings, name) for name in chain) or "no model")
        for chain, roles in groups.items()
    ]
    if settings.embed_backend:
        label = _label(settings, settings.embed_backend, settings.embed_model)
        lines.append(f"embeddings: {label}")
    return lines


def _label(settings: Settings, name: str, model: str | None = None) -> str:
    if name == EMBEDDED:
        return f"{name} ({settings.embedded_model or 'built in'})"
    backend = settings.backends[name]
    facts = ", ".join(filter(None, [model or backend.model, "" if backend.local else "cloud"]))
    return f"{name} ({facts})" if facts else name
