"""One training run, from examples to an adapter and a report."""

import hashlib
import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lyra.errors import InvalidInput
from lyra.language.text.clean import one_line
from lyra.voice import starter
from lyra.voice.encoding import Encoded, encode
from lyra.voice.plan import Plan, split
from lyra.voice.pupil import Pupil
from lyra.voice.shapes import Example, Scene, Stage
from lyra.voice.shelf import ADAPTER
from lyra.voice.survival import Survival, survival

PROBED_AT_ONCE = 12
Tell = Callable[[str], None]


@dataclass(frozen=True)
class Side:
    loss: float
    survival: Survival
    replies: list[str]  # to the probes


@dataclass(frozen=True)
class Report:
    learnt: int
    held_out: int
    too_long: int
    steps: int
    device: str
    base: Side
    trained: Side


def train(
    examples: Sequence[Example], base: Path, plan: Plan, folder: Path, stage: Stage, tell: Tell
) -> Report:
    """Goes on from a checkpoint in `folder`, if that is of the same examples and plan."""
    try:
        pupil = Pupil(base, plan)
        tokens = {id(e): t for e in examples if (t := encode(pupil.tokenizer, e, plan.longest))}
    except Exception as error:  # each library has its own kinds, and tokenizers has none
        cause = f"{type(error).__name__}: {one_line(str(error), 300)}"
        raise InvalidInput(f"{plan.base} cannot be used as a base model ({cause}).") from None
    if too_long := len(examples) - len(tokens):
        tell(f"Left out {too_long} that are over {plan.longest} tokens; see --longest.")
    learn, held = (
        [tokens[id(e)] for e in side] for side in split([e for e in examples if id(e) in tokens])
    )
    batches = _batches(learn, plan)
    checkpoint = folder / f"checkpoint-{_fingerprint(batches, plan)}.pt"
    done = pupil.resume(checkpoint) if checkpoint.is_file() else 0
    tell(f"Training on {len(learn)} replies, with {len(held)} held out, on {pupil.device}.")
    if done:
        tell(f"Going on from step {done}.")
    for step, batch in enumerate(batches[done:], done + 1):
        loss = pupil.learn(batch, _rate(plan.rate, step, len(batches)))
        if not math.isfinite(loss):
            raise InvalidInput(f"The loss ran away at step {step}. Try a lower --rate.")
        if step % plan.checkpoint_every == 0 or step == len(batches):
            pupil.keep(checkpoint, step)
        tell(f"Step {step} of {len(batches)}: loss {loss:.2f}")
    pupil.save(folder / ADAPTER)

    probes, sides = starter.probes()[: plan.probes], []
    for is_base in (True, False):
        tell(f"Measuring the {'base model' if is_base else 'trained voice'}.")
        sides.append(_measure(pupil, held, probes, stage, base=is_base))
    for stale in folder.glob("checkpoint-*"):
        stale.unlink()
    return Report(len(learn), len(held), too_long, len(batches), pupil.device, *sides)


def _batches(examples: Sequence[Encoded], plan: Plan) -> list[list[Encoded]]:
    steps = plan.steps or math.ceil(plan.epochs * len(examples) / plan.batch)
    chance, order = random.Random(plan.seed), list[Encoded]()
    while len(order) < steps * plan.batch:
        order += chance.sample(examples, len(examples))
    return [order[at : at + plan.batch] for at in range(0, steps * plan.batch, plan.batch)]


def _fingerprint(batches: Sequence[Sequence[Encoded]], plan: Plan) -> str:
    """So that nothing forgotten since a checkpoint comes back through it."""
    digest = hashlib.sha256(repr(replace(plan, probes=0, checkpoint_every=0)).encode())
    for batch in batches:
        digest.update(repr(batch).encode())
    return digest.hexdigest()[:16]


def _rate(most: float, step: int, steps: int) -> float:
    """Up over the first tenth, then down."""
    warm = max(1, steps // 10)
    return most * min(step / warm, (steps - step + 1) / (steps - warm + 1))


def _measure(
    pupil: Pupil, held: Sequence[Encoded], probes: Sequence[Scene], stage: Stage, *, base: bool
) -> Side:
    replies: list[str] = []
    for start in range(0, len(probes), PROBED_AT_ONCE):
        replies += pupil.say([*map(stage, probes[start : start + PROBED_AT_ONCE])], base=base)
    kept = survival((p.said, p.draft, reply) for p, reply in zip(probes, replies, strict=True))
    return Side(pupil.loss(held, base=base), kept, replies)
