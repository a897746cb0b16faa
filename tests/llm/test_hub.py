import random
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from lyra.llm import hub
from lyra.llm.hub import HubError, download, fetch
from tests.support.hub import standing_in

REPO, NAME = "acme/model", "onnx/weights.bin"
CONTENT = random.Random(0).randbytes(400_000)


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setattr(download, "PAUSE_SECONDS", 0)
    with standing_in(monkeypatch, tmp_path / "hf") as server:
        server.add(REPO, NAME, CONTENT)
        yield server


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


def ranges(server):
    return [request.headers.get("range") for request in server.downloads]


def test_downloads_once_with_progress(server, cache):
    seen = []
    path = fetch(REPO, NAME, cache, on_progress=lambda *figures: seen.append(figures))
    assert path.read_bytes() == CONTENT
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == ((0, 400_000), (400_000, 400_000))
    server.stop()
    assert fetch(REPO, NAME, cache) == path
    assert hub.cached_files(REPO, cache)[0] == NAME


def test_uses_the_users_own_hub_cache(server, cache, tmp_path):
    repo = tmp_path / "hf/hub/models--acme--model"
    file = repo / "snapshots" / ("a" * 40) / NAME
    file.parent.mkdir(parents=True)
    file.write_bytes(b"theirs")
    (repo / "refs").mkdir()
    (repo / "refs/main").write_text("a" * 40)
    assert fetch(REPO, NAME, cache) == file
    assert server.requests == []


def test_broken_connections_resume(server, cache):
    server.cuts = [50_000] * 6  # more than the attempts allowed, but each gets further
    assert fetch(REPO, NAME, cache).read_bytes() == CONTENT
    assert ranges(server) == [None, *(f"bytes={50_000 * n}-" for n in range(1, 7))]


def test_a_killed_download_resumes(server, cache):
    server.hold_at = 200_000
    script = (
        "import sys, pathlib; from lyra.llm.hub import fetch;"
        "fetch(*sys.argv[1:3], pathlib.Path(sys.argv[3]),"
        " on_progress=lambda done, total: done == 200_000 and print('held', flush=True))"
    )
    command = [sys.executable, "-c", script, REPO, NAME, cache]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "held\n"
        process.kill()
    assert hub.cached(REPO, NAME, cache) is None
    kept = next(cache.rglob("*.part")).stat().st_size
    server.release.set()
    assert fetch(REPO, NAME, cache).read_bytes() == CONTENT
    assert ranges(server) == [None, f"bytes={kept}-"]
    assert not list(cache.rglob("*.part"))


def test_a_server_without_ranges_starts_again(server, cache):
    server.ranges, server.cuts = False, [100_000]
    assert fetch(REPO, NAME, cache).read_bytes() == CONTENT


def test_a_changed_file_is_not_joined_to_the_old_one(server, cache):
    server.cuts = [100_000] + [0] * download.ATTEMPTS
    with pytest.raises(HubError, match="broke off"):
        fetch(REPO, NAME, cache)
    server.add(REPO, NAME, CONTENT[::-1])
    assert fetch(REPO, NAME, cache).read_bytes() == CONTENT[::-1]
    assert not list(cache.rglob("*.part"))


def test_corrupt_bytes_are_refused(server, cache):
    server.files[f"{REPO}/{NAME}"] = CONTENT[::-1]
    with pytest.raises(HubError, match="corrupt"):
        fetch(REPO, NAME, cache)
    server.add(REPO, NAME, CONTENT)
    assert fetch(REPO, NAME, cache).read_bytes() == CONTENT


def test_stopping_keeps_what_arrived(server, cache):
    stop = threading.Event()
    with pytest.raises(hub.Stopped):
        fetch(REPO, NAME, cache, stop=stop, on_progress=lambda done, _: done and stop.set())
    assert next(cache.rglob("*.part")).stat().st_size > 0


def test_callers_at_once_share_one_download(server, cache):
    with ThreadPoolExecutor(3) as pool:
        contents = set(pool.map(lambda _: fetch(REPO, NAME, cache).read_bytes(), range(3)))
    assert contents == {CONTENT}
    assert len(server.downloads) == 1


def test_the_token_stays_with_the_hub_and_nothing_describes_the_machine(server, cache, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_example")
    fetch(REPO, NAME, cache)
    assert {r.headers["authorization"] for r in server.requests} == {"Bearer hf_example"}
    assert [r.headers.get("authorization") for r in server.downloads] == [None]
    assert {r.headers["user-agent"] for r in server.requests} == {"lyra"}


def test_the_token_can_be_held_back(server, cache, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_example")
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
    fetch(REPO, NAME, cache)
    assert [r.headers.get("authorization") for r in server.requests] == [None, None]


def test_a_busy_hub_is_asked_again(server, cache):
    server.refusals = [503, 429]
    assert fetch(REPO, NAME, cache).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("refusals", "cause"),
    [([404], "has no"), ([403], "HF_TOKEN"), ([500] * 9, "HTTP 500"), ([200], "not a hub's")],
)
def test_refusals_name_their_cause(server, cache, refusals, cause):
    server.refusals = list(refusals)
    with pytest.raises(HubError, match=cause):
        fetch(REPO, NAME, cache)


def test_offline(server, cache, monkeypatch):
    server.stop()
    with pytest.raises(HubError, match="cannot reach"):
        fetch(REPO, NAME, cache)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(HubError, match="HF_HUB_OFFLINE"):
        fetch(REPO, NAME, cache)


def test_a_full_disk_is_noticed_first(server, cache, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(HubError, match="LYRA_CACHE"):
        fetch(REPO, NAME, cache)
    assert server.downloads == []


@pytest.mark.parametrize(
    ("repo", "name"), [("../x", "a"), ("a b", "a"), (REPO, "../a"), (REPO, "/a"), (REPO, "")]
)
def test_names_cannot_leave_the_cache(server, cache, repo, name):
    with pytest.raises(HubError, match="is not"):
        fetch(repo, name, cache)
    assert server.requests == []
