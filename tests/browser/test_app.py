"""Speed as an app on https: notifications, having no connection, and the home screen."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.machine import free_port, wait_until
from tests.support.players import Visitor
from tests.support.push_service import PushService

# A browser subscribes only with its maker's service, so this hands out the stand-in's.
STAND_IN = """
    Object.defineProperty(Notification, "permission", {get: () => localStorage.asked ?? "default"});
    Notification.requestPermission = async () => (localStorage.asked = "granted");
    PushManager.prototype.getSubscription = async () => JSON.parse(localStorage.push ?? "null");
    PushManager.prototype.subscribe = async ({applicationServerKey}) => {
        const {endpoint, ...keys} = await subscribeWithStandIn(applicationServerKey);
        localStorage.push = JSON.stringify({endpoint});
        return {toJSON: () => ({endpoint, keys})};
    };
"""
# The headless shell has nowhere to show one.
DELIVER = """message => new Promise(resolve => {
    registration.showNotification = async (title, options) => resolve({title, ...options});
    dispatchEvent(new PushEvent("push", {data: JSON.stringify(message)}));
})"""


@pytest.fixture
def service():
    with closing(PushService()) as running:
        yield running


def test_a_challenge_reaches_a_closed_page_and_no_connection_shows_a_page_of_ours(
    start_site, new_phone, service, proxy
):
    address = f"https://cards.test:{proxy.port}"
    site = start_site(
        SPEED_ALLOWED_HOSTS="cards.test",
        SPEED_TRUSTED_PROXIES="127.0.0.1",
        SPEED_PUSH_SERVICES=service.url,
        PATH="",
    )
    proxy.target = site.port
    leo, mia = Visitor(site.url), new_phone()
    leos, page = leo.sign_up(), mia.page
    page.add_init_script(STAND_IN)
    page.expose_function("subscribeWithStandIn", lambda key: service.subscribe(key).fields)
    with page.context.expect_event("serviceworker") as started:
        page.goto(address + leo.go("/play/friend/"))
    mia.button("Join").tap()
    page.wait_for_url("**/t/*/")
    table = page.url.removeprefix(address)
    site.sql("UPDATE games_series SET closed_at = created_at")

    page.goto(f"{address}/accounts/")
    expect(mia.button("Turn on notifications")).to_be_visible()
    assert page.evaluate("Notification.permission") == "default"
    mia.button("Turn on notifications").tap()
    expect(mia.button("Turn off notifications")).to_be_visible()
    page.reload()
    expect(mia.button("Turn off notifications")).to_be_visible()
    challenge = leo.go(f"/play/again/{table.split('/')[2]}/")

    [subscription] = service.subscriptions.values()
    [message] = wait_until(lambda: subscription.received)
    shown = started.value.evaluate(DELIVER, message)
    assert leos in shown["title"]
    assert shown["data"] == challenge

    mia.button("Turn off notifications").tap()
    expect(mia.button("Turn on notifications")).to_be_visible()
    assert site.sql("SELECT * FROM lobby_pushsubscription") == []

    proxy.target = free_port()
    page.goto(address + challenge)
    expect(page.get_by_role("heading")).to_have_text("No connection")
    expect(page.locator(".site-header")).to_have_css("display", "flex")
    proxy.target = site.port
    page.get_by_role("link", name="Try again").tap()
    expect(page.locator("main")).to_contain_text(leos)


def test_the_home_screen_is_mentioned_once(site, new_phone):
    mia, leo = Visitor(site.url), Visitor(site.url)
    mia.sign_up()
    mia.go("/friends/request/", name=leo.sign_up())
    phone = new_phone(visitor=leo)
    phone.page.goto(site.url)
    hint = phone.page.get_by_role("link", name="Put Speed on your home screen")

    hint.scroll_into_view_if_needed()
    phone.page.wait_for_function("() => localStorage['speed.home-screen-hint']")
    phone.page.reload()

    expect(hint).to_be_hidden()
