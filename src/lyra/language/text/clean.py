"""Tidying text from outside, so that it can be stored, shown or parsed."""

import re

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# Servers read these as the end of one speaker's turn, so quoted text could forge the next.
_TURN_MARKS = re.compile(r"<(?=\|\w{1,30}\|>|(?:start|end)_of_turn>)|\[(?=/?INST\])")


def clean(text: str) -> str:
    """Without NUL, which PostgreSQL refuses, and lone surrogates, which are not Unicode."""
    if not _UNSTORABLE.search(text):
        return text
    paired = text.replace("\0", "").encode("utf-16", "surrogatepass")
    return paired.decode("utf-16", "replace")


def one_line(text: str, limit: int) -> str:
    """At most `limit` characters, cut at a word where there is one."""
    line = " ".join(text[: limit * 10].split())
    if len(line) <= limit:
        return line
    head = line[: limit - 1]
    return (head.rpartition(" ")[0] if " " in head[limit // 2 :] else head) + "…"


def json_in(reply: str) -> str:
    """The object in a model's reply. Some put a fence or a sentence around it."""
    return reply[reply.find("{") : reply.rfind("}") + 1]


def bare(text: str) -> str:
    """Its letters and digits, by which it is known however a prompt has quoted it."""
    return "".join(filter(str.isalnum, text))


def defused(text: str) -> str:
    """Safe to quote in a prompt."""
    return _TURN_MARKS.sub(r"\g<0> ", text)
