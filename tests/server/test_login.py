"""Tokens, their limits, and the page's login."""

import re

from lyra.server.access import cookie, limits, throttle
from lyra.store import accounts, tokens
from tests.support.access import Holder, bearer, routes, token
from tests.support.calls import get, post, save, say
from tests.support.imports import chat, upload
from tests.support.remains import rows

LOGIN = "/api/ui/login"
OWNERS = ("/api/ui/settings", "/api/ui/people")


def log_in(api, secret, **headers):
    return api.client.post(LOGIN, json={"token": secret}, headers=headers)


def status(api, headers=None):
    return api.client.get("/api/sessions", headers=headers).status_code


def call(holder, route):
    return holder.client.request(route.method, re.sub(r"{.*?}", "1", route.path))


def test_the_cookie_is_guarded_and_ends_with_its_token_or_in_time(api, clock):
    secret = token(api, "ana")
    assert log_in(api, secret, Origin="https://other.example").status_code == 403
    over_tls = log_in(api, secret, Origin=f"https://127.0.0.1:{api.port}").headers["set-cookie"]
    plain = log_in(api, secret).headers["set-cookie"]
    assert "HttpOnly" in plain and "SameSite=strict" in plain and secret not in plain
    assert "Secure" in over_tls and "Secure" not in plain
    assert get(api, LOGIN)["name"] == "ana"
    for own in ({"Origin": api.url}, {"Sec-Fetch-Site": "same-origin"}):
        assert status(api, own) == 200
    for foreign in (
        *({"Origin": origin} for origin in ("http://127.0.0.1:1", "https://other.example", "null")),
        *({"Sec-Fetch-Site": site} for site in ("same-site", "cross-site")),
    ):
        assert status(api, foreign) == 401, foreign

    login = api.client.cookies[cookie.NAME]
    assert log_in(api, login).status_code == 401
    api.client.delete(LOGIN).raise_for_status()
    assert status(api, {"Cookie": f"{cookie.NAME}={login}"}) == 401
    assert status(api, {"Cookie": f"{cookie.NAME}={secret}"}) == 401
    assert status(api, {"X-API-Key": secret}) == 200

    log_in(api, secret).raise_for_status()
    clock.advance(days=181)
    assert status(api) == 401
    log_in(api, secret).raise_for_status()
    with api.app.store.write() as db:
        its = tokens.find(db, secret, clock())
        tokens.revoke(db, accounts.get(db, its.account_id), its.id)
    assert (status(api), status(api, bearer(secret))) == (401, 401)


def test_a_set_up_token_works_once_within_a_day_and_only_until_there_is_a_token(api, clock):
    api.asgi.state.exposed = True

    def printed():
        with api.app.store.write() as db:
            return tokens.for_setup(db, api.app.owner, clock())

    late = printed()
    clock.advance(hours=25)
    assert log_in(api, late).status_code == 401
    earlier, secret = printed(), printed()
    assert status(api, bearer(secret)) == 401
    lasting = log_in(api, secret).json()["token"]
    assert get(api, LOGIN)["owner"]
    api.client.cookies.clear()
    assert [log_in(api, used).status_code for used in (secret, earlier)] == [401, 401]
    assert status(api, bearer(lasting)) == 200
    assert printed() is None

    with api.app.store.write() as db:
        tokens.revoke_all(db, api.app.owner)
    unused = printed()
    token(api)
    assert log_in(api, unused).status_code == 401


def test_failed_logins_are_limited_for_each_caller_and_in_all(api, clock):
    secret = token(api, "ana")
    for _ in range(throttle.MOST_EACH + 1):
        log_in(api, secret).raise_for_status()
    assert {log_in(api, "guess").status_code for _ in range(throttle.MOST_EACH)} == {401}
    refused = log_in(api, secret)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "60")
    assert log_in(api, secret, **{"X-Forwarded-For": "another"}).is_success
    for n in range(throttle.MOST_IN_ALL):
        log_in(api, "guess", **{"X-Forwarded-For": f"caller {n}"})
    assert log_in(api, "guess", **{"X-Forwarded-For": "new"}).status_code == 429
    assert status(api, bearer(secret)) == 200
    clock.advance(seconds=61)
    assert log_in(api, secret).is_success


def test_only_the_owner_with_no_limits_reaches_settings_and_people(api):
    owners = [route for route in routes(api) if route.path.startswith(OWNERS)]
    assert len(owners) >= 14
    for secret in (token(api, "ana"), token(api, read_only=True)):
        assert {call(Holder(api, secret), route).status_code for route in owners} == {403}
    assert "backends" in get(Holder(api, token(api)), "/api/ui/settings")


