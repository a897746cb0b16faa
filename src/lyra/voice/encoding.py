"""Examples as tokens."""

from typing import Any, NamedTuple

from lyra.voice.shapes import Chat, Example

PROTECTED = 2  # the note with the draft and the memories, and the user's message


class Encoded(NamedTuple):
    tokens: list[int]
    reply: int  # how many of the last tokens are the reply, with its end mark


def prompt_tokens(tokenizer: Any, prompt: Chat) -> list[int]:
    text = tokenizer.apply_chat_template(list(prompt), tokenize=False, add_generation_prompt=True)
    return list(tokenizer(text, add_special_tokens=False).input_ids)


def encode(tokenizer: Any, example: Example, longest: int) -> Encoded | None:
    """Old history gives way first. None if it is still too long: a cut reply would teach cuts."""
    words = tokenizer(example.reply, add_special_tokens=False, split_special_tokens=True)
    reply, prompt = [*words.input_ids, tokenizer.eos_token_id], list(example.prompt)
    while len(tokens := prompt_tokens(tokenizer, prompt)) + len(reply) > longest:
        if len(prompt) <= 1 + PROTECTED:
            return None
        del prompt[1 : 1 + max(1, (len(prompt) - 1 - PROTECTED) // 2)]
    return Encoded(tokens + reply, len(reply))
