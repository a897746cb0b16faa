"""Whether a message is in English, which is all that the rules can read."""

import re

from lyra.language.dates.words import MONTHS, SPELLINGS, WEEKDAYS
from lyra.language.text.terms import STOP_WORDS

_EVERYDAY = """
    ok okay yes yeah yep yup nope nah please pls thanks thank thx hi hey hello bye morning evening
    afternoon night today tomorrow tonight yesterday week month year day days time good great nice
    cool fine bad lol haha ugh wow oh sorry sure well really now next last new get got go going
    went make need want know think like love see tell give take put set add done one two three back
    much many lot still never always every everything something anything nothing might must help
    write explain show find look feel feeling work works working call called said say thing things
    way right wrong long best better little bit people home u ur cant wont its id ill theyre noon
    meeting remind reminder sounds perfect maybe actually btw gonna gotta wanna between without
"""
# English words that are as common in another language.
_SHARED = (
    "a i in is me an am so no to do on her over was of we as at for be he by had die also will"
)
_ENGLISH = {*STOP_WORDS, *_EVERYDAY.split(), *WEEKDAYS, *MONTHS, *SPELLINGS} - {*_SHARED.split()}
_FOREIGN = frozenset(
    """
    el la los las que de del en una un por para con es mi se y al lo le les et je des du est pas
    une pour moi il di che per alle della sono e o os um uma com eu meu minha em der das und ich
    ist nicht ein eine einen mich mir um zu auf für den wie het een ik om voor van niet mijn wat er
    og jeg til det på med mig att och är som bir için ve mı mu bu nie się na w z ja oui si
    """.split()
)
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")


def is_english(text: str) -> bool:
    """A few words with no sign either way are not known to be."""
    words = _WORD.findall(text[:2000].lower().replace("’", "'"))
    english = sum(word in _ENGLISH for word in words)
    shared = sum(word in _SHARED.split() for word in words)
    foreign = sum(word in _FOREIGN or not word.isascii() for word in words)
    if english or foreign:
        return english + shared / 2 > foreign and (bool(english) or shared > 2 * foreign)
    return not words or bool(shared) or any(re.search(r"(?:ing|ed|ly|tion)$", w) for w in words)
