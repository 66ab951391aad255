"""No tap that was meant for something else ends or leaves a match."""

import pytest
from playwright.sync_api import expect

from tests.browser.phone import SMALL_LANDSCAPE
from tests.browser.scripted import CLAIMABLE, SCREENS

UNGUARDED = """() => [...document.querySelectorAll("a, button, label")]
    .filter(e => !e.closest("[data-overlay], .hand, .flip, .bar > .tool")).map(e => e.outerHTML)"""
PLACES = """() => [...document.querySelectorAll(".sheet :is(a, button), .stall button")]
    .filter(e => e.checkVisibility())
    .map(e => e.getBoundingClientRect()).map(b => [b.x + b.width / 2, b.y + b.height / 2])"""
TABLE_MESSAGES = ("claim", "resign", "rematch", "hold", "ready", "react")


@pytest.fixture
def table(scripted):
    return scripted(size=SMALL_LANDSCAPE, against="Leo")


def test_every_control_but_the_game_s_own_is_under_the_rule(table):
    phone, _ = table

    assert phone.page.evaluate(UNGUARDED) == []


def test_no_control_takes_a_tap_as_it_appears(table):
    phone, script = table
    address, tapped = phone.page.url, 0
    for position in SCREENS.values():
        script.show({})
        script.show(position)
        script.wait(500)
        for place in phone.page.evaluate(PLACES):
            phone.tap(tuple(place))
            tapped += 1

    assert tapped > 20
    assert [kind for kind in TABLE_MESSAGES if script.heard(kind)] == []
    assert phone.page.url == address


def test_thumbs_that_keep_drumming_claim_nothing_and_a_tap_after_a_pause_does(table):
    phone, script = table
    script.show(CLAIMABLE)
    claim = phone.centre(phone.button("Claim the match"))
    for _ in range(10):
        script.wait(250)
        phone.tap(claim)
    assert script.heard("claim") == []

    script.wait(500)
    phone.tap(claim)

    assert script.next("claim")


def test_a_finger_that_was_already_down_presses_nothing(table):
    phone, script = table
    script.show(CLAIMABLE)
    phone.page.mouse.move(*phone.centre(phone.button("Claim the match")))
    phone.page.mouse.down()
    script.wait(2000)
    phone.page.mouse.up()

    assert script.heard("claim") == []


def test_a_tap_during_a_blip_stays_at_the_table(table):
    phone, script = table
    script.refuse_with = 4503
    script.close(4503)
    script.wait(700)

    phone.tap(phone.page.get_by_role("link", name="Back to the lobby"))

    script.refuse_with = None
    script.wait(4000)
    phone.expect_phase("playing")


def test_a_tap_that_follows_resign_at_once_does_not_confirm_it(table):
    phone, script = table
    phone.button("Menu").tap()
    script.press("Resign")
    script.wait(300)

    phone.tap(phone.button("Yes, resign"))

    expect(phone.button("Yes, resign")).to_be_visible()
    assert script.heard("resign") == []
