"""Pictures of every view, with an invented life and scripted replies.

This writes them to shots/:
python -m pytest -p tests.conftest -p tests.ui.conftest docs/screenshots.py
"""

from datetime import timedelta
from pathlib import Path

from tests.support.calls import post, say
from tests.ui.chat_page import PHONE

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
VIEWS = """today today/week memory memory/profile memory/graph projects projects/Greenhouse notes
ledgers/Cycling library lyra settings/models settings/privacy settings/health welcome""".split()
PAST = {
    "Moving north": ["I live in Porto", "I work at a ceramics studio", "I moved to Ghent"],
    "Biscuit": ["My dog is called Biscuit", "Biscuit is a beagle", "I play the oboe"],
    "Family": [
        "My sister Ida is vegan, and she can't stand coriander",
        "Ida lives in Utrecht",
        "My brother Tom works at the harbour",
        "I am allergic to shellfish",
    ],
    "Greenhouse plans": [
        "start a project called Greenhouse",
        "we decided on glass for the roof",
        "add level the gravel base to greenhouse",
        "add buy hinges to greenhouse",
    ],
}
REMINDERS = {
    "Call the glazier": "today at 4pm",
    "Oboe lesson": "tomorrow at 6pm",
    "Book the vet for Biscuit": "friday at 10am",
    "Dinner with Ida": "saturday at 7pm",
}
ASKED = "What should I cook for Ida? Ugh, and the car's inspection is due on the 19th"
REPLY = (
    "Ida is vegan and hates coriander, so skip the usual curry. I'd make **mushroom bourguignon** "
    "over olive-oil mash. It's better the next day, so cook it ahead and keep the evening free."
)


def live_a_little(api, model, clock):
    model.default = "Good to know."
    today = clock()
    clock.advance(days=-30)
    for title, messages in PAST.items():
        for message in messages:
            say(api, message, session_id=title)
            clock.advance(minutes=3)
        api.client.patch(f"/api/sessions/{title}", json={"title": title})
        api.settle()
        clock.advance(days=8)
    clock.set(today)
    for text, due in REMINDERS.items():
        post(api, "/api/reminders", text=text, due=due)
    text = "## Roof\n- 6 panes, **610 × 1220 mm**\n- 4 mm, toughened"
    post(api, "/api/notes", title="Glazing", text=text, tags=["garden"], project="Greenhouse")
    post(api, "/api/notes", title="Sourdough", text="500 g flour, 350 g water.", tags=["recipes"])
    rides = [f"{today.date() - timedelta(3 * n)},{20 + n * 37 % 45}" for n in range(24)]
    post(api, "/api/ledgers/Cycling/csv", csv="\n".join(["date,km", *rides]))
    api.settle()


def test_take_screenshots(visit, api, model, clock):
    post(api, "/api/channels", url=model.url.replace("http:", "json:"))
    live_a_little(api, model, clock)
    model.default = REPLY
    session = say(api, ASKED, path="fast")["session_id"]
    api.client.patch(f"/api/sessions/{session}", json={"title": "Dinner with Ida"})
    api.settle()
    for size, options in {"desktop": DESKTOP, "phone": PHONE}.items():
        chat = visit(api, **options)
        chat.page.clock.set_fixed_time(clock())
        chat.page.reload()
        for view in (f"chat/{session}", *VIEWS):
            page = chat.go(view)
            if view.startswith("chat"):
                view = "chat"
                page.get_by_role("button", name="Recalled").click()
            page.wait_for_timeout(1500)
            page.screenshot(path=Path("shots", f"{size}-{view.replace('/', '-')}.png"))
        assert chat.problems == []
