from playwright.sync_api import expect

from tests.support.calls import post
from tests.support.programs import require_program, wait_until
from tests.ui.conftest import QUIET

READY = "navigator.serviceWorker.ready.then((registration) => registration.scope)"
CACHED = """async () => {
    const kept = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    const requests = await Promise.all(kept.map((cache) => cache.keys()));
    return requests.flat().map(({ url }) => new URL(url).pathname);
}"""
# Notes what this tab hands to the browser, which still shows it.
WATCH = """if (window.ServiceWorkerRegistration) {
    window.shown = [];
    const show = ServiceWorkerRegistration.prototype.showNotification;
    ServiceWorkerRegistration.prototype.showNotification = function (title, options) {
        return show.call(this, title, options).then(() => shown.push(options.body));
    };
}"""


def test_the_policy_is_on_the_page_its_files_and_errors(api):
    answers = [api.client.get(path) for path in ("/", "/ui/main.js", "/ui/worker.js", "/ui/no")]
    answers += [api.client.get("/api/reminders/no"), api.client.post("/chat", content="{")]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 404, 404, 400]
    for answer in answers:
        rules = [rule.split() for rule in answer.headers["content-security-policy"].split(";")]
        policy = {name: sources for name, *sources in rules}
        assert policy.pop("img-src") == ["'self'", "data:"]
        assert policy["default-src"] == policy["frame-ancestors"] == ["'none'"]
        assert policy["script-src"] == policy["worker-src"] == ["'self'"]
        assert {source for each in policy.values() for source in each} == {"'self'", "'none'"}


def test_chromium_would_install_it(api, browser, tmp_path):
    # With a profile, since nothing can be installed from a private window.
    with browser.browser_type.launch_persistent_context(
        tmp_path / "profile", executable_path=require_program("chromium", "Chromium"), args=QUIET
    ) as context:
        page = context.new_page()
        page.goto(f"{api.url}/ui/offline.html")
        devtools = context.new_cdp_session(page)
        assert devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
        page.goto(api.url)
        assert devtools.send("Page.getAppManifest")["errors"] == []
        assert devtools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []


def test_two_tabs_notify_once_and_only_the_offline_page_is_kept(api, visit):
    chat = visit(api, permissions=["notifications"])
    first = chat.go("today")
    assert first.evaluate(READY) == f"{api.url}/"
    first.context.add_init_script(WATCH)
    first.reload()
    chat.button("Turn on notifications").click()
    expect(chat.button("Turn on notifications")).to_have_count(0)
    second = first.context.new_page()
    second.goto(first.url)

    def shown():
        return sorted(body for tab in (first, second) for body in tab.evaluate("shown"))

    for count, text in enumerate(("stretch", "a secret"), 1):
        post(api, "/api/reminders", text=text, due="2026-03-10T09:30")
        for tab in (first, second):
            expect(tab.locator(".nudge")).to_have_count(count)
        wait_until(lambda count=count: len(shown()) >= count, "the notification")
        api.client.patch("/api/agenda/preferences", json={"discreet": True})
    assert shown() == ["Stretch (Tue 10 Mar at 09:30).", "You have a reminder."]

    cached = first.evaluate(CACHED)
    assert "/ui/offline.html" in cached and all(path.startswith("/ui/") for path in cached)
    second.close()
    first.goto("about:blank")
    api.stop()
    first.goto(api.url)
    expect(first.get_by_role("heading")).to_have_text("Lyra is out of reach")
    chat.audit()
