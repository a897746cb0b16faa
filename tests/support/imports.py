"""Small exports, and uploading them."""

import json
from datetime import UTC, datetime

from tests.support.calls import get

MAY_2023 = datetime(2023, 5, 4, 12, tzinfo=UTC)


def chat(key, *texts, title=None, at=MAY_2023):
    """As ChatGPT exports one. The user speaks first."""
    mapping, parent = {}, None
    for n, text in enumerate(texts):
        message = {
            "id": f"{key}-{n}",
            "author": {"role": "assistant" if n % 2 else "user"},
            "create_time": at.timestamp() + 60 * n,
            "content": {"content_type": "text", "parts": [text]},
        }
        children = [f"{key}-{n + 1}"] if n + 1 < len(texts) else []
        node = {"id": message["id"], "message": message, "parent": parent, "children": children}
        parent = message["id"]
        mapping[parent] = node
    shared = {"id": key, "title": title or key, "create_time": at.timestamp()}
    return shared | {"mapping": mapping, "current_node": parent}


def memory(text, at=MAY_2023):
    return {"id": text, "memory": text, "user_id": "ana", "created_at": at and at.isoformat()}


def send(api, content, name="export.json", **query):
    body = content if isinstance(content, str) else json.dumps(content)
    return api.client.post("/api/imports", params={"name": name, **query}, content=body)


def upload(api, content, name="export.json", **query):
    """The import, once it and its background work have ended."""
    begun = send(api, content, name, **query)
    assert begun.status_code == 202, begun.text
    api.settle()
    return get(api, f"/api/imports/{begun.json()['id']}")


def remove(api, record):
    api.client.delete(f"/api/imports/{record['id']}").raise_for_status()
