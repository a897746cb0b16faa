"""`lyra user`, beside a running server."""

import pytest
from typer.testing import CliRunner

from lyra.cli import app
from lyra.errors import LyraError
from lyra.store.tokens import SHAPE
from tests.support.access import Holder
from tests.support.calls import get, post
from tests.support.remains import remains
from tests.support.servers import run_lyra


def user(*args, input=None):
    """In this process, which saves seconds a command."""
    return CliRunner().invoke(app, ["user", *args], input=input, catch_exceptions=False)


def holder(api, done):
    secret = done.stdout.splitlines()[-1]
    assert SHAPE.fullmatch(secret)
    return Holder(api, secret)


def statuses(*holders):
    return [each.client.get("/api/notes").status_code for each in holders]


@pytest.fixture(autouse=True)
def logging_as_it_is(monkeypatch):
    monkeypatch.setattr("lyra.logs.configure", lambda **_: None)


def test_people_and_tokens_come_and_go(api):
    post(api, "/api/projects", name="Greenhouse")
    added = run_lyra("user", "add", "ana")
    assert "lyra user token me" in added.stdout
    ana, me = holder(api, added), holder(api, user("token", "me"))
    limits = ("--read-only", "--project", "greenhouse", "--label", "editor")
    editor = holder(api, user("token", "me", *limits))
    assert statuses(api, ana, me, editor) == [401, 200, 200, 200]
    assert [get(who, "/api/ui/login")["name"] for who in (ana, editor)] == ["ana", "me"]
    assert editor.client.post("/api/notes", json={"text": "x"}).status_code == 403
    for who in (ana, me, editor):
        assert remains(api, who.secret.removeprefix("lyra_")) == set()

    listed = user("list").stdout
    assert "me (owner)" in listed and not SHAPE.search(listed)
    [line] = [line for line in listed.splitlines() if "editor, read-only, only Greenhouse" in line]
    for args, cause in {
        ("add", "ANA"): "has an account already",
        ("add", "two words"): "no spaces",
        ("token", "bob"): "There are: me, ana",
        ("token", "ana", "--project", "Greenhouse"): "No project",
        ("token", "ana", "--label", "a\nb"): "printable",
        ("revoke", "ana"): "--all",
        ("revoke", "ana", me.secret): "no one token",
        ("remove", "me"): "cannot be removed",
    }.items():
        with pytest.raises(LyraError, match=cause):
            user(*args)
    assert user("remove", "ana", input="n\n").exit_code == 1
    assert "--yes" in user("remove", "ana", input="").output
    assert user("list").stdout == listed

    user("revoke", "me", line.split()[0])
    assert statuses(ana, me, editor) == [200, 200, 401]
    user("revoke", "me", me.secret)
    assert statuses(ana, me) == [200, 401]
    user("revoke", "ana", "--all")
    assert statuses(ana) == [401]
    user("remove", "ana", input="y\n")
    assert statuses(api, me) == [200, 401]  # she is one person's again, but revoked stays revoked
