"""The Done and Snooze links of notifications. They are open: each carries its own secret."""

from html import escape
from importlib.resources import files
from string import Template

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from lyra.agenda.delivery import links, message
from lyra.errors import NotFound
from lyra.features.reminders.actions import answer_nudge
from lyra.server.access import Lyra

router = APIRouter(include_in_schema=False)
_BUTTONS = {"done": "Mark as done", "snooze": "Snooze for an hour"}


@router.api_route("/links/{action}/{token}", methods=["GET", "HEAD", "POST"])
def follow(action: str, token: str, request: Request, lyra: Lyra) -> HTMLResponse:
    """Only a POST acts, since chat apps and mail filters fetch the links that they see."""
    try:
        with lyra.store.read() as db:
            account, item = links.verify(db, action, token)
            text = message.outside(db, account, item)
        if lyra.clock() > item.at + links.LIFETIME:
            return _page("This link has expired.", "Open Lyra to see your reminders.", status=410)
        if request.method != "POST":
            return _page("Reminder", text, _BUTTONS[action])
        outcome = lyra.do(account, answer_nudge(item.id, action)).value
    except NotFound as error:
        return _page("Nothing was changed.", str(error), status=404)
    return _page(outcome, "You can close this page.")


def _page(heading: str, text: str, button: str = "", *, status: int = 200) -> HTMLResponse:
    page = Template(files("lyra.server").joinpath("link.html").read_text("utf-8"))
    form = button and f'<form method="post"><button class="primary">{button}</button></form>'
    return HTMLResponse(
        page.substitute(heading=escape(heading), text=escape(text), form=form), status
    )
