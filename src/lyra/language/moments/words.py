"""The moment that a message's own words suggest."""

import math
from pathlib import Path
from typing import get_args

from lyra.language.claims import Embed
from lyra.language.linear import Linear
from lyra.language.moments.danger import is_idiom, names_danger
from lyra.language.moments.features import excerpt, features
from lyra.language.moments.shapes import Kind, Moment

KINDS: tuple[Kind, ...] = get_args(Kind)
FLAGS = ("tilt", "urgent", "distress", "glad", "hurt")
MODELS = {
    name: Linear(Path(__file__).with_name("weights") / f"{name}.json") for name in (*KINDS, *FLAGS)
}
# The chance of distress that counts. To miss danger is worse than to ask in vain.
HINTED, UNHINTED = 0.2, 0.4


def from_words(text: str, embed: Embed | None) -> Moment:
    said = excerpt(text)
    found, vector = features(said), embed([said])[0] if embed else None
    odds = {name: model.odds(found, vector) for name, model in MODELS.items()}
    chance = {name: 1 / (1 + math.exp(-odds[name])) for name in FLAGS}
    kind, sentiment = max(KINDS, key=odds.__getitem__), chance["glad"] - chance["hurt"]
    grave = kind in ("emotional", "existential")
    # With neither a hint nor the embedder, there are only everyday words to go by.
    bar = HINTED if "<ominous>" in found and grave else UNHINTED if embed else math.inf
    # Good cheer clears a message only if nothing hints at danger: a farewell can be calm.
    cheerful = sentiment >= 0 and "<ominous>" not in found
    light = cheerful or "<joking>" in found or is_idiom(said)
    distress = names_danger(text) or (chance["distress"] >= bar and not light)
    if distress:
        kind, sentiment = kind if grave else "emotional", min(sentiment, -0.8)
    tilt, urgency = round(chance["tilt"], 2), round(chance["urgent"], 2)
    return Moment(kind, round(sentiment, 2), tilt, urgency, distress)
