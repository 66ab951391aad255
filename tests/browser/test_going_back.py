"""However a player came to a table, the first press of Back leaves it."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_lobby import sign_up
from tests.browser.test_notices import new_friend
from tests.support.players import PASSWORD


def assert_back_leaves(phone, site):
    phone.expect_phase("playing")
    phone.page.go_back()
    expect(phone.button("Play the bot")).to_be_visible()
    assert phone.page.url == f"{site.url}/"


def test_for_the_host_and_the_player_who_joined(site, new_phone):
    host, friend = new_phone(), new_phone()
    friend.join(host.invite(site.url))
    host.expect_phase("playing")

    assert_back_leaves(friend, site)
    host.page.go_back()
    expect(host.button("Play the bot")).to_be_visible()


def test_when_a_bot_took_the_seat(site, new_phone):
    phone = new_phone()
    phone.invite(site.url)
    phone.button("Let a bot take the seat").tap()

    assert_back_leaves(phone, site)


def test_after_accepting_a_challenge_on_its_own_page(site, new_phone):
    phone = new_phone()
    phone.name = sign_up(phone, site.url)
    phone.page.goto(site.url + new_friend(site, phone)())
    phone.button("Join").tap()
    phone.expect_phase("waiting")

    phone.page.go_back()

    expect(phone.button("Play the bot")).to_be_visible()


@pytest.mark.parametrize("by_invite", [True, False])
def test_after_signing_in_on_the_way(site, new_phone, by_invite):
    first, second = new_phone(), new_phone()
    name = sign_up(first, site.url)
    invite = first.invite(site.url)
    first.button("Let a bot take the seat").tap()
    first.expect_phase("playing")
    second.page.goto(invite if by_invite else first.page.url)
    second.page.get_by_role("link", name="Sign in").last.tap()
    for password in ("a wrong one", PASSWORD):
        second.page.locator("[name=login]").fill(name)
        second.page.locator("[name=password]").fill(password)
        with second.page.expect_navigation():
            second.button("Sign in").tap()

    assert_back_leaves(second, site)


def test_a_page_from_the_back_forward_cache_gives_way_to_the_lobby(site, new_phone):
    phone = new_phone()
    phone.page.goto(new_phone().invite(site.url))
    # "No Content" leaves the page in place, as the cache would bring it back.
    phone.page.route("**/i/*/", lambda route: route.fulfill(status=204))
    phone.page.evaluate("document.querySelector('form.felt').requestSubmit()")

    phone.page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")

    expect(phone.button("Play the bot")).to_be_visible()
