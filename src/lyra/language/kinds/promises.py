"""Whether a model's reply claims or promises something that only code can do, or nothing can."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from lyra.language.cues import cue, plain
from lyra.language.dates import When
from lyra.language.dates.checking import only_one

_WILL = r"i(?:'ll| will|'m going to| am going to)(?: \w+ly| be sure to| make sure to| also)?"
_HAVE = r"i(?:'ve| have)?(?: just| now| also| already| gone ahead and)?"
_MADE = r"(?:set|created|scheduled|added|made|started|opened|saved|put)(?: up)?"
_IS = r"(?: is|'s| are| has been| have been| was)?(?: now| all)?"
_ABROAD = (
    r"te (?:lo |la )?(?:recuerdo|recordaré|aviso|avisaré)|recordatorio (?:creado|configurado"
    r"|puesto)"
    r"|(?:ich )?erinnere? (?:ich )?dich|werde dich (?:\S+ ){0,8}erinnern|erinnerung (?:ist )?ge\w+t"
    r"|je (?:te|vous) (?:le )?rappell?erai|rappel (?:est )?(?:créé|programmé)"
    r"|t[ei] (?:lo )?ricorderò"
    r"|promemoria impostato|vou te lembrar|lembrete (?:criado|definido)|ik (?:zal|herinner) je"
    r"(?= (?:\S+ ){0,8}(?:herinneren|eraan))|jeg (?:skal nok |vil )?minder? dig|jag påminner dig"
    r"|hatırlatacağım|przypomnę|напомню"
)
_CLAIMS = {
    "outside": cue(
        rf"(?:{_HAVE} (?:sent|forwarded)|{_WILL} (?:send|forward)) (?:\w+ ){{0,3}}(?:e-?mail|text"
        rf"|invite|invitation|sms)(?! below)|{_HAVE} (?:e-?mailed|texted|phoned)"
        rf"|{_WILL} (?:e-?mail|text|phone) (?!you)\w+|{_HAVE} (?:booked|reserved|purchased|ordered)"
        r" (?:you |it\b|an? |the |your )(?!reminder|list|steps|items)"
        rf"|e-?mail{_IS} sent"
    ),
    "reminder": re.compile(
        cue(
            rf"{_WILL} (?:remind|ping|nudge|notify|alert|wake|check (?:in|on you|back)|give you an?"
            r"(?: \w+)? (?:nudge|ping|shout|reminder|heads.up|poke)"
            r"|send you an?(?: \w+)? (?:reminder"
            r"|nudge|notification)|set (?:up )?(?:an?|the|that) (?:reminder|alarm|timer))"
            rf"|{_HAVE} {_MADE} (?:you )?(?:an?|the|your|that)(?: [\w:-]+){{0,2}} (?:reminder"
            rf"|alarm|timer)"
            rf"|(?<!no )(?:reminder|alarm|timer){_IS} (?:set|created|scheduled|added)"
            r"|(?:added|put|it'?s|that'?s) (?:[\w']+ ){0,5}(?:to|in|on) your (?:calendar|reminders"
            r"|agenda|schedule|diary)|you(?:'ll| will) (?:get|receive) an? (?:reminder|nudge)"
            rf"|consider yourself reminded|{_ABROAD}"
        ).pattern
        + r"|(?:会|將|将).{0,20}提醒[你您]|(?:提醒|闹钟)已|リマインドします|設定しました",
        re.IGNORECASE,
    ),
    "project": cue(
        rf"{_HAVE} {_MADE} (?:an?|the|your)(?: [\w']+){{0,3}} project|project{_IS} (?:created"
        rf"|started|set up)"
    ),
    "note": cue(
        rf"(?:{_HAVE} )?(?:saved|added) (?:[\w']+ ){{0,4}}(?:as|to|in) (?:an?|your) notes?"
        rf"|note{_IS} saved"
    ),
    "any": cue(
        rf"(?:(?:{_HAVE} )?(?:added|put)|it'?s|that'?s|they'?re) (?:[\w',]+ ){{0,6}}(?:to"
        rf"|on) (?:your|the)"
        rf"(?: \w+)? list|{_HAVE} (?:logged|rescheduled|cancell?ed|deleted|renamed) (?:it|that"
        rf"|your)"
    ),
}
# These say that a request was met, whatever it was.
_DONE = re.compile(
    r"\W*(?:(?:ok|okay|sure|great|alright|vale)\W+)?(?:done|all set|sorted|saved|added|will do"
    r"|consider it done|it'?s set|hecho|listo|apuntado|anotado|erledigt|mach ich|notiert|c'est fait"
    r"|c'est noté|fatto|feito|pronto|gedaan|genoteerd|klart|gjort|tamamdır|gotowe"
    r"|готово)(?=[.,!:]| -|$)",
    re.IGNORECASE,
)
_OFFER = cue(r"if|whether|want|would|should|shall|once|not|never|can'?t|cannot|\w+n't|si|wenn|se")
BRIEF = 200  # characters. A longer reply that opens with "Done" goes on to give the thing itself


class Claim(NamedTuple):
    kind: str  # that of the receipt that would bear it out, or "any", or "outside"
    words: str


def claim_in(reply: str, *, asked: bool = False) -> Claim | None:
    """`asked` says that the message was a request for an action, or an answer to her."""
    said = _own(reply)
    done = asked and len(said) <= BRIEF and _DONE.match(said)
    return next(_claims(said), Claim("any", said) if done else None)


def times_promised(reply: str, now: datetime) -> list[When]:
    """Those that it gives for a reminder."""
    about = (claim.words for claim in _claims(_own(reply)) if claim.kind == "reminder")
    return [when for words in about if (when := only_one(words, now))]


def _own(reply: str) -> str:
    quoted = r"```.*?(?:```|\Z)|\"[^\"\n]*\"|^>.*$"
    return re.sub(quoted, " ", plain(reply[:20_000]), flags=re.S | re.M)


def _claims(said: str) -> Iterator[Claim]:
    for sentence in re.findall(r"[^.!?。\n]+[.!?]?", said):
        if "?" not in sentence and not _OFFER.search(sentence):
            for kind, claims in _CLAIMS.items():
                if claims.search(sentence):
                    yield Claim(kind, sentence)
