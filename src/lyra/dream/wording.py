"""Asking a capable model to word a thought, and believing only what its quotes bear out."""

import json
import re
from importlib.resources import files

from pydantic import BaseModel, ValidationError

from lyra.dream.concerns import names_it
from lyra.dream.thoughts import NARRATIVE, Thought
from lyra.language.text.clean import clean, json_in
from lyra.language.text.terms import fold, terms
from lyra.language.text.tokens import count_tokens
from lyra.llm.protocol import Limits, Message, Prompt, Sampling

NARRATIVE_TOKENS, THREAD_TOKENS = 200, 100
BORNE_OUT = 0.4  # the share of its words that must be the sources'
_NAME_OR_NUMBER = re.compile(r"(?<=[^.!?:] )(?!I\b)[A-Z]\w+|\d+")
_SCHEMA = {
    "type": "object",
    "additionalProperties": False,
    "properties": {
        "text": {"type": "string"},
        "sources": {"type": "array", "items": {"type": "integer"}},
    },
    "required": ["text", "sources"],
}


class _Answer(BaseModel):
    text: str
    sources: list[int]


def prompt(thought: Thought, limits: Limits, *, local_only: bool) -> Prompt:
    parts = (files(__package__).joinpath(f"{name}.md") for name in (thought.kind, "rules"))
    rules = "\n".join(part.read_text(encoding="utf-8").strip() for part in parts)
    asked = json.dumps({"topic": thought.topic, "quotes": _numbered(thought)}, ensure_ascii=False)
    messages = (Message("system", rules), Message("user", asked, local_only=local_only))
    return Prompt(messages, Sampling(min(limits.context // 4, 4000), temperature=0), schema=_SCHEMA)


def believed(reply: str, thought: Thought) -> str | None:
    try:
        answer = _Answer.model_validate_json(json_in(reply))
    except ValidationError:
        return None
    text, quotes = " ".join(clean(answer.text).split()), _numbered(thought)
    longest = NARRATIVE_TOKENS if thought.kind == NARRATIVE else THREAD_TOKENS
    if not answer.sources or not quotes.keys() >= {*answer.sources} or count_tokens(text) > longest:
        return None
    if thought.topic and not names_it(text, [thought.topic]):
        return None
    told = " ".join([thought.topic, *(quotes[n] for n in answer.sources)])
    known = set(re.findall(r"[^\W\d]+|\d+", fold(told)))
    if not all(fold(word) in known for word in _NAME_OR_NUMBER.findall(text)):
        return None
    own = set(terms(text))
    return text if own and len(own & set(terms(told))) >= BORNE_OUT * len(own) else None


def _numbered(thought: Thought) -> dict[int, str]:
    return {
        n: f"{source.at:%A} {source.at.day} {source.at:%B %Y}: {source.quote}"
        for n, source in enumerate(thought.sources, 1)
    }
