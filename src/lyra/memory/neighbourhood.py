"""The part of the graph around one being, small enough to draw."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lyra.memory.graph import ALIAS, Entity, Relation, entities, key

YOU = ""  # no name has this key


class Tie(NamedTuple):
    source: str
    relation: str
    target: str
    ended: bool


class Web:
    """Beings by the key of their main name, and the ties between them."""

    def __init__(self, edges: Sequence[Relation]) -> None:
        edges = [replace(edge, source=edge.source or edge.speaker) for edge in edges]
        known = [entity for entity in entities(edges) if key(entity.name)]
        yours = list(dict.fromkeys(edge.fact_id for edge in edges if not edge.source))
        self.beings = {key(entity.name): entity for entity in known}
        self.beings[YOU] = Entity("You", "you", fact_ids=yours)
        main = {key(alias): key(entity.name) for entity in known for alias in entity.aliases}
        ended: dict[tuple[str, str, str], bool] = {}
        for edge in edges:
            source, target = (main.get(key(n), key(n)) for n in (edge.source, edge.target))
            ends = {source, target} & self.beings.keys()
            if edge.relation != ALIAS and target and len(ends) == 2:
                tie = (source, edge.relation, target)
                ended[tie] = ended.get(tie, True) and edge.true_until is not None
        self.ties = sorted((Tie(*tie, over) for tie, over in ended.items()), key=lambda t: t.ended)

    def around(self, centre: str, most: int) -> list[str]:
        """Nearest first, then the most spoken of. Around the user, strangers fill what is left."""
        near = defaultdict[str, set[str]](set)
        for tie in self.ties:
            near[tie.source].add(tie.target)
            near[tie.target].add(tie.source)
        found: dict[str, None] = {}
        for start in [centre, *(sorted(self.beings, key=self._rank) if centre == YOU else ())]:
            waiting = deque([start])
            while waiting and len(found) < most:
                if (being := waiting.popleft()) not in found:
                    found[being] = None
                    if being != YOU or centre == YOU:  # through the user, all are near
                        waiting += sorted(near[being], key=self._rank)
        return list(found)

    def named(self, words: str) -> list[str]:
        wanted = key(words)
        return [
            id_
            for id_ in sorted(self.beings, key=self._rank)
            if any(wanted in key(n) for n in (self.beings[id_].name, *self.beings[id_].aliases))
        ]

    def _rank(self, being: str) -> tuple[int, str]:
        return -len(self.beings[being].fact_ids), being
