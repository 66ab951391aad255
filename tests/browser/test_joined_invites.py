"""A host and a friend who are not there at the same time."""

from playwright.sync_api import expect

from tests.browser.test_lobby import sign_up
from tests.phones.chromium import assert_usable
from tests.phones.phone import SMALL_PHONE
from tests.support.players import PASSWORD, Visitor


def test_a_link_joined_while_the_host_is_away_outlasts_its_table(start_site, new_phone):
    site = start_site(SPEED_IDLE_MS=3_000)
    host, friend = new_phone(SMALL_PHONE), new_phone(SMALL_PHONE)
    link = host.invite(site.url)
    host.page.goto("about:blank")

    friend.join(f"{link}).")
    expect(friend.page.locator("#other-player")).to_contain_text("on Speed right now")
    assert site.sql("SELECT closed_by FROM games_series") == [("idle",)]
    assert_usable(friend)
    # Or on a busy machine the next table would close too, before its page had loaded.
    del site.env["SPEED_IDLE_MS"]
    site.restart()

    host.page.goto(site.url)
    expect(host.page.locator("#people")).to_contain_text("said yes to your invite")
    expect(friend.page.locator("#other-player")).to_contain_text("has Speed open now")
    host.page.locator("#people").get_by_role("button", name="Play").tap()
    for phone in (host, friend):
        phone.expect_phase("playing")


def test_until_the_deal_each_sees_where_the_other_is(site, new_phone):
    host, friend = new_phone(), new_phone()
    link = host.invite(site.url)
    host.play_bot(site.url)

    friend.join(link)
    expect(friend.status).to_contain_text("is in another game")

    host.page.goto(site.url)
    expect(host.page.locator("#people")).to_contain_text("is at the table!")
    expect(friend.status).to_contain_text("has Speed open now")


def test_a_waiting_room_ends_when_the_friend_deletes_their_account(site, new_phone):
    phone, friend = new_phone(), Visitor(site.url)
    name, friends_name = sign_up(phone, site.url), friend.sign_up()
    friend.go("/friends/request/", name=name)
    phone.button(f"Yes to {friends_name}").tap()
    phone.button(f"Challenge {friends_name}").tap()
    expect(phone.page.locator("#waiting")).to_be_visible()

    friend.go("/accounts/delete/", password=PASSWORD)

    expect(phone.page.get_by_text("Their account has been closed.")).to_be_visible()
