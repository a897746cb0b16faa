"""What the text of a kept prompt came from."""

import json
from typing import Any

from sqlalchemy import Connection, Row, select

from lyra.language.text.clean import bare
from lyra.store.accounts import Account
from lyra.store.locality import LOCAL, LOCAL_NOTE, LOCAL_STATEMENT
from lyra.store.schema import items, messages, notes, statements, thought_sources, turn_memories
from lyra.voice.shelf import Seen

OPENING = 40  # letters by which a text is known; prompts shorten and requote the rest


class Sources:
    def __init__(self, db: Connection, account: Account) -> None:
        self._db, self._mine = db, {"account_id": account.id}
        stated = select(statements.c.fact_id, statements.c.message_id, statements.c.text)
        self._stated = [
            (fact, message, bare(text)[:OPENING])
            for fact, message, text in db.execute(stated.filter_by(**self._mine))
        ]
        cited = select(thought_sources.c.thought_id, thought_sources.c.message_id)
        self._cited = db.execute(cited.filter_by(**self._mine)).all()
        self._local = {
            id_
            for column, local in (
                (messages.c.id, LOCAL),
                (notes.c.id, LOCAL_NOTE),
                (statements.c.fact_id, LOCAL_STATEMENT),
                (items.c.ref, items.c.local_only),
            )
            for id_ in db.scalars(select(column).filter_by(**self._mine).where(local))
        }

    def of(self, turn: Row[Any]) -> Seen:
        """Errs towards too much: a summary or a draft stands for all of the talk before it."""
        shown = bare(" ".join(message["content"] for message in turn.prompt))
        retold = turn.trace["voiced"].get("retold", True)
        earlier = self._db.execute(
            select(messages.c.id, messages.c.content)
            .filter_by(**self._mine, session_id=turn.session_id)
            .where(messages.c.position < turn.position)
        )
        said = {turn.message_id, turn.reply_id}
        said |= {id_ for id_, text in earlier if retold or bare(text[:400])[:OPENING] in shown}
        used = select(turn_memories.c.ref).where(turn_memories.c.turn_id == turn.id)
        recalled = frozenset(self._db.scalars(used))
        said |= {*self._db.scalars(select(items.c.message_id).where(items.c.ref.in_(used)))}
        facts = [row for row in self._stated if row[0] in recalled or (row[2] and row[2] in shown)]
        said |= {message for _, message, _ in facts}
        trace = json.dumps(turn.trace)
        said |= {message for thought, message in self._cited if thought in trace}
        fact_ids = frozenset(fact for fact, _, _ in facts)
        return Seen(frozenset([turn.id]), frozenset(filter(None, said)), recalled, fact_ids)

    def is_local(self, seen: Seen) -> bool:
        """As things stand now, since a chat can be made local only afterwards."""
        return not self._local.isdisjoint(seen.ids)
