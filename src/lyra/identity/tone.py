"""How mood and drives show in a reply."""

from lyra.identity.mood import AT_REST, DRIVES, Levels
from lyra.language.moments import Moment

MARKED = 0.14  # a level this far from rest is put into words
_BRIGHT = "You are in good spirits, and may be playful."
_SUBDUED = "You are in a quiet, serious mood; keep that as gentleness, never as their burden."
_DRIVEN = {
    "curiosity": "You are curious just now: follow the interesting thread.",
    "care": "They have had a hard time lately, so go gently.",
    "order": "You want things in order: steer towards one clear next step.",
}


def sentence(levels: Levels, moment: Moment) -> str:
    """Empty at rest. Their pain or heat comes before her good spirits and her curiosity."""
    if moment.distress:
        return ""
    off, grave = _from_rest(levels), _is_grave(moment)
    mood = _SUBDUED if off["cheer"] <= -MARKED else _BRIGHT if off["cheer"] >= MARKED else ""
    drive = max((d for d in DRIVES if not (grave and d == "curiosity")), key=off.__getitem__)
    said = ["" if grave and mood == _BRIGHT else mood, _DRIVEN[drive] * (off[drive] >= MARKED)]
    return " ".join(filter(None, said))


def verbosity(levels: Levels, moment: Moment) -> float:
    off = _from_rest(levels)
    own = 1.3 * off["energy"] + 1.2 * off["curiosity"] - 0.8 * off["order"]
    ceiling = -0.5 if moment.hurried else 0.0 if _is_grave(moment) else 1.0
    return round(max(-1.0, min(ceiling, own)), 2)


def _is_grave(moment: Moment) -> bool:
    return moment.distress or moment.low or moment.tilted or moment.hurried


def _from_rest(levels: Levels) -> Levels:
    return {name: levels[name] - rest for name, rest in AT_REST.items()}
