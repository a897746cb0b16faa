"""Opening, renewing and closing threads, by code."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection

from lyra.agenda.projects import queries as projects
from lyra.agenda.projects.shapes import Project
from lyra.agenda.projects.standing import STALLED, only_asks
from lyra.dream import concerns, diary, talk, thoughts
from lyra.dream.talk import Said
from lyra.dream.thoughts import THREAD, Thought
from lyra.language.text.clean import one_line
from lyra.store.accounts import Account
from lyra.store.schema import messages

FADES = timedelta(days=30)  # after it was last spoken of
MOST_OPEN, MOST_TOPICS, QUOTED = 7, 30, 4


class Matter(NamedTuple):
    topic: str
    project: Project | None
    talk: Sequence[Said]

    @property
    def names(self) -> list[str]:
        return self.project.names if self.project else [self.topic]

    @property
    def quotes(self) -> dict[str, str]:
        """One a day, the troubled one if there is any."""
        ranked = sorted(self.talk, key=lambda said: concerns.is_stuck(said.text))
        daily = sorted({s.at.date(): s for s in ranked}.values(), key=lambda said: said.at)
        return {said.id: concerns.telling(said.text, self.names) for said in daily[-QUOTED:]}


def keep(db: Connection, account: Account, now: datetime) -> bool:
    """Whether any thread changed."""
    recent = _about(db, account, None, now)
    every = {project.id: project for project in projects.every(db, account)}
    changed = False
    for thread in thoughts.read(db, account, kind=THREAD, status="open"):
        project = every.get(thread.project_id or "")
        its = _about(db, account, project, now) if project else _naming(recent, thread.topic)
        matter = Matter(project.name if project else thread.topic, project, its)
        changed |= _follow(db, account, thread, matter, now)
    known = thoughts.read(db, account, kind=THREAD)
    for matter in _matters(db, account, [*every.values()], recent, now):
        if sum(thread.status == "open" for thread in known) >= MOST_OPEN:
            break
        if fresh := _unthought(matter, known, now):
            opened = thoughts.add(db, account, fresh.quotes, kind=THREAD, **_values(fresh, now))
            diary.note(db, account, now, "threads", "Opened a thread.", opened)
            known += thoughts.read(db, account, id=opened)
            changed = True
    return changed


def has_faded(thread: Thought, now: datetime) -> bool:
    return all(now - source.at > FADES for source in thread.sources)


def _follow(
    db: Connection, account: Account, thread: Thought, matter: Matter, now: datetime
) -> bool:
    if matter.project and matter.project.status != "active":
        status = "resolved"
    elif not matter.talk:
        status = "faded"
    elif concerns.is_over(matter.talk[-1].text, matter.names) or any(
        said.at > thread.at and concerns.is_over(said.text, matter.names) for said in matter.talk
    ):
        status = "resolved"
    else:
        matter = matter._replace(talk=concerns.since_resolved(matter.talk, matter.names))
        if (matter.quotes, matter.topic) == (thread.quotes, thread.topic):
            return False
        thoughts.rewrite(db, account, thread.id, matter.quotes, **_values(matter, now))
        diary.note(db, account, now, "threads", "Brought a thread up to date.", thread.id)
        return True
    thoughts.change(db, thread.id, status=status, settled=True, at=now)
    diary.note(db, account, now, "threads", f"Closed a thread: {status}.", thread.id)
    return True


def _matters(
    db: Connection, account: Account, every: list[Project], recent: Sequence[Said], now: datetime
) -> Iterator[Matter]:
    """A project's talk is the project's, and makes no thread on a topic of its own."""
    taken: set[str] = set()
    for project in [p for p in every if now - p.active_at <= FADES][:MOST_TOPICS]:
        its = _about(db, account, project, now)
        taken |= {said.id for said in its}
        if project.status == "active":
            yield Matter(project.name, project, its)
    rest = [said for said in recent if said.id not in taken]
    for topic in concerns.topics(rest)[:MOST_TOPICS]:
        yield Matter(topic, None, _naming(rest, topic))


def _unthought(matter: Matter, known: Sequence[Thought], now: datetime) -> Matter | None:
    """The matter, if it deserves a thread and the talk has not led to one already."""
    its = concerns.since_resolved(matter.talk, matter.names)
    for thread in known:
        same = concerns.names_it(thread.topic, matter.names)
        shared = len(thread.quotes.keys() & {said.id for said in its})
        if same or 2 * shared > len(thread.sources):
            if thread.status == "open":
                return None
            its = [said for said in its if said.at > thread.at]
    left_lying = matter.project and now - matter.project.active_at >= STALLED
    if its and (left_lying or concerns.keeps_returning(its, is_project=bool(matter.project))):
        return matter._replace(talk=its)
    return None


def _about(db: Connection, account: Account, project: Project | None, now: datetime) -> list[Said]:
    its = [messages.c.id.in_(projects.talk_of(account, project.id))] if project else []
    found = talk.latest(db, account, messages.c.at >= now - FADES, *its)
    return [said for said in found if not only_asks(said.text)]


def _naming(said: Sequence[Said], topic: str) -> list[Said]:
    return [each for each in said if concerns.names_it(each.text, [topic])]


def _values(matter: Matter, now: datetime) -> dict[str, object]:
    last = one_line([*matter.quotes.values()][-1], 200)
    return {
        "topic": matter.topic,
        "project_id": matter.project.id if matter.project else None,
        "text": f'This seems unresolved: {matter.topic}. They last said: "{last}"',
        "at": now,
    }
