"""The mouth's prompt for a scene that never happened, in the words that a turn would use."""

import random
from datetime import UTC, datetime, timedelta

from lyra.identity import anchor
from lyra.language.kinds.questions import asks_about_own_life
from lyra.turn.parts.compose import tone
from lyra.turn.prompting.quotes import day
from lyra.turn.prompts import render

_SOME_TIME = datetime(2026, 1, 1, tzinfo=UTC)


def rehearse(register: str, said: str, draft: str = "", memory: str = "") -> list[dict[str, str]]:
    now = _SOME_TIME + timedelta(minutes=random.Random(said).randrange(525_600))
    lines = [render("clock", now=f"{day(now)}, {now:%H:%M}"), tone(register)]
    asked = asks_about_own_life(said)
    if memory:
        quote = f'- On {day(now - timedelta(days=23))}, the user said: "{memory}"'
        lines.append(render("memories", small=True, quotes=quote))
        lines += [render("memories_asked", small=True)] * asked
    elif asked and not draft:
        lines.append(render("nothing", small=True))
    if draft:
        lines.append(render("voice", rules="", draft=draft))
    return [
        {"role": "system", "content": anchor(small=True)},
        {"role": "system", "content": "\n".join(lines)},
        {"role": "user", "content": said},
    ]
