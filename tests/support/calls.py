"""Short ways to talk to a running Lyra."""

import json


def user(text):
    return {"role": "user", "content": text}


def get(server, path, **params):
    response = server.client.get(path, params=params)
    assert response.status_code == 200, response.text
    return response.json()


def post(server, path, /, **body):
    response = server.client.post(path, json=body)
    assert response.status_code == 200, response.text
    return response.json()


def send(server, method, path, /, **body):
    server.client.request(method, path, json=body).raise_for_status()


def say(server, message, **fields):
    return post(server, "/chat", message=message, **fields)


def transcript(server, session_id):
    """A session's messages as (role, content) pairs."""
    messages = get(server, f"/api/sessions/{session_id}")["messages"]
    return [(message["role"], message["content"]) for message in messages]


def step(server, turn_id, part):
    (found,) = [s for s in get(server, f"/api/turns/{turn_id}")["steps"] if s["part"] == part]
    return found


def events(response):
    """The JSON events of a stream."""
    lines = response.text.split("\n")
    return [json.loads(line[5:]) for line in lines if line.startswith("data: {")]


def assistant(text):
    return {"role": "assistant", "content": text}


def save(server, *texts, **fields):
    """A past session in which the user and Lyra take turns."""
    messages = [(user, assistant)[n % 2](text) for n, text in enumerate(texts)]
    return post(server, "/api/sessions", messages=messages, **fields)


def forget(server, text=None, **fields):
    return post(server, "/api/forget", text=text, confirm=True, **fields)


def complete(server, history, text, **fields):
    """Talks as a chat client does, which keeps `history` and sends it all each time."""
    history.append(user(text))
    answer = post(server, "/v1/chat/completions", messages=history, **fields)
    history.append(assistant(answer["choices"][0]["message"]["content"]))
    return answer
