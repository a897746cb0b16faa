"""What a message from a poker table says of the player's own money."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from lyra.language.cues import cue, plain
from lyra.language.talk import ledgers as ledger_talk
from lyra.language.talk import modes as mode_talk
from lyra.language.talk.politeness import bare

Kind = Literal["buy-in", "rebuy", "top-up", "cash-out", "bust"]
LONGEST = 400
_FORMS: dict[Kind, str] = {
    "rebuy": r"re-?(?:buy(?:ing)?|bought|load(?:ed|ing)?)(?: in)?"
    r"|(?:bought|buy(?:ing)?) (?:back in|in again)|in(?= for another)",
    "buy-in": r"(?:bought|buy(?:ing)?)[ -]?in|s[ai]t(?:ting)? down(?= with \W?\d)",
    "top-up": r"top(?:ped|ping)?[ -]?(?:up|off)|add(?:ed|ing)?[ -]on",
    "cash-out": r"cash(?:ed|ing)?[ -]?out|(?:racked|racking|colou?red) up",
    "bust": r"(?:went |got )?(?:bust(?:ed|o)?|felted)(?: out)?|got stacked",
}
_MOVES = {
    kind: re.compile(
        rf"(?P<me>i(?:'?m|'?ve| am| have)? )?(?:just |finally |had to )?(?:{form})(?: again)?"
        rf"(?::?(?: (?:for|with|of))?(?: another)? {ledger_talk.AMOUNT}(?: more| again)?)?"
        r"(?: (?:now|tonight|today))?(?: (?P<where>(?:at|in|on|playing) .+))?",
        re.I,
    )
    for kind, form in _FORMS.items()
}
_CLAUSES = re.compile(
    r"([,.;!]{1,20}(?:\s+|$)|,(?!\d)|(?<=mode):|\n| [-–—] | (?:and then|and|then|so) )", re.I
)
_NOT_NOW = cue(
    r"yesterday|last (?:night|week|weekend|month|year|time|session|\w+day)|ago|once|if|suppose"
    r"|imagine|usually|always|tomorrow|on (?:mon|tues|wednes|thurs|fri|satur|sun)day|kidding"
)
_BETTING = cue(
    r"raise[sd]?|bets?|call(?:s|ed)?|open(?:s|ed)?|[345]-?bets?|shove[sd]?|jam(?:s|med)?|fold(?:s"
    r"|ed)?|check(?:s|ed)?|limp(?:s|ed)?|pot|flop|turn|river|board|utg|btn|blinds|effective|hero"
    r"|seat"
)
_OTHERS = cue(r"he|she|they|villain|guy|lady|friend|buddy|player|fish|reg|opponent")
_NO_SUBJECT = re.compile(r"re-?(?:buy|load)|top|add[ -]", re.I)  # said only of oneself
_STAKES = re.compile(r"(?<!\d)\d+ ?/ ?\W?\d+")
_STANDING = re.compile(
    r"where (?:am i|are we|do i stand)(?: at)?|how(?: am i|'?m i| are we) doing"
    r"|(?:what(?:'?s| is) )?(?:my |the )?(?:running |session )?(?:net|total|damage)"
    r"|(?:how much|what) am i (?:in for|up|down|stuck)|am i (?:up|down)(?: or (?:up|down))?",
    re.I,
)


@dataclass(frozen=True)
class Move:
    kind: Kind
    amount: Decimal | None  # None if unsaid or unreadable
    where: str = ""


@dataclass(frozen=True)
class Told:
    moves: tuple[Move, ...] = ()
    asks: bool = False  # for the running net
    more: bool = False  # it also says something else


def read(message: str) -> Told:
    if len(message) > LONGEST or _NOT_NOW.search(message) or _is_a_hand(message):
        return Told(more=True)
    moves: list[Move] = []
    remarks: list[str] = []
    asks = after_remark = False
    pieces = _CLAUSES.split(plain(message))
    for joint, clause in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        text = bare(clause)
        # "Dave sat down and bought in for 500" is Dave's money.
        theirs = after_remark and joint.strip().isalpha() and not re.match(r"(?i)i\b", remarks[-1])
        theirs = theirs or any(map(_OTHERS.search, remarks))
        after_remark = False
        if _STANDING.fullmatch(re.sub(r"(?i) (?:now|so far|tonight|today)$", "", text)):
            asks = True
        elif "?" not in clause and (move := _move(text, theirs=theirs)):
            moves.append(move)
        elif text and not mode_talk.switch(text):
            remarks.append(text)
            after_remark = True
    return Told(tuple(moves), asks, bool(remarks))


def _is_a_hand(message: str) -> bool:
    """Betting, with figures of its own."""
    numbers = re.findall(r"\d[\d.,]*", _STAKES.sub("", message))
    betting = _BETTING.findall(message)
    return bool(betting) and len(numbers) > 1 and len(betting) + len(numbers) > 3


def _move(text: str, *, theirs: bool) -> Move | None:
    for kind, form in _MOVES.items():
        if not (said := form.fullmatch(text)):
            continue
        if theirs and not (said["me"] or _NO_SUBJECT.match(text)):
            return None
        if kind == "bust":
            return None if said["amount"] else Move(kind, Decimal(0), said["where"] or "")
        if said["where"] and not said["amount"]:
            return None
        amount = ledger_talk.amount_in(said["amount"]) if said["amount"] else None
        return Move(kind, amount, said["where"] or "")
    return None
