"""Asking a capable model for a summary."""

import json
from collections.abc import Callable, Mapping
from importlib.resources import files
from string import Template

from lyra.language.text.clean import clean
from lyra.language.text.gist import PER_SENTENCE, opening
from lyra.language.text.tokens import count_tokens, shorten
from lyra.llm.gateway import Gateway
from lyra.llm.protocol import BackendError, Limits, Message, Prompt, Sampling
from lyra.memory.summaries.summary import Summary
from lyra.memory.summaries.talk import Line
from lyra.settings import Role

MOST_READ = 12_000  # tokens of talk in one call
PER_MESSAGE = 10  # tokens of JSON around it


async def write(
    gateway: Gateway,
    notes: Summary,
    said: Mapping[Line, str],
    tokens: int,
    *,
    whole: bool,
    local_only: bool,
    still_shareable: Callable[[], bool],
) -> tuple[Summary, int]:
    """The summary, and how many messages it takes in: the first that fit, or the `whole` lot.

    Raises `NoCapableModel` if there is none, and `BackendError` for an outage.
    """
    wording = files(__package__).joinpath("writing.md").read_text(encoding="utf-8")
    rules = Template(wording.strip()).substitute(words=tokens // 2 - 15)
    texts: list[str] = []

    def build(limits: Limits) -> Prompt:
        reply = min(limits.context // 4, 4000)  # some of it may go on thinking
        room = min(limits.context - reply - count_tokens(rules) - 60, MOST_READ)
        so_far = notes.extended({}, room // 2)
        fit = _shared_out if whole else _first
        texts[:] = fit(list(said.values()), room - so_far.tokens)
        asked = {
            "notes": [*filter(None, [so_far.account]), *({"user": q} for q in so_far.quotes)],
            "talk": [
                {"user" if line.role == "user" else "Lyra": text}
                for line, text in zip(said, texts, strict=False)
            ],
        }
        # A cloud's turn may come long after the job began.
        private = local_only or not (limits.local or still_shareable())
        material = Message("user", json.dumps(asked, ensure_ascii=False), local_only=private)
        return Prompt((Message("system", rules), material), Sampling(reply, temperature=0))

    answer = await gateway.complete(Role.SUMMARIES, build, capable=True, local_only=local_only)
    account = opening(clean(answer).strip(), tokens - PER_SENTENCE)
    if not any(map(str.isalnum, account)):
        raise BackendError("the model's summary was empty")
    return Summary(account), len(texts)


def _first(texts: list[str], tokens: int) -> list[str]:
    kept: list[str] = []
    longest = tokens // 4
    for text in texts:
        short = shorten(text, longest)
        tokens -= count_tokens(short) + PER_MESSAGE
        if tokens < 0 and kept:
            break
        kept.append(short)
    return kept


def _shared_out(texts: list[str], tokens: int) -> list[str]:
    """What short messages leave over goes to the long ones."""
    result = list(texts)
    for done, n in enumerate(sorted(range(len(texts)), key=lambda n: len(texts[n]))):
        result[n] = opening(texts[n], tokens // (len(texts) - done) - PER_MESSAGE)
        tokens -= count_tokens(result[n]) + PER_MESSAGE
    return result
