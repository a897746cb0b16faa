"""Changing backends and roles while Lyra runs."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from lyra.errors import Conflict, InvalidInput
from lyra.settings import Role, load_settings
from lyra.settings.editing import Draft, Editor, edit
from tests.support.model_server import Gate, ModelServer, Status
from tests.support.programs import wait_until

AT = "/api/ui/settings"
BARE = dict.fromkeys(("LLM_PRIMARY_URL", "LLM_PRIMARY_MODEL", "NEOMEM_LLM", "INTAKE_LLM"))
NO_JOBS = BARE | {"NEOMEM_LLM": "none", "INTAKE_LLM": "none"}


@pytest.fixture
def other():
    server = ModelServer()
    yield server
    server.stop()


def put(api, route, **body):
    return api.client.put(f"{AT}/{route}", json=body).raise_for_status().json()


def ask(api):
    return api.client.post("/chat", json={"message": "Hello"}).json()["reply"]


def test_a_change_applies_at_once_and_a_turn_ends_on_its_old_backend(make_api, model, other, home):
    api = make_api(NO_JOBS)
    assert api.client.get("/api/ui/welcome").json() == {"needed": True}
    draft = {"name": "DESK", "url": f"{model.url}?token=hush", "api_key": "sk-hush", "model": "m"}
    assert put(api, "backends", **draft, new=True)["saved"]
    assert api.client.get("/api/ui/welcome").json() == {"needed": False}
    shown = api.client.get(AT)
    assert "hush" not in shown.text
    assert shown.json()["roles"]["NEOMEM_LLM"] == {"chain": [], "chosen": ["NONE"], "locked": True}

    # As the page sends it back: no key, and the address as it was shown.
    same = {"name": "DESK", "new": False, "url": shown.json()["backends"][0]["url"], "model": "m"}
    assert api.client.post(f"{AT}/test", json=same).json()["model"] == "m"
    assert model.headers[-1]["authorization"] == "Bearer sk-hush"
    assert model.paths[-1].endswith("token=hush")
    moved = same | {"url": other.url}
    for method, route in (("POST", "test"), ("POST", "models"), ("PUT", "backends")):
        refused = api.client.request(method, f"{AT}/{route}", json=moved)
        assert (refused.status_code, "new address" in refused.text) == (400, True)
    assert other.paths == []

    gate, other.default = Gate("Old ", "voice", after_first=True), "New voice"
    model.script(gate)
    with ThreadPoolExecutor() as pool:
        under_way = pool.submit(ask, api)
        try:
            assert gate.reached.wait(60)
            put(api, "backends", **moved, api_key="")
            assert ask(api) == "New voice"
        finally:
            gate.release.set()
        assert under_way.result() == "Old voice"
    assert "authorization" not in other.headers[-1]
    assert "hush" not in (home / ".env").read_text()


def test_a_file_changed_elsewhere_is_taken_up_and_failed_work_runs_again(
    make_api, model, other, home
):
    api, file = make_api(BARE), home / ".env"

    def rewrite(text):
        (part := home / "part").write_text(text)
        part.replace(file)

    rewrite(f"LLM_DESK_URL={model.url}\n")
    wait_until(lambda: api.client.get("/health").json()["parts"]["model"] == "ok", "the change")
    model.script("Nice.")
    model.default = Status(400, {"error": {"message": "out of order"}})
    api.client.post("/chat", json={"message": "My sister Ana moved to Porto last spring"})
    api.settle()
    (trouble,) = api.client.get(f"{AT}/health").json()["troubles"]
    assert trouble["kind"] == "facts by model"

    rewrite("SPEAK_LLM=NOWHERE\n")
    wait_until(lambda: "NOWHERE" in api.client.get(f"{AT}/health").text, "the complaint")
    assert list(api.app.settings.backends) == ["DESK"]

    rewrite(f"LLM_DESK_URL={other.url}\n")
    wait_until(lambda: other.requests, "the job to run again")  # the clock stands still
    assert "Porto" in other.last_prompt


def change(work, env=None, consent=False):
    environ = {**os.environ, **(env or {})}
    return edit(load_settings(environ), work, consent=consent), load_settings(environ)


def adding(name, url="http://localhost:9", **fields):
    return lambda editor: editor.put_backend(Draft(name, True, url, **fields))


@pytest.mark.parametrize("key", ["${HOME}", "a'b\"c # d", "back\\nslash", "x' SPEAK_LLM='y"])
def test_a_value_is_kept_exactly_and_so_is_the_rest_of_the_file(home, key):
    mine = '# mine\nexport NOTE="two\nlines"  # why\n\nLLM_DESK_MODEL=old\nDEBUG_PROMPT=true'
    (home / ".env").write_text(mine)
    _, settings = change(adding("desk", api_key=key))
    assert settings.backends["DESK"].api_key == key
    assert (home / ".env").read_text().startswith(mine.replace("LLM_DESK_MODEL=old\n", "") + "\n")
    assert os.name == "nt" or stat.S_IMODE((home / ".env").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (adding("A", model="m\nLYRA_TZ=Asia/Tokyo"), "line break"),
        (adding("A", model="m\\"), "end in"),
        (adding("A=1\nB"), "letters"),
        (adding("embedded"), "taken"),
        (adding("A", "localhost"), "http"),
        (adding("A", context="3"), "512"),
        (adding("OPENAI"), "key of its own"),
        (adding("HELD"), "LLM_HELD_API_KEY"),
        (lambda editor: editor.choose_embedded("a/b"), "environment"),
    ],
)
def test_a_bad_change_names_its_cause_and_writes_nothing(home, work, cause):
    with pytest.raises((InvalidInput, Conflict), match=cause):
        change(work, {"OPENAI_API_KEY": "sk-shell", "LLM_HELD_API_KEY": "sk-held"})
    assert not (home / ".env").exists()


def test_what_an_env_file_sets_is_locked(tmp_path):
    (tmp_path / "given").write_text("OPENAI_API_KEY=sk-given\nUI_LLM=OPENAI\n")
    editor = Editor(load_settings(os.environ, env_file=tmp_path / "given"))
    assert "OPENAI_API_KEY" in editor.lock_on("OPENAI")
    assert (editor.locked(Role.TITLES), editor.locked(Role.SPEAK)) == (True, False)


def test_a_cloud_gains_a_role_only_by_consent():
    first = adding("FIRST", "https://first.example.com")
    clouds, settings = change(first)
    assert (clouds, settings.backends) == ({"first.example.com": list(Role)}, {})
    change(first, consent=True)

    clouds, settings = change(adding("SECOND", "https://second.example.com"))
    assert (clouds, set(settings.roles.values())) == ({}, {("FIRST",)})
    clouds, _ = change(lambda editor: editor.assign([Role.FACTS], ["FIRST", "SECOND"]))
    assert clouds == {"second.example.com": [Role.FACTS]}
    clouds, settings = change(lambda editor: editor.remove_backend("FIRST"))
    assert (list(clouds), list(settings.backends)) == (["second.example.com"], ["FIRST", "SECOND"])
