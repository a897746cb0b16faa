"""The narrative: the story so far, from the user's own sentences."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import Connection

from lyra.dream import concerns, diary, talk, thoughts
from lyra.dream.talk import Said
from lyra.dream.thoughts import NARRATIVE
from lyra.errors import InvalidInput
from lyra.language.cues import cue, plain
from lyra.language.frames import sincere
from lyra.language.kinds.traits import Trait, traits
from lyra.language.text.gist import salient, sentences
from lyra.language.text.terms import terms
from lyra.store.accounts import Account
from lyra.store.schema import messages

TOKENS, SENTENCES = 150, 6
LONGEST_EDIT = 800  # characters
TROUBLE_LASTS = timedelta(days=7)
_NO_STORY = Trait.ONLY_ASKS | Trait.SECOND_PERSON
# Every prompt has the story, and none needs these unasked.
_SECRET = cue(
    r"pass(?:word|code|phrase)s?|pin|(?:code|reference|number|key) (?:\w+ ){0,5}is|\w*\d{5}\w*"
    r"|(?:codes?|combination|reference|numbers?)\b.{0,60}\d{3}\w*"
)


def update(db: Connection, account: Account, now: datetime) -> bool:
    """Whether it changed. It is in every prompt, so it takes nothing that is local only."""
    old = thoughts.narrative(db, account)
    if old and old.made_by == "user":
        return False
    carried = talk.latest(db, account, messages.c.id.in_(old.quotes)) if old else []
    every = {s.id: s for s in (*carried, *talk.latest(db, account)) if not s.local_only}
    in_order = sorted(every.values(), key=lambda said: said.at)
    lasting = talk.lasting(db, every)
    told = {line: s for s in in_order if (line := _line(s, lasting.get(s.id, ()), now))}
    if not old and len(talk.days(told.values())) < concerns.DAYS:
        return False
    chosen = _chosen(sorted(told, key=lambda line: told[line].at))  # one said again moves on
    quotes = {told[line].id: line for line in chosen}
    if quotes == (old.quotes if old else {}):
        return False
    if old and not quotes:
        thoughts.remove(db, account, [old.id])
        return True
    text = " ".join(f'{told[q].at.day} {told[q].at:%b %Y}: "{q}"' for q in chosen)
    if old:
        thoughts.rewrite(db, account, old.id, quotes, text=text, at=now)
    its = old.id if old else thoughts.add(db, account, quotes, kind=NARRATIVE, text=text, at=now)
    diary.note(db, account, now, "narrative", "Updated the story so far.", its)
    return True


def edit(db: Connection, account: Account, text: str | None, now: datetime) -> None:
    """None hands the story back to her. An edit keeps the sources whose words it shares."""
    if text is not None and not 0 < len(text.strip()) <= LONGEST_EDIT:
        raise InvalidInput(f"The narrative has 1 to {LONGEST_EDIT} characters.")
    if old := thoughts.narrative(db, account):
        thoughts.remove(db, account, [old.id])
    if text is not None:
        own, quotes = set(terms(text)), old.quotes if old else {}
        kept = {id_: quote for id_, quote in quotes.items() if own & set(terms(quote))}
        values = {"kind": NARRATIVE, "made_by": "user", "settled": True, "at": now}
        thoughts.add(db, account, kept, text=text.strip(), **values)


def _line(said: Said, lasting: Sequence[str], now: datetime) -> str | None:
    """The sentence that tells most of something lasting, or of a present trouble."""
    if Trait.PASTED in traits(said.text):
        return None
    troubles = now - said.at < TROUBLE_LASTS
    own = [
        sentence if troubles and concerns.is_stuck(sentence) else _covering(sentence, lasting)
        for sentence in sentences(sincere(said.text))
        if not (traits(sentence) & _NO_STORY or _SECRET.search(sentence))
    ]
    return max(own, key=lambda sentence: len(set(terms(sentence))), default=None)


def _covering(sentence: str, quotes: Sequence[str]) -> str:
    """The stretch that has those quotes, with the mark that ends it."""
    spans = [(at, at + len(q)) for q in map(plain, quotes) if (at := sentence.find(q)) >= 0]
    if not spans:
        return ""
    end = max(end for _, end in spans)
    return sentence[min(spans)[0] : end if sentence[end:].strip(".!") else None]


def _chosen(lines: list[str]) -> list[str]:
    """Half is for the latest talk, or a full story would never move on."""
    late = salient(lines[-2 * SENTENCES :], TOKENS // 2, SENTENCES // 2)
    rest = salient([line for line in lines if line not in late], TOKENS // 2, SENTENCES // 2)
    return [line for line in lines if line in late or line in rest]
