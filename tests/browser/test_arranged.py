"""A table that a room has arranged, where phones move by themselves."""

from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.phones.chromium import assert_usable
from tests.phones.phone import SMALL_PHONE
from tests.phones.script import QUIET, Script
from tests.phones.states import ARRANGED, ARRANGED_SCREENS, BETWEEN, WAITING
from tests.support.players import Visitor, arrange_table, sign_up_staff

ROOM = "/how-to-play/"
"""Any page will do to go back to."""


def arrange(site):
    visitors = Visitor(site.url), Visitor(site.url)
    table = arrange_table(site, [visitor.sign_up() for visitor in visitors], ROOM)
    return *visitors, site.url + table


def assert_goes_back_within(script, ms):
    with suppress(Error):  # The page may have gone before it answers.
        script.idle(ms)
    script.phone.page.wait_for_url(f"**{ROOM}")


@pytest.fixture(scope="module")
def idle_table(site):
    return arrange(site)


@pytest.fixture
def scripted(new_phone, idle_table):
    def start(position, **options):
        phone = new_phone(SMALL_PHONE, visitor=idle_table[0], **options)
        return phone, Script(phone, idle_table[2], position, answers=QUIET)

    return start


def test_two_newcomers_and_a_spectator_get_there_and_back_with_no_tap(site, new_phone):
    *visitors, table = arrange(site)
    fox, owl = (new_phone(visitor=visitor, newcomer=True) for visitor in visitors)
    spectator = new_phone(visitor=sign_up_staff(site))
    for phone in (fox, owl, spectator):
        phone.page.goto(table)
    for phone in (fox, owl, spectator):
        phone.expect_phase("playing")

    owl.resign()

    expect(fox.result).to_contain_text("Owl resigned.")
    expect(spectator.page.locator(".comment")).to_have_text("Fox wins the match")
    for phone in (fox, owl, spectator):
        phone.page.wait_for_url(f"**{ROOM}")


@pytest.mark.parametrize(
    ("seat", "words"), [(0, "Owl didn\u2019t come to play."), (1, "You missed this match.")]
)
def test_a_no_show_forfeits_and_both_are_told_plainly(scripted, seat, words):
    phone, script = scripted(ARRANGED_SCREENS["no-show"] | {"seat": seat})
    expect(phone.result).to_contain_text(words)

    assert_goes_back_within(script, 5_100)


def test_the_wait_for_the_other_player_is_counted_down(scripted):
    phone, script = scripted(ARRANGED_SCREENS["waiting"])
    expect(phone.status).to_contain_text("If Owl doesn\u2019t come in 0:42, you win")

    script.wait(3_000)

    expect(phone.status).to_contain_text("0:39")


def test_an_open_dialog_does_not_keep_ready_back(scripted):
    phone, script = scripted(ARRANGED_SCREENS["waiting"])
    phone.button("Menu").tap()
    script.press("How to play")

    script.show(WAITING | ARRANGED)

    assert script.next("ready")


def test_nobody_is_offered_a_moment_between_rounds(scripted):
    phone, _ = scripted(BETWEEN | {"one_match": True})

    expect(phone.button("Ready")).to_be_visible()
    expect(phone.button("One moment")).to_be_hidden()


def test_the_result_has_a_way_back_and_no_rematch(scripted):
    phone, script = scripted(ARRANGED_SCREENS["over"])
    expect(phone.result).to_contain_text("Back to the room in 5")
    expect(phone.button("Rematch")).to_have_count(0)
    phone.page.keyboard.press("r")
    assert script.heard("rematch") == []

    script.press("Back to the room")

    phone.page.wait_for_url(f"**{ROOM}")


@pytest.mark.parametrize("screen", ["over", "closed"])
def test_it_goes_back_after_five_seconds_even_from_the_menu(scripted, screen):
    phone, script = scripted(ARRANGED_SCREENS[screen])
    phone.button("Menu").tap()
    script.wait(4_000)
    expect(phone.page.locator("[data-auto-return]:visible")).to_have_text("Back to the room in 1")

    assert_goes_back_within(script, 1_000)


def test_there_is_time_to_block_or_report_first(scripted):
    phone, script = scripted(ARRANGED_SCREENS["over"])
    phone.button("Menu").tap()
    script.press("Block or report")
    script.idle(12_000)
    expect(phone.page.locator("#safety")).to_be_visible()

    phone.page.keyboard.press("Escape")

    assert_goes_back_within(script, 1_000)


def test_it_stays_while_the_server_is_out_of_reach(scripted):
    phone, script = scripted(ARRANGED_SCREENS["over"])
    script.refuse_with(4503)
    script.close(4503)

    script.wait(8_000)

    expect(phone.status).to_contain_text("Reconnecting")
    expect(phone.page.get_by_role("link", name="Back to the room")).to_be_visible()


@pytest.mark.parametrize("screen", ["waiting", "stalling", "away"])
def test_its_screens_are_usable(scripted, screen):
    phone, script = scripted(ARRANGED_SCREENS[screen])

    script.idle()
    assert_usable(phone)
