"""Logging in, accounts, and connecting a phone."""

import re
from urllib.parse import urlsplit

import segno
from playwright.sync_api import expect

from tests.support.model_server import Gate
from tests.support.proxy import behind_nginx, owners_token
from tests.support.webhook import Webhook
from tests.ui.chat_page import PHONE

TOKEN = re.compile(r"lyra_[0-9a-f]{64}$")
OWN_CERTIFICATE = {"ignore_https_errors": True, "service_workers": "block"}


def log_in(chat, token):
    chat.page.locator("input[type=password]").fill(token)
    chat.button("Log in").click()


def confirm(chat, action):
    chat.dialog.get_by_role("button", name=action, exact=True).click()


def take_token(chat, title):
    field = chat.page.get_by_role("dialog", name=title).get_by_label("Token")
    expect(field).to_have_value(TOKEN)
    token = field.input_value()
    confirm(chat, "Close")
    return token


def tabs(chat):
    return chat.page.get_by_role("navigation", name="Sections").get_by_role("link")


def test_set_up_and_a_phone_behind_a_proxy(make_api, visit, model, tmp_path):
    with behind_nginx(make_api, tmp_path) as proxy, Webhook() as ntfy:
        desk = visit(proxy, **OWN_CERTIFICATE)
        desk.allow_failed_request("401")
        log_in(desk, "not a token")
        expect(desk.page.get_by_role("alert")).to_contain_text("wrong")
        desk.audit()
        assert set(re.findall(r" (/api/\S+)", proxy.log.read_text())) == {"/api/ui/login"}

        log_in(desk, owners_token(proxy.api, "setup"))
        expect(desk.page.get_by_label("Your token")).to_have_value(TOKEN)
        desk.audit()
        desk.button("I have saved it").click()
        gate = Gate("Early words ", "and late ones.", after_first=True)
        model.script(gate)
        desk.send("Hello from the desk")
        expect(desk.replies).to_contain_text("Early")
        gate.release.set()
        expect(desk.replies).to_contain_text("late ones")

        page = desk.go("settings/phone")
        desk.button("Show the code").click()
        link = page.get_by_label("Login link").input_value()
        drawn = segno.make_qr(link).svg_data_uri(scale=5, light="#fff")
        expect(page.get_by_alt_text("QR code")).to_have_attribute("src", drawn)

        desk.allow_failed_request("502")
        ntfy.status = 403
        page.get_by_label("ntfy server").fill(f"http://{urlsplit(ntfy.url).netloc}")
        desk.button("Send a test and save").click()
        expect(page.get_by_role("alert")).to_contain_text("403")
        channels = "fetch('/api/channels').then((r) => r.json()).then((r) => r.channels.length)"
        assert page.evaluate(channels) == 0
        ntfy.status = 200
        desk.button("Send a test and save").click()
        expect(page.get_by_text("Test sent")).to_be_visible()
        assert ntfy.received[-1]["topic"] == page.get_by_label("Topic").input_value()
        assert page.evaluate(channels) == 1
        desk.audit()

        phone = visit(proxy, **PHONE, **OWN_CERTIFICATE)
        phone.allow_failed_request("401")
        phone.page.goto("about:blank")
        phone.page.goto(link)
        expect(phone.button("Log in on this device")).to_be_visible()
        assert "lyra_" not in phone.page.url
        phone.audit()
        phone.button("Log in on this device").click()
        expect(phone.box).to_be_visible()
        phone.page.goto(link)
        phone.button("Log in on this device").click()
        expect(phone.page.get_by_role("alert")).to_contain_text("used up")
        phone.button("Cancel").click()
        assert "lyra_" not in proxy.log.read_text()

        phone.box.fill("Half a thought")
        desk.go("settings/account")
        page.get_by_role("button", name="Log out Chrome").click()
        confirm(desk, "Log out")
        log_in(phone, owners_token(proxy.api))
        expect(phone.box).to_have_value("Half a thought")
        for each in (desk, phone):
            each.page.close()  # before the proxy goes


def test_the_owner_adds_a_person_and_stays_in(api, visit):
    locking_out = api.client.post("/api/ui/people", json={"name": "ana"})
    assert (locking_out.status_code, "locked out" in locking_out.text) == (409, True)
    owner = visit(api)
    page = owner.go("settings/phone")
    expect(page.get_by_text("LYRA_PUBLIC_URL=")).to_be_visible()
    owner.go("settings/account")
    owner.button("Add a person").click()
    confirm(owner, "Make my token")
    own = take_token(owner, "Your own token")
    page.get_by_label("Name", exact=True).fill("ana")
    owner.audit()
    confirm(owner, "Add")
    hers = take_token(owner, "Token for ana")
    assert api.client.get("/api/sessions").status_code == 401
    assert api.client.get("/api/ui/people", headers={"X-API-Key": hers}).status_code == 403
    mine = api.client.get("/api/ui/tokens", headers={"X-API-Key": own}).json()[0]["id"]
    assert api.client.delete(f"/api/ui/tokens/{mine}", headers={"X-API-Key": hers}).is_error
    page.reload()
    expect(owner.button("Revoke My login")).to_be_visible()
    owner.audit()

    ana = visit(api)
    ana.allow_failed_request("401")
    log_in(ana, hers)
    ana.box.fill("A private draft")
    ana.go("welcome")
    expect(ana.button("Tell her")).to_be_visible()
    expect(ana.page.get_by_text("Choose a model")).to_have_count(0)
    ana.go("settings/models")
    expect(tabs(ana)).to_have_text(["Notifications", "Phone", "Account", "Privacy"])
    expect(ana.go("settings/privacy").get_by_text("No cloud model is sent")).to_be_visible()
    ana.go("settings/account")
    expect(ana.button("Log out")).to_be_visible()
    expect(ana.button("Add a person")).to_have_count(0)
    ana.button("Log out").click()
    confirm(ana, "Log out")
    expect(ana.button("Log in")).to_be_visible()
    assert ana.page.evaluate("sessionStorage.length") == 0

    owner.button("New token for ana").click()
    log_in(ana, take_token(owner, "Token for ana"))
    expect(ana.box).to_have_value("")
    ana.box.fill("Another private draft")
    owner.button("Remove ana").click()
    page.get_by_label("Type their name").fill("ana")
    confirm(owner, "Remove")
    expect(page.get_by_text("Only you so far")).to_be_visible()
    # Unlike `evaluate`, this outlasts a reload that a refused poll has begun.
    ana.page.wait_for_function("() => dispatchEvent(new Event('focus'))")
    expect(ana.box).to_have_value("")  # alone again, this machine is let in as the owner


def test_a_read_only_login_meets_no_error(make_api, visit):
    api = make_api({"LYRA_PUBLIC_URL": "http://localhost"})
    owner = visit(api, **PHONE)
    log_in(owner, owners_token(api))
    expect(owner.box).to_be_visible()
    page = owner.go("settings/account")
    owner.button("Make a token").click()
    page.get_by_label("What it is for").fill("<b>Hall</b> screen")
    page.get_by_role("switch", name="Read-only").check()
    owner.audit()
    confirm(owner, "Make")

    reader = visit(api)
    log_in(reader, take_token(owner, "Your new token"))
    expect(reader.page.get_by_role("note")).to_contain_text("Read-only")
    reader.go("settings/notifications")
    expect(tabs(reader)).to_have_text(["Account", "Privacy"])
    reader.audit()
    assert reader.problems == []

    reader.allow_failed_request("401")
    owner.audit()
    owner.button("Revoke <b>Hall</b> screen").click()
    confirm(owner, "Revoke")
    expect(reader.button("Log in")).to_be_visible()
