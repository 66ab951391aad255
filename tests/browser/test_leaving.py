"""Leaving and coming back, against the real server."""

import pytest
from playwright.sync_api import expect

from tests.phones.chromium import close, sit_together


@pytest.fixture
def seated(new_phone):
    def sit(site):
        phones = new_phone(), new_phone()
        sit_together(site.url, *phones)
        return phones

    return sit


def test_a_locked_screen_a_reload_and_a_visit_to_the_lobby_all_keep_the_cards(site, seated):
    host, friend = seated(site)
    cards = friend.look()

    friend.lock_screen()
    expect(host.status).to_contain_text("is away")
    assert host.look()["hand"] + host.look()["piles"] == [None] * 7
    friend.unlock_screen()
    friend.expect_phase("playing")
    assert friend.look() == cards

    friend.page.reload()
    friend.expect_phase("playing")
    assert friend.look() == cards

    friend.page.goto(site.url)
    expect(host.status).to_contain_text("is away")
    friend.page.get_by_role("link", name="Back to your game").tap()
    for phone in (host, friend):
        phone.expect_phase("playing")
    assert friend.look() == cards


def test_a_second_tab_takes_the_seat_and_closing_the_old_one_is_not_leaving(
    site, seated, new_phone
):
    host, first = seated(site)
    second = new_phone(tab_of=first)
    second.page.goto(first.page.url)
    expect(first.status).to_contain_text("Playing somewhere else")
    first.button("Play here").tap()
    expect(second.status).to_contain_text("Playing somewhere else")
    first.expect_phase("playing")

    close(second.page)
    first.ask_to_flip()
    expect(host.flip_button).to_contain_text("asked")
    host.expect_phase("playing")


def test_a_round_is_claimed_from_a_staller_and_the_match_from_an_absentee(hasty_site, seated):
    host, friend = seated(hasty_site)
    host.ask_to_flip()
    expect(friend.page.locator(".stall")).to_contain_text("can claim the round")
    host.button("Claim the round").tap()
    expect(host.page.locator(".scores dd:visible")).to_have_text(["2 of 6", "1\u20130", "0\u20130"])

    friend.lock_screen()
    host.button("Claim the match").tap()
    expect(host.result).to_contain_text("You win the match!")
    friend.unlock_screen()
    expect(friend.result).to_contain_text("You stayed away")

    friend.button("Rematch").tap()
    expect(host.result).to_contain_text("wants a rematch")
    friend.lock_screen()
    expect(host.result).to_contain_text("has left the table")
    friend.unlock_screen()
    expect(host.result).to_contain_text("wants a rematch")


def test_resigning_before_the_first_deal_closes_the_table_for_both(site, new_phone):
    host, friend = new_phone(), new_phone(newcomer=True)
    friend.join(host.invite(site.url))
    expect(host.status).to_contain_text("is reading the rules")
    host.button("Menu").tap()
    host.button("Resign").tap()
    host.button("Yes, resign").tap()
    for phone in (host, friend):
        expect(phone.status).to_contain_text("This table has closed")
    expect(friend.page.get_by_role("dialog")).to_be_hidden()
