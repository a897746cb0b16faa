"""Claude's export: chats with all their branches mixed, attached texts, and projects."""

from collections.abc import Iterator

from lyra.language.text.clean import clean
from lyra.language.text.slices import slices
from lyra.library.chats.fields import Record, joined, key, listed, moment, record, text
from lyra.library.chats.talk import BRANCH, Talk, branch, newest_leaf
from lyra.library.shapes import MAX_PASSAGE_CHARS, Document, Passage, Read, Skipped

ROOT = "00000000-0000-4000-8000-000000000000"
_PLACEHOLDER = "This block is not supported on your current device yet."


def recognises(chat: Record) -> bool:
    return "chat_messages" in chat


def read(chat: Record, tz: str) -> Iterator[Read]:
    every = [record(message) for message in listed(chat["chat_messages"])]
    shown, talk = _last_branch(every, tz), Talk()
    talk.leave(BRANCH, len(every) - len(shown))
    for message in shown:
        at = moment(message.get("created_at"), tz)
        talk.add(text(message.get("sender")), _words(message), at)
    its_key = key("claude", chat.get("uuid"))
    yield talk.chat(its_key, text(chat.get("name")), moment(chat.get("created_at"), tz))

    # An attachment is not the user's own words, so it is a document and yields no facts.
    for place, message in enumerate(shown):
        for number, attached in enumerate(map(record, listed(message.get("attachments")))):
            title = text(attached.get("file_name")) or "Pasted text"
            part = f"{its_key}/{text(message.get('uuid')) or place}/{number}"
            yield from _document(title, text(attached.get("extracted_content")), part)


def recognises_project(project: Record) -> bool:
    return "uuid" in project and ("docs" in project or "prompt_template" in project)


def read_project(project: Record, tz: str) -> Iterator[Read]:
    name, id_ = text(project.get("name")) or "Project", text(project["uuid"])
    about = joined([project.get("description"), project.get("prompt_template")])
    found: list[Read] = [*_document(name, about, id_)]
    for number, doc in enumerate(map(record, listed(project.get("docs")))):
        title = f"{name}: {text(doc.get('filename')) or 'untitled'}"
        part = f"{id_}/{text(doc.get('uuid')) or number}"
        found += _document(title, text(doc.get("content")), part)
    yield from found or [Skipped(name, "a project with no text")]


def _last_branch(messages: list[Record], tz: str) -> list[Record]:
    """A message whose parent is unsaid or missing follows the one listed before it."""
    places = {text(m.get("uuid")): str(n) for n, m in enumerate(messages) if m.get("uuid")}
    named = [text(message.get("parent_message_uuid")) for message in messages]
    if not any(parent in places for parent in named):
        return messages
    parents = {
        str(n): "" if parent == ROOT else places.get(parent, str(n - 1))
        for n, parent in enumerate(named)
    }
    times = {str(n): moment(m.get("created_at"), tz) for n, m in enumerate(messages)}
    return [messages[int(n)] for n in branch(parents, newest_leaf(parents, times))]


def _words(message: Record) -> str:
    blocks = message.get("content")
    if words := joined(blocks):
        return words
    if any(record(block).get("type") == "thinking" for block in listed(blocks)):
        return ""  # the flat text may repeat the thinking
    flat = text(message.get("text"))
    return flat.replace(f"```\n{_PLACEHOLDER}\n```", "").replace(_PLACEHOLDER, "").strip()


def _document(title: str, content: str, part: str) -> Iterator[Document]:
    if content.strip():
        passages = [*map(Passage, slices(clean(content), MAX_PASSAGE_CHARS))]
        yield Document(clean(title), passages, clean(part))
