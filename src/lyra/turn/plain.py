"""Pass-through: a client's prompt goes to a model with no memory and no persona."""

import asyncio
import re
from contextlib import aclosing
from dataclasses import replace

from sqlalchemy import Connection

from lyra.errors import InvalidInput
from lyra.llm.gateway import Answering, Gateway, NoAnswer
from lyra.llm.protocol import BackendError, Limits, Prompt
from lyra.memory import forgotten, sessions
from lyra.memory.forgotten import Line
from lyra.settings import Role
from lyra.store import Store
from lyra.store.accounts import Account
from lyra.turn.answer import Answer
from lyra.turn.context import Emit
from lyra.turn.opening import local_copies
from lyra.turn.prompting.fitting import fit_plain
from lyra.turn.request import Said
from lyra.turn.unrecorded import holds_local


class Plain:
    def __init__(self, store: Store, gateway: Gateway) -> None:
        self._store = store
        self._gateway = gateway

    async def run(
        self, account: Account, role: Role, prompt: Prompt, session_id: str | None, emit: Emit
    ) -> Answer:
        """Stores nothing. With no reply to give, it raises: a notice would pass for a title."""
        prompt = await asyncio.to_thread(self._marked, account, prompt, session_id)

        def build(limits: Limits) -> Prompt:
            return fit_plain(prompt, limits)

        answer = Answer()
        try:
            async with aclosing(self._gateway.stream(role, build)) as events:
                async for event in events:
                    if not isinstance(event, Answering) and (news := answer.take(event)):
                        emit(news)
        except NoAnswer as error:
            raise (InvalidInput(str(error)) if error.refused else error) from None
        except BackendError as error:
            if not answer.text:
                raise
            answer.failure = str(error)
        return answer

    def _marked(self, account: Account, prompt: Prompt, session_id: str | None) -> Prompt:
        """What comes from a local-only chat stays local, also when a client sends it back."""
        with self._store.read() as db:
            session_id = session_id and forgotten.session_for(db, account, session_id)
            session = sessions.find(db, account, session_id) if session_id else None
            local = bool(session and session.local_only)
            talk = [(m.role, m.content) for m in prompt.messages] + _quoted_lines(prompt)
            local = local or any(local_copies(db, account, talk))
            local = local or holds_local(db, account, session_id, [Said(*line) for line in talk])
            prompt = _without_forgotten(db, account, prompt)
        return replace(
            prompt,
            messages=tuple(replace(m, local_only=local or m.local_only) for m in prompt.messages),
        )


def _without_forgotten(db: Connection, account: Account, prompt: Prompt) -> Prompt:
    *earlier, last = prompt.messages
    # Tool rounds hang on the message before them, and hers carry no words to know them by.
    spoken = [m for m in earlier if m.role != "tool" and not m.tool_calls]
    gone = iter(
        forgotten.dropped(db, account, [Line(m.role, m.content) for m in spoken], live=True)
    )
    kept, copy = [], False
    for message in earlier:
        copy = copy if message.role == "tool" or message.tool_calls else next(gone)
        if not copy:
            kept.append(message)
    quoted = [Line(*line) for line in _quoted_lines(prompt)]
    if any(copies := forgotten.dropped(db, account, quoted, live=True)):
        head, opening, rest = last.content.partition("<chat_history>")
        left = (line for line, copy in zip(quoted, copies, strict=True) if not copy)
        history = "".join(f"{line.role.upper()}: {line.content}" for line in left)
        tail = "".join(rest.partition("</chat_")[1:])
        last = replace(last, content=f"{head}{opening}\n{history}{tail}")
    return replace(prompt, messages=(*kept, last))


def _quoted_lines(prompt: Prompt) -> list[tuple[str, str]]:
    """The chat that a title or tag job quotes, as `USER: …` and `ASSISTANT: …`."""
    quoted = prompt.messages[-1].content.partition("<chat_history>")[2].partition("</chat_")[0]
    parts = re.split(r"(?m)^(USER|ASSISTANT): ", quoted)
    return [(role.lower(), text) for role, text in zip(parts[1::2], parts[2::2], strict=True)]
