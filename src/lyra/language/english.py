"""Whether a message is in English, which is all that the rules can read."""

import re
from collections.abc import Callable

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
_SHARED = frozenset(
    """
    a i in is me an am so no to do on her over was of we as at for be he by had die also will
    alarm timer event
    """.split()
)
_ENGLISH = {*STOP_WORDS, *_EVERYDAY.split(), *WEEKDAYS, *MONTHS, *SPELLINGS} - _SHARED
_FOREIGN = frozenset(
    """
    el la los las que de del en una un por para con es mi se y al lo le les et je des du est pas
    une pour moi il di che per alle della sono e o os um uma com eu meu minha em der das und ich
    ist nicht ein eine einen mich mir um zu auf für den wie het een ik om voor van niet mijn wat er
    og jeg til det på med mig att och är som bir için ve mı mu bu nie się na w z ja oui si
    """.split()
)
_ENDING = re.compile(r"\w{3}(?:ed|ly|ght|ness)$")
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")


def is_english(text: str, knows: Callable[[str], bool]) -> bool:
    """`knows` tells of more English words. What is mostly unknown counts as not English."""
    words = _WORD.findall(text[:2000].lower().replace("’", "'"))
    foreign = [word for word in words if word in _FOREIGN or not word.isascii()]
    shared = [word for word in words if word in _SHARED]
    others = [word for word in words if word not in _SHARED and word not in foreign]
    english = sum(
        w in _ENGLISH or knows(w.replace("'", "")) or bool(_ENDING.search(w)) for w in others
    )
    if len(words) < 2 or (foreign and not _ENGLISH.intersection(others)):
        return not foreign
    known, plainly = english + len(shared) / 2, bool(_ENGLISH.intersection(others))
    return known > len(foreign) <= english and known >= len(words) / (4 if plainly else 2)
