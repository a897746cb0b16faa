"""The page, in the terms that tests use."""

from pathlib import Path

from playwright.sync_api import expect

AXE = Path(__file__).parent / "vendor" / "axe.min.js"
AUDIT = """async () => {
    const root = document.documentElement, before = root.dataset.theme, found = [];
    for (const theme of ["dark", "light"]) {
        root.dataset.theme = theme;
        for (const motion of document.getAnimations()) motion.cancel();
        const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
        for (const { id, impact, nodes } of violations)
            if (impact === "serious" || impact === "critical")
                found.push(`${theme}: ${id}: ${nodes.map((node) => node.html).join(" | ")}`);
    }
    root.dataset.theme = before;
    for (const box of document.querySelectorAll("html, .scroller"))
        if (box.scrollWidth > box.clientWidth + 1) found.push(`too wide: ${box.className}`);
    return found;
}"""
PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}


class ChatPage:
    def __init__(self, page, server):
        self.page = page
        self.problems = []
        self._origin = f"{server.url}/"
        self._expected = []
        page.on("console", self._on_console)
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("request", self._on_request)

        self.box = page.get_by_role("textbox", name="Message")
        self.said = page.locator(".said .plain")
        self.replies = page.locator(".reply .markdown")
        self.quotes = page.get_by_role("figure")
        # Not by role: a closed one loses that a moment before its text leaves the page.
        self.dialog = page.locator("dialog")
        self.banner = page.get_by_role("region", name="Model status")
        self.sidebar = page.get_by_role("navigation", name="Main")
        self.titles = self.sidebar.locator(".title")
        page.goto(server.url)

    def go(self, address):
        """Open a view, such as `memory/graph`."""
        self.page.goto(f"{self._origin}#/{address}")
        return self.page

    def audit(self):
        """No serious finding of axe, in either theme, and nothing wider than the screen."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text(encoding="utf-8"))
        # A late answer may start a fade, whose colours axe would measure half way.
        self.page.emulate_media(reduced_motion="reduce")
        found = self.page.evaluate(AUDIT)
        self.page.emulate_media(reduced_motion="no-preference")
        assert not found, found

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def confirm(self, action):
        """Press a button of the dialog, and wait until that has gone."""
        self.dialog.get_by_role("button", name=action, exact=True).click()
        expect(self.dialog).to_have_count(0)

    def send(self, text):
        self.box.fill(text)
        self.button("Send").click()

    def say(self, text):
        """Send, and wait for the turn to end."""
        before = self.said.count()
        self.send(text)
        expect(self.said).to_have_count(before + 1)
        expect(self.button("Send")).to_be_visible()

    def new_chat(self):
        self.sidebar.get_by_role("link", name="New chat").click()
        expect(self.said).to_have_count(0)

    def open(self, title):
        self.sidebar.get_by_role("link", name=title).click()
        expect(self.page.get_by_role("heading", level=1)).to_contain_text(title)

    def allow_failed_request(self, reason):
        """Chromium itself logs an error for a request that fails, however well that is handled."""
        self._expected.append(reason)

    def _on_console(self, message):
        failed_request = message.text.startswith("Failed to load resource")
        if failed_request and any(reason in message.text for reason in self._expected):
            return
        if message.type == "error":
            self.problems.append(message.text)

    def _on_request(self, request):
        if not request.url.startswith(self._origin):
            self.problems.append(f"Requested {request.url}")


def save_session(server, title, *texts):
    """Store a past chat in which the user and Lyra take turns. Returns its id."""
    roles = ("user", "assistant")
    messages = [{"role": roles[n % 2], "content": text} for n, text in enumerate(texts)]
    response = server.client.post("/api/sessions", json={"title": title, "messages": messages})
    return response.raise_for_status().json()["id"]
