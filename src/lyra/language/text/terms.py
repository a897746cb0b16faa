"""Words as the text index holds them. Done here, so that every database finds the same."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import Stemmer

_LONGEST = 128
_HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
# With Thai, Lao, kana and Hangul, whose particles cling to the word.
_UNSPACED = f"{_HAN}\u0e01-\u0eff\u3041-\u30fa\u30fc\uac00-\ud7a3\uff66-\uff9f"
# `\w` lacks combining marks, which would split the words of Indic scripts.
_LETTERS = (
    rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff])+"
)
_WORD = re.compile(rf"[{_UNSPACED}]{{1,64}}|{_LETTERS}(?:[-_./:@'’]{_LETTERS}){{0,12}}")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:[-_./:@'][A-Za-z0-9]+){0,12}")  # the same, but quicker
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_STOP_WORDS = """
    a about after again all also am an and any are aren't as at be because been before being both
    but by can can't could couldn't did didn't do does doesn't doing don't during each for from
    had hadn't has hasn't have haven't having he he'd he'll he's her here hers herself him himself
    his how i i'd i'll i'm i've if in into is isn't it it's its itself just let's me more most my
    myself no nor not of off on once only or other our ours ourselves out over own same she she'd
    she'll she's should shouldn't so some such than that that's the their theirs them themselves
    then there there's these they they'd they'll they're they've this those through to too under
    until up us very was wasn't we we'd we'll we're we've were weren't what what's when where
    where's which while who who's whom whose why will with won't would wouldn't you you'd you'll
    you're you've your yours yourself im ive dont didnt whats thats
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
# Forms that a stemmer cannot trace: "where did I buy it?" must find "I bought it".
_FORMS = """
    go:went,gone buy:bought take:took,taken make:made get:got,gotten see:saw,seen meet:met win:won
    lose:lost run:ran begin:began,begun write:wrote,written find:found give:gave,given come:came
    leave:left build:built sell:sold break:broke,broken spend:spent eat:ate,eaten drink:drank
    drive:drove,driven fly:flew,flown teach:taught think:thought tell:told say:said feel:felt
    keep:kept pay:paid send:sent speak:spoke,spoken swim:swam sing:sang,sung draw:drew,drawn
    grow:grew,grown choose:chose,chosen bring:brought catch:caught hear:heard hold:held know:knew
    ride:rode sleep:slept wear:wore,worn lend:lent hide:hid,hidden steal:stole,stolen
    forget:forgot,forgotten become:became child:children person:people man:men woman:women
    foot:feet tooth:teeth mouse:mice
"""
_IRREGULAR = {
    form: entry.partition(":")[0]
    for entry in _FORMS.split()
    for form in entry.partition(":")[2].split(",")
}
_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def fold(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare).lower().translate(_PLAIN_LETTERS)


def lowered(text: str) -> str:
    """Of the same length. Patterns find in it what IGNORECASE would, in far less time."""
    return text.replace("İ", "i").lower().replace("ı", "i").replace("ſ", "s")


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    found = (_ASCII_WORD if text.isascii() else _WORD).findall(text)
    return [term for word in found for term in _terms_of(word[:_LONGEST])]


def words(text: str) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """The start, end and terms of each word that carries meaning."""
    for match in _WORD.finditer(text):
        if found := _terms_of(match[0][:_LONGEST]):
            yield match.start(), match.end(), found


@lru_cache(maxsize=50_000)
def _terms_of(word: str) -> tuple[str, ...]:
    word = fold(word)
    if word in STOP_WORDS:
        return ()
    if re.match(f"[{_UNSPACED}]", word):
        # No spaces mark their words, so pairs stand in; a lone Han character can be a word too.
        pairs = [word[i : i + 2] for i in range(len(word) - 1)]
        return (*pairs, *re.findall(f"[{_HAN}]", word)) or (word,)
    parts = [part for part in re.split(r"[-_./:@ ]+", word) if part]
    if len(parts) == 1 and word.isalpha():
        return (_stem(word),)
    stems = [_stem(part) for part in parts if part not in STOP_WORDS]
    # An identifier is also kept whole, so that "QX-4471" beats "QX-9000, item 4471".
    if len(parts) > 1 and re.search(r"[\d_./:@]", word):
        stems.append(_bare("".join(parts)))
    return tuple(filter(None, stems))


def _stem(word: str) -> str:
    with _stemmer_lock:
        return _bare(_stemmer.stemWord(_IRREGULAR.get(word, word)))


def _bare(word: str) -> str:
    return "".join(c for c in word if c.isalnum() or unicodedata.category(c)[0] == "M")
