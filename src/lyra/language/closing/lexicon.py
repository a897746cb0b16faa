"""The words of errands: what is done, and to what."""

import re
from functools import lru_cache
from typing import NamedTuple

from lyra.language.text.terms import fold, terms

# Each line holds ways to say one act. A verb may be in several.
_ACTS = """
    call phone ring speak talk chat catch contact reach facetime chase ask tell
    email text message write reply answer respond send contact tell chase ask ping invite rsvp thank
    send post mail ship circulate submit file hand deliver drop forward upload lodge fire turn give
    email send submit forward
    buy order purchase grab pick collect fetch restock stock acquire arrive refill
    book schedule reserve arrange organise organize make confirm set
    pay settle transfer wire clear send venmo repay reimburse
    renew extend update replace submit
    apply submit register sign enrol enroll fill file complete join
    cancel unsubscribe end stop close terminate quit kill
    fix repair mend patch replace change swap service install fit seal
    clean wash scrub tidy clear vacuum hoover sweep wipe empty declutter organise organize mop
    return send give bring drop take hand
    write rewrite redo draft prepare prep make complete type update finalise finalize
    check review read look test inspect proofread verify
    mark grade correct
    cut mow trim prune
    bake cook make
    visit see attend meet
    study revise practise practice learn rehearse
    hang mount install put assemble build
    move reschedule change
    sell list
    water
    feed
    paint
    print
    wrap
    pack
    charge
    walk
    find
    lose
    break
    borrow
    download
    measure
    choose
    use
    eat
    wear
    open
    receive
    watch
    park
    drive
    present
"""
_SAME = """
    mum mom mother mam mama mummy|dad father papa|grandma granny gran nan nana grandmother
    |grandpa grandad granddad grandfather|bin trash rubbish garbage|tap faucet|lawn grass
    |doctor gp doc dr|dentist dental|car vehicle|present gift|parcel package|flight plane
    |prescription meds medication medicine pills|vaccination vaccine jab shot booster vax
    |tyre tire|licence license|cv resume|fridge refrigerator|bike bicycle|sofa couch|tv telly
    |photo picture pic|slides deck presentation|subscription sub membership|certificate cert
    |electricity electric power energy
    |birthday bday|laundry washing|sister sis|brother bro|haircut hair
"""
# These name no errand in particular.
_LIGHT = """
    get go do need want must gotta remind reminder remember forget due sort finish start thing stuff
    appointment appt deadline new next last today tonight tomorrow yesterday morning afternoon
    evening night day week weekend month time monday tuesday wednesday thursday friday saturday
    sunday finally already actually really back away now ago earlier early late soon later one two
    yet still anymore anyway tho though btw fyi lol haha ok okay oh yay ugh yes yeah yep well please
    pls thanks ty hey phew like right good great whole entire stupid damn bloody old little big
    online anyway instead longer end first another extra hour way every everything total officially
    safely properly successfully myself never ever even much many lot bit cant wont isnt nvm
    pointless irrelevant fresh spare live idea mean keep try expire run done s u
"""
_PAST = {
    "rang": "ring",
    "rung": "ring",
    "swept": "sweep",
    "fed": "feed",
    "hung": "hang",
    "knives": "knife",
    "shelves": "shelf",
    "rewrote": "rewrite",
}
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")


def _families() -> dict[str, frozenset[int]]:
    found: dict[str, frozenset[int]] = {}
    for number, line in enumerate(_ACTS.splitlines()):
        for verb in terms(line):
            found[verb] = found.get(verb, frozenset()) | {number}
    return found


ACTS = _families()
DUE = "due"  # stands for the act of a title such as "rent is due"
_MEETS_A_DEADLINE = frozenset([DUE, *terms("pay settle renew submit file hand send return post")])
LIGHT = frozenset(terms(_LIGHT))
_USUAL = {term: terms(group)[0] for group in _SAME.split("|") for term in terms(group)}


class Word(NamedTuple):
    text: str
    term: str  # empty if it carries no meaning


def read(text: str) -> list[Word]:
    return [word for said in _WORD.findall(fold(text)) for word in _words(said)]


@lru_cache(maxsize=20_000)
def _words(said: str) -> tuple[Word, ...]:
    found = terms(_PAST.get(said, said)) or [""]
    return tuple(Word(said, "" if term in LIGHT else _USUAL.get(term, term)) for term in found)


def akin(one: str, other: str) -> bool:
    """Whether two verbs may name one act."""
    if DUE in (one, other):
        return {one, other} <= _MEETS_A_DEADLINE
    return one == other or bool(ACTS.get(one, frozenset()) & ACTS.get(other, frozenset()))
