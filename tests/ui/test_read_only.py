"""A read-only login is told so, and is offered nothing that it would be refused."""

import re

from playwright.sync_api import expect

from tests.support.access import token
from tests.support.calls import get
from tests.support.filled import fill

OFFERED = """() => [...document.querySelectorAll("button, input, textarea, select, a.button")]
    .filter((control) => !control.disabled && control.checkVisibility())
    .map((each) => (each.ariaLabel ?? (each.labels?.[0] ?? each).textContent).trim())"""
# It ends once the view before has gone, so that that one is not taken for this one.
GO = """(view) => new Promise((gone) => {
    addEventListener("hashchange", () => setTimeout(gone), { once: true });
    location.hash = `#/${view}`;
})"""
READING = re.compile(
    r"Skip|Skip to content|(Light|Dark) theme|Search .*|Save .* to a file|Copy reply|Why did she .*"
    r"|Add to calendar: .*|Week (before|after)|Zoom (in|out)|Reset the view|Find a name|#\w+"
    r"|History|From|To|Show|By|Column|Log out|Show \d+ more|Recalled.*|Export CSV|Day|Week|Month"
    r"|Current|Pinned|Outdated|Not brought up|All|Turn on notifications"
)


def test_every_control_that_is_offered_only_reads(make_api, visit, clock):
    api = make_api()
    fill(api, clock)
    fact, note = (get(api, f"/api/{kind}")[kind][0]["id"] for kind in ("facts", "notes"))
    views = (
        *("chat", "welcome", "chat/home", "library?q=Biscuit", "chat/later"),
        *(f"today/{tab}" for tab in ("", "week", "inbox", "someday", "closed")),
        *("memory", "memory/profile", "memory/graph", f"memory/facts/{fact}"),
        *("projects", "projects/greenhouse", "notes", "notes/new", f"notes/{note}"),
        *("ledgers", "ledgers/poker", "settings/account", "settings/privacy"),
        *(f"lyra/{tab}" for tab in ("", "mood", "learning", "dreams")),
    )
    chat = visit(api)
    page = chat.page
    login = {"token": token(api, read_only=True)}
    assert page.request.post(f"{api.url}/api/ui/login", data=login, headers={"Origin": api.url}).ok
    page.reload()
    writing = {}
    for view in views:
        page.evaluate(GO, view)
        expect(page.get_by_role("note")).to_contain_text("Read-only")
        expect(page.locator(".loading")).to_have_count(0)
        expect(chat.titles.first).to_be_visible()
        if view.startswith("chat/"):
            expect(chat.replies.first).to_be_visible()
        if view == "chat/later":
            page.locator(".reply .disclosure").first.click()
            expect(chat.quotes.first).to_be_visible()
        if found := {name for name in page.evaluate(OFFERED) if not READING.fullmatch(name)}:
            writing[view] = found
    assert not writing, str(writing)
