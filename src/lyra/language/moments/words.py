"""The moment that a message's own words suggest."""

import math
from pathlib import Path
from typing import get_args

from lyra.language.claims import Embed
from lyra.language.linear import Linear
from lyra.language.moments.danger import names_danger
from lyra.language.moments.features import excerpt, features
from lyra.language.moments.shapes import Kind, Moment

KINDS: tuple[Kind, ...] = get_args(Kind)
FLAGS = ("tilt", "urgent", "distress", "glad", "hurt")
MODELS = {
    name: Linear(Path(__file__).with_name("weights") / f"{name}.json") for name in (*KINDS, *FLAGS)
}
ALARM = 0.4  # below even odds, since to miss danger is worse than to ask in vain


def from_words(text: str, embed: Embed | None) -> Moment:
    said = excerpt(text)
    found, vector = features(said), embed([said])[0] if embed else None
    odds = {name: model.odds(found, vector) for name, model in MODELS.items()}
    chance = {name: 1 / (1 + math.exp(-odds[name])) for name in FLAGS}
    kind, sentiment = max(KINDS, key=odds.__getitem__), chance["glad"] - chance["hurt"]
    grave = kind in ("emotional", "existential") and "<joking>" not in found
    distress = names_danger(text) or (grave and chance["distress"] >= ALARM)
    if distress:
        kind, sentiment = kind if grave else "emotional", min(sentiment, -0.8)
    tilt, urgency = round(chance["tilt"], 2), round(chance["urgent"], 2)
    return Moment(kind, round(sentiment, 2), tilt, urgency, distress)
