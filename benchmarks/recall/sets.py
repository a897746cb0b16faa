"""Conversations with questions: files in LoCoMo's format, and our own cases."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path

from lyra.app import App
from lyra.settings import load_settings
from lyra.store.accounts import Account
from lyra.turn.recording import PastMessage

Place = tuple[str, int]  # a session's id, and a position in it


@dataclass(frozen=True)
class Question:
    text: str
    evidence: tuple[Place, ...]  # empty: nothing should be recalled
    category: int | str
    earlier: tuple[str, ...] = ()


@dataclass(frozen=True)
class Conversation:
    name: str
    sessions: dict[str, list[PastMessage]]
    questions: list[Question]
    now: datetime


def load(path: Path) -> list[Conversation]:
    return [_conversation(sample) for sample in json.loads(path.read_text(encoding="utf-8-sig"))]


def _conversation(sample: dict) -> Conversation:
    name, talk = sample["sample_id"], sample["conversation"]
    sessions, places, latest = {}, {}, datetime.min.replace(tzinfo=UTC)
    for key, turns in talk.items():
        if not re.fullmatch(r"session_\d+", key):
            continue
        at = _time(talk[f"{key}_date_time"])
        latest = max(latest, at)
        sessions[f"{name} {key}"] = [_message(turn, at) for turn in turns]
        for position, turn in enumerate(turns):
            places |= dict.fromkeys(_ids(turn["dia_id"]), (f"{name} {key}", position))
    questions = []
    for qa in sample["qa"]:
        evidence = dict.fromkeys(places[i] for i in _ids(" ".join(qa["evidence"])) if i in places)
        if qa["category"] != 5 and evidence:
            questions.append(Question(qa["question"], tuple(evidence), qa["category"]))
    return Conversation(name, sessions, questions, latest + timedelta(days=1))


def own_cases() -> list[Conversation]:
    """The cases in `cases/`, whose README gives the format."""
    return [_case(path) for path in sorted((Path(__file__).parent / "cases").glob("*.txt"))]


def _case(path: Path) -> Conversation:
    sessions, places, questions = {}, {}, []
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("@"):
            at = datetime.fromisoformat(line[-16:]).replace(tzinfo=UTC)
            session_id = f"{path.stem} {len(sessions)}"
        elif said := re.fullmatch(r"([UL])(?:\[(.+?)\])?: (.*)", line):
            messages = sessions.setdefault(session_id, [])
            places[said[2]] = (session_id, len(messages))
            messages.append(PastMessage({"U": "user", "L": "assistant"}[said[1]], said[3], at=at))
        elif line.startswith("?"):
            category, labels, asked = (part.strip() for part in line[1:].split("|", 2))
            *earlier, text = asked.split(" >> ")
            evidence = tuple(places[name.strip()] for name in labels.split(",") if name != "-")
            questions.append(Question(text, evidence, category, tuple(earlier)))
    return Conversation(path.stem, sessions, questions, at)


def beginnings(case: Conversation) -> list[Conversation]:
    """A new user's stores: each session alone, and each piece of evidence alone."""
    parts = [
        {(session_id, position): message for position, message in enumerate(messages[:10])}
        for session_id, messages in case.sessions.items()
    ]
    firsts = dict.fromkeys(q.evidence[0] for q in case.questions if q.evidence)
    alone = [{place: case.sessions[place[0]][place[1]]} for place in firsts]
    parts += [part for part in alone if all(m.role == "user" for m in part.values())]
    unrelated = cycle(q for q in case.questions if not q.evidence)
    stores = []
    for number, part in enumerate(parts):
        name = f"{case.name} part {number}"
        moved = {place: (name, position) for position, place in enumerate(part)}
        asked = [
            replace(q, evidence=(moved[q.evidence[0]],))
            for q in case.questions
            if q.evidence and q.evidence[0] in moved and q.category != "by_date"
        ]
        asked += islice(unrelated, 1 if len(part) == 1 else 3)
        stores.append(Conversation(name, {name: list(part.values())}, asked, case.now))
    return stores


def _time(text: str) -> datetime:
    return datetime.strptime(text, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)


def _ids(text: str) -> Iterator[tuple[int, int]]:
    """Some are malformed, such as `D8:6; D9:17` and `D:11:26`."""
    return ((int(a), int(b)) for a, b in re.findall(r"D:?(\d+):(\d+)", text))


def _message(turn: dict, at: datetime) -> PastMessage:
    text = turn["text"] + (f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else "")
    if turn["speaker"] == "assistant":
        return PastMessage("assistant", text, at=at)
    return PastMessage("user", text, turn["speaker"], at)


def open_app(home: Path, **env: str) -> App:
    quiet = {"LYRA_EMBEDDED_MODEL": "none", "LYRA_TZ": "UTC"}
    return App(load_settings(quiet | env, home=home))


def save(app: App, conversation: Conversation, account: Account | None = None) -> None:
    for session_id, messages in conversation.sessions.items():
        app.recorder.session(account or app.owner, messages, session_id=session_id)
