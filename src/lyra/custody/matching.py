"""Whether a text holds some words. No model and no ranking, so the answer can be foreseen."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache

import Stemmer

from lyra.errors import InvalidInput
from lyra.language.text.terms import STOP_WORDS, fold, terms

MAX_CHARS = 1000
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff"
)
_MARKS = "\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff"
_RUN = re.compile(rf"[{_UNSPACED}]+|\d+|(?:[^\W\d_{_UNSPACED}]|[{_MARKS}])+")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_HUMP = re.compile(r"(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ])|(?<=[A-Z])(?=[A-Z][a-z])")
# "don't" does not name Don, and nor does a pasted "\n" belong to the word after it.
_NO_WORD = re.compile(r"\b[a-z]{2,6}n['’]t\b|['’](?:s|d|m|ll|re|ve)\b|\\[nrt]", re.IGNORECASE)
# In an address or a tag, words are run together.
_GLUED = re.compile(r"[@#]\w|://|\w\.[a-z]{2}")
_GLUED_CHARS = 5
_ENDINGS = ("s", "es", "ies", "ed", "ied", "ing")
_NEVER_NAMES = ("i", "a", "an", "the", "my", "our")
_BY_SCRIPT = (("[а-я]", "russian"), ("[α-ω]", "greek"), ("[\u0621-\u064a]", "arabic"))


class Words:
    """Matches what holds all of the words, in any order."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARS:
            raise InvalidInput(f"The words to forget are limited to {MAX_CHARS:,} characters.")
        given = _RUN.findall(_NO_WORD.sub(" ", unicodedata.normalize("NFKC", text)))
        self.given = list(dict.fromkeys([*filter(_counts, given)] or given))
        self._wanted = frozenset(map(fold, self.given))
        if not self._wanted:
            raise InvalidInput("Name at least one word to forget.")
        self._in_chunk = lru_cache(maxsize=200_000)(self._found_in)

    def __call__(self, *values: object) -> bool:
        chunks = {chunk for text in strings(values) for chunk in text.split()}
        return self._wanted == frozenset().union(*map(self._in_chunk, chunks))

    def _found_in(self, chunk: str) -> frozenset[str]:
        chunk = unicodedata.normalize("NFKC", chunk)
        runs = {*_RUN.findall(_NO_WORD.sub(" ", chunk))}
        if "\\" in chunk:  # C:\temp has no tab in it
            runs.update(_RUN.findall(chunk))
        held = {fold(word) for run in runs for word in (run, *_HUMP.split(run))}
        glued = fold(chunk) if _GLUED.search(chunk) else ""
        return frozenset(
            w
            for w in self._wanted
            if any(_same(w, word) for word in held)
            or (w in glued and len(w) >= _GLUED_CHARS and w.isalpha())
        )


def strings(value: object) -> Iterator[str]:
    """The texts and numbers in a JSON value, keys included."""
    if isinstance(value, Mapping):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple):
        for part in value:
            yield from strings(part)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _counts(word: str) -> bool:
    """ "Will" is a name where "will" is not."""
    return fold(word) not in STOP_WORDS or (word[0].isupper() and fold(word) not in _NEVER_NAMES)


def _same(wanted: str, word: str) -> bool:
    if _IS_UNSPACED.match(wanted):
        return wanted in word
    if wanted == word or word == wanted + "s":
        return True
    if len(word) > 100 or _stem(wanted) != _stem(word):
        return False
    # A stemmer also joins "universe" with "university", which is no inflection.
    return not word.isascii() or bool(_bases(wanted) & _bases(word))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    for letters, language in _BY_SCRIPT:
        if re.match(letters, word):
            return str(Stemmer.Stemmer(language, 0).stemWord(word))
    return "".join(terms(word)) or word


def _bases(word: str) -> set[str]:
    bare = {word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending)}
    found = {word, *(form for b in bare for form in (b, b + "e", b + "y", b[:-1]))}
    stem = _stem(word)
    irregular = not word.startswith(stem[:-1]) or word.endswith(("ren", "en", "t", "id"))
    return found | {stem} if irregular else found
