"""Chromium, and phones made from it."""

from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.phone import PHONE, Phone
from tests.browser.scripted import Script
from tests.support.machine import need, need_chromium
from tests.support.players import PASSWORD, Visitor
from tests.support.servers import Site

PATIENCE_MS = 20_000


@pytest.fixture(scope="package")
def browser():
    """Ends with this package: while it lives, its event loop shuts out asyncio and the ORM."""
    program = need_chromium()
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program,
            args=[
                "--host-resolver-rules=MAP cards.test 127.0.0.1",
                "--no-proxy-server",
                "--renderer-process-limit=1",  # Or each context also starts a spare.
            ],
        )


@pytest.fixture
def new_phone(browser):
    """Makes phones, each with its own cookies. A script error on any of them fails the test.

    Motion is off unless asked for, and all but a `newcomer` have seen How to play.
    """
    phones = []

    def make(size=PHONE, *, newcomer=False, tab_of=None, **options):
        if tab_of:
            context = tab_of.page.context
        else:
            defaults = {"has_touch": True, "is_mobile": True, "reduced_motion": "reduce"}
            viewport = {"width": size[0], "height": size[1]}
            context = browser.new_context(viewport=viewport, **defaults | options)
            context.set_default_timeout(PATIENCE_MS)
            if not newcomer:
                context.add_init_script("try { localStorage['speed.taught'] = true } catch {}")
        phones.append(Phone(context.new_page()))
        return phones[-1]

    yield make
    for phone in phones:
        phone.page.context.close()
    assert [error for phone in phones for error in phone.errors] == []


@pytest.fixture(scope="session")
def hasty_site(prepared_data):
    """A site with no pauses and little patience, which also answers to cards.test."""
    settings = {
        "SPEED_COUNTDOWN_MS": 0,
        "SPEED_INTERMISSION_MS": 0,
        "SPEED_STALL_MS": 600,
        "SPEED_AWAY_MS": 600,
        "SPEED_RATE_LIMITS": "off",
        "SPEED_ALLOWED_HOSTS": "cards.test",
    }
    need("redis")
    with closing(Site(prepared=prepared_data, **settings)) as site:
        yield site.start()


@pytest.fixture(scope="session")
def idle_tables(site):
    """Tables whose sockets nobody opens, with a bot and with Leo, and their owner's cookies."""
    owner, friend = Visitor(site.url), Visitor(site.url)
    urls = {
        "bot": site.url + owner.go("/play/bot/"),
        "Leo": site.url + friend.go(owner.go("/play/friend/")),
    }
    friend.go("/accounts/signup/", username="Leo", password1=PASSWORD, guest_games="keep")
    cookies = owner.http.cookies.items()
    return urls, [{"name": name, "value": value, "url": site.url} for name, value in cookies]


@pytest.fixture
def scripted(new_phone, idle_tables):
    """scripted(position) gives a phone showing that position, and the script of its socket."""
    urls, cookies = idle_tables

    def start(position=None, *, against="bot", before=None, **options):
        phone = new_phone(**options)
        phone.page.context.add_cookies(cookies)
        if before:
            phone.page.add_init_script(before)
        # The player's other table would show as a notice.
        phone.page.route("**/notices/", lambda route: route.fulfill(status=204))
        # A result's extras come when they come, and would move its buttons under a press.
        phone.page.route("**/after/*", lambda route: route.fulfill(body='<p id="after-match">'))
        return phone, Script(phone, urls[against], position or {})

    return start