def test_a_read_only_token_and_its_login_change_nothing(api):
    say(api, "My dog is called Biscuit", session_id="1")
    api.settle()
    reader = Holder(api, token(api, read_only=True))
    log_in(api, reader.secret).raise_for_status()
    before = rows(api.app)
    passed = {
        route.path
        for route in routes(api)
        if route.path != LOGIN
        if "read-only" not in call(reader, route).text and route.method not in ("GET", "HEAD")
    }
    searches = {"/api/recall", "/api/perceive", "/search", "/rag/search"}
    assert passed == searches | {"/mcp", "/links/{action}/{token}"}
    assert "Biscuit" in str(post(reader, "/api/recall", query="my dog"))
    assert reader.client.get("/api/agenda/feed").status_code == 403
    assert "read-only" in api.client.post("/chat", json={"message": "Hello"}).text
    assert rows(api.app) == before


def test_a_projects_token_reaches_nothing_else(api):
    ours, empty, other = (
        post(api, "/api/projects", name=name)["id"] for name in ("Greenhouse", "Shed", "Zanzibar")
    )
    # Its fact is replaced outside the project, and its talk has neighbours that are not its own.
    save(api, "I live in Ghent", "Noted.", id="its")
    api.client.put(f"/api/projects/{ours}/sessions/its").raise_for_status()
    say(api, "I moved to Zanzibar", session_id="mixed")
    say(api, "The Greenhouse frame is cedar", session_id="mixed")
    note = post(api, "/api/notes", text="The Zanzibar frame is teak", project=other)["id"]
    task = post(api, f"/api/projects/{other}/tasks", text="Fly to Zanzibar")["id"]
    upload(api, [chat("old", "My frame came from Zanzibar", "Nice.")])
    its, none = (Holder(api, token(api, project_id=each)) for each in (ours, empty))

    for query in ("Where do I live?", "Zanzibar frame", "What did I say today?"):
        assert "Zanzibar" in str(post(api, "/api/recall", query=query))
        assert post(none, "/api/recall", query=query)["results"] == []
        for kinds in (None, ["fact"], ["message", "note", "document"]):
            assert "Zanzibar" not in str(post(its, "/api/recall", query=query, kinds=kinds))
    assert "cedar" in str(post(its, "/api/recall", query="frame"))
    for path in ("/api/projects", f"/api/projects/{ours}", "/api/notes"):
        assert "Zanzibar" not in str(get(its, path))

    before = rows(api.app)
    for method, path, body in (
        ("POST", "/api/recall", {"query": "frame", "project": other}),
        ("POST", "/api/notes", {"text": "x", "project": other}),
        ("POST", f"/api/projects/{other}/tasks", {"text": "x"}),
        ("PATCH", f"/api/projects/{ours}/tasks/{task}", {"status": "done"}),
        ("DELETE", f"/api/projects/{ours}/tasks/{task}", None),
        ("GET", f"/api/notes?project={other}", None),
        *((method, f"/api/notes/{note}", {}) for method in ("GET", "PATCH", "DELETE")),
    ):
        assert its.client.request(method, path, json=body).status_code == 404, path
    for route in routes(api):
        closed = route.path.startswith(("/api/", "/v1/", "/debug/", "/memories", "/rag/", "/chat"))
        if closed and route.path != LOGIN and " ".join(route[:2]) not in limits._OF_A_PROJECT:
            assert call(its, route).status_code == 403, route
    assert log_in(api, its.secret).status_code == 403
    assert rows(api.app) == before

    assert post(its, "/api/notes", text="M8 bolts")["project_id"] == ours
    api.client.delete(f"/api/projects/{ours}").raise_for_status()
    assert status(its) == 401


def test_the_feed_has_a_secret_for_each_account_which_opens_nothing_else(api):
    me, ana = (Holder(api, token(api, name)) for name in ("me", "ana"))
    post(me, "/api/reminders", text="see Ada", due="tomorrow at 4pm")
    mine, hers = (get(who, "/api/agenda/feed")["url"] for who in (me, ana))
    assert "see Ada" in api.client.get(mine).text
    assert "see Ada" not in api.client.get(hers).raise_for_status().text
    assert status(api, bearer(mine.rpartition("/")[2].removesuffix(".ics"))) == 401
    assert api.client.get(f"/feed/{me.secret}.ics").status_code == 403
    renewed = post(me, "/api/agenda/feed/renew")["url"]
    assert [api.client.get(url).status_code for url in (mine, renewed, hers)] == [403, 200, 200]


def test_a_read_only_token_sets_no_model_to_work(make_api, model):
    api = make_api({"INTAKE_LLM": "PRIMARY"})
    save(api, "My dog is called Biscuit", "A fine name.", id="1")
    api.settle()
    reader, before = Holder(api, token(api, read_only=True)), rows(api.app)
    assert "Biscuit" in get(reader, "/debug/summary", session_id="1")["L30"]
    assert model.requests == []
    assert rows(api.app) == before
    written = get(api, "/debug/summary", session_id="1", wait=120)
    assert written["by_model"]
    assert get(reader, "/debug/summary", session_id="1") == written
