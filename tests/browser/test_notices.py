"""News of friends, at a table and on a small screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_lobby import sign_up
from tests.phones.chromium import assert_usable
from tests.phones.phone import LANDSCAPE, PHONE, SMALL_LANDSCAPE, SMALL_PHONE
from tests.support.players import Visitor

COVERED = """() => {
    const a = document.querySelector(".table-notice").getBoundingClientRect();
    return [...document.querySelectorAll(".table :is(.spot, .paper, .flip, .bar > .tool)")]
        .filter(e => {
            const b = e.getBoundingClientRect();
            return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        }).map(e => e.outerHTML);
}"""


@pytest.fixture
def mia(site, new_phone):
    phone = new_phone(SMALL_PHONE)
    phone.name = sign_up(phone, site.url)
    phone.notice = phone.page.locator(".table-notice")
    return phone


def new_friend(site, phone):
    """Gives a function that has the friend challenge this phone's player."""
    friend = Visitor(site.url)
    name = friend.sign_up()
    friend.go("/friends/request/", name=phone.name)
    phone.button(f"Yes to {name}").tap()
    expect(phone.button(f"Challenge {name}")).to_be_visible()
    [(user_id,)] = site.sql(f"SELECT id FROM lobby_user WHERE username = '{phone.name}'")
    return lambda: friend.go(f"/play/challenge/{user_id}/")


def assert_covers_nothing(phone):
    for size in (PHONE, SMALL_LANDSCAPE, LANDSCAPE, SMALL_PHONE):
        phone.resize(size)
        assert phone.page.evaluate(COVERED) == [], size
    assert_usable(phone)


def test_a_host_who_plays_the_bot_meanwhile_hears_that_the_friend_joined(site, new_phone):
    host, friend = new_phone(SMALL_PHONE), new_phone()
    invite = host.invite(site.url)
    host.play_bot(site.url)
    host.expect_phase("playing")

    friend.join(invite)

    link = host.page.get_by_role("link", name="Go to your game")
    expect(link).to_be_visible()
    assert_covers_nothing(host)
    link.tap()
    friend.expect_phase("playing")


def test_a_challenge_waits_for_the_end_of_a_match_with_a_person(site, new_phone, mia):
    challenge = new_friend(site, mia)
    new_phone().join(mia.invite(site.url))
    mia.expect_phase("playing")
    challenge()
    expect(mia.page.locator("#notices")).to_have_attribute("hidden", "")

    mia.resign()

    expect(mia.notice).to_contain_text("challenges you")
    assert_covers_nothing(mia)
    place = mia.button("Rematch").bounding_box()
    mia.button("Hide this notice").tap()
    expect(mia.notice).to_have_count(0)
    assert mia.button("Rematch").bounding_box() == place


def test_several_challenges_leave_half_of_a_small_screen_free(site, mia):
    invites = [challenge() for challenge in [new_friend(site, mia) for _ in range(3)]]
    mia.page.goto(f"{site.url}/history/")

    mia.page.get_by_text("2 more challenges").tap()

    assert mia.page.locator("#alerts").bounding_box()["height"] <= SMALL_PHONE[1] / 2
    mia.page.locator("#alerts a").last.tap()
    mia.page.wait_for_url(f"**{invites[-1]}")
    expect(mia.page.get_by_text("1 more challenge")).to_be_attached()
    join, alerts = mia.button("Join").bounding_box(), mia.page.locator("#alerts").bounding_box()
    assert join["y"] + join["height"] <= alerts["y"]
