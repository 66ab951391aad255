"""Chromium, and phones made from it."""

from collections import defaultdict
from contextlib import closing

import pytest
from playwright.sync_api import sync_playwright

from tests.phones.chromium import ChromiumPhone, close, launch
from tests.phones.phone import PHONE
from tests.phones.script import QUIET, Script
from tests.support.machine import need
from tests.support.players import PASSWORD, Visitor
from tests.support.servers import Site
from tests.support.shared_sites import site  # noqa: F401
from tests.support.tls_proxy import TlsProxy

# On a phone's first visit to each origin.
_FORGET = """if (location.host && !sessionStorage.visited) {
    sessionStorage.visited = true;
    localStorage.clear();
    if (%s) localStorage["speed.taught"] = true;
}"""
_MEDIA = {"reduced_motion": "reduce", "color_scheme": "light", "forced_colors": "none"}


@pytest.fixture(scope="package")
def browser():
    """Ends with this package: while it lives, its event loop shuts out asyncio and the ORM."""
    with sync_playwright() as playwright:
        yield launch(playwright, "--disable-gpu")  # Emulating one costs CPU.


@pytest.fixture(scope="package")
def spare_contexts(browser):
    """By their options. A page costs half as much in one that has been used."""
    return defaultdict(list)


@pytest.fixture
def new_phone(browser, spare_contexts):
    """Makes phones, each with its own cookies. A script error on any of them fails the test.

    Motion is off unless asked for, and all but a `newcomer` have seen How to play.
    """
    phones, borrowed = [], []

    def make(size=PHONE, *, visitor=None, newcomer=False, tab_of=None, **options):
        media = {name: options.pop(name, usual) for name, usual in _MEDIA.items()}
        if tab_of:
            page = tab_of.page.context.new_page()
        else:
            options = {"has_touch": True, "is_mobile": True} | options
            spares = spare_contexts[frozenset(options.items())]
            if not spares:
                spares.append(browser.new_context(**options))
                spares[0].new_page()  # It stays open, and keeps the renderer's process warm.
            context = spares.pop()
            borrowed.append((context, spares))
            page = context.new_page()
            page.add_init_script(_FORGET % int(not newcomer))
        page.emulate_media(**media)
        phones.append(phone := ChromiumPhone(page))
        phone.resize(size)
        if visitor:
            phone.use_cookies(visitor)
        return phone

    yield make
    for context, spares in borrowed:
        for page in context.pages[1:]:
            close(page)
        context.clear_cookies()
        spares.append(context)
    assert [error for phone in phones for error in phone.errors] == []


@pytest.fixture
def proxy():
    with TlsProxy() as running:
        yield running


@pytest.fixture(scope="package")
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


@pytest.fixture(scope="package")
def idle_tables(site):
    """Tables whose sockets nobody opens, with a bot and with Leo, and their owner."""
    owner, friend = Visitor(site.url), Visitor(site.url)
    urls = {
        "bot": site.url + owner.go("/play/bot/"),
        "Leo": site.url + friend.go(owner.go("/play/friend/")),
    }
    friend.go("/accounts/signup/", username="Leo", password1=PASSWORD, guest_games="keep")
    return urls, owner


@pytest.fixture
def scripted(new_phone, idle_tables):
    """scripted(position) gives a phone showing that position, and the script of its socket."""
    urls, owner = idle_tables

    def start(position=None, *, against="bot", before=None, answers=None, **options):
        if options.get("newcomer"):  # Another test may have taught them.
            owner.post("/accounts/table-settings/", taught="false").raise_for_status()
        phone = new_phone(visitor=owner, **options)
        if before:
            phone.page.add_init_script(before)
        return phone, Script(phone, urls[against], position or {}, answers=QUIET | (answers or {}))

    return start
