"""From sign-up to a challenge and a rematch, in two browsers."""

import re
import secrets

from playwright.sync_api import expect

from tests.phones.chromium import assert_usable
from tests.phones.phone import SMALL_PHONE
from tests.support.players import PASSWORD

SQUASHED = """[...document.querySelectorAll(".button.small")].filter(button => {
    const words = new Range();
    words.selectNodeContents(button);
    return words.getBoundingClientRect().width > button.clientWidth - 16;
}).map(button => button.outerHTML)"""


def sign_up(phone, url, stem="kid"):
    name = f"{stem}{secrets.randbelow(10**6)}"
    phone.page.goto(f"{url}/accounts/signup/")
    phone.page.locator("[name=username]").fill(name)
    phone.page.locator("[name=password1]").fill(PASSWORD)
    phone.page.locator("[name=password1]").press("Enter")
    phone.page.wait_for_url(f"{url}/")
    return name


def test_sign_up_befriend_challenge_play_and_rematch(hasty_site, new_phone):
    url = f"http://cards.test:{hasty_site.port}"
    mia, leo = phones = new_phone(SMALL_PHONE), new_phone(SMALL_PHONE, color_scheme="dark")
    mias, leos = (sign_up(phone, url) for phone in phones)

    mia.page.get_by_role("link", name="Add a friend").tap()
    mia.page.get_by_label("Their name").fill(leos.upper())
    mia.button("Add friend").tap()
    leo.button(f"Yes to {mias}").tap()
    expect(mia.page.locator("#people")).to_contain_text("Online")
    assert_usable(mia)

    mia.page.goto(url)
    mia.page.get_by_text("Table options").tap()
    mia.give_head_start("Them", 2)
    mia.button(f"Challenge {leos}").tap()
    expect(leo.page.locator("#alerts")).to_contain_text(f"Cards: {mias} 22, you 18")
    for phone in phones:
        assert_usable(phone)
    leo.button("Accept").tap()
    for phone in phones:
        phone.expect_phase("playing")
    assert mia.look()["left"] == [22, 18]

    mia.resign()
    for phone in phones:
        phone.button("Rematch").tap()
    expect(leo.page.locator("[data-series]")).to_have_text("1\u20130")
    mia.expect_phase("playing")

    mia.page.goto(url)
    expect(mia.page.locator("#friends")).to_contain_text(re.compile(r"Playing\s+Won 0, lost 1"))
    mia.page.get_by_role("link", name="Back to your game").tap()
    mia.expect_phase("playing")


def test_strangers_meet_at_an_open_table_and_become_friends_after_the_match(site, new_phone):
    mia, leo = phones = new_phone(SMALL_PHONE), new_phone()
    mias, _ = (sign_up(phone, site.url) for phone in phones)

    mia.button("Open a table to anyone").tap()
    leo.button(f"Join {mias}").tap()
    mia.expect_phase("playing")
    mia.resign()

    mia.button("Add as a friend").tap()
    leo.button("Yes").tap()
    expect(mia.result).to_contain_text("friends now")


def test_on_plain_http_the_link_is_copied_and_the_code_joins_while_the_host_is_away(
    hasty_site, new_phone
):
    url = f"http://cards.test:{hasty_site.port}"
    host, friend = new_phone(), new_phone()
    invite = host.invite(url)
    expect(host.button("Share the link")).to_be_hidden()
    host.button("Copy").tap()
    expect(host.page.locator("#copied")).to_contain_text("Copied")
    code = host.page.locator(".code").inner_text()

    host.page.goto(url)
    host.page.get_by_label("Got a code?").focus()
    host.page.keyboard.press("ControlOrMeta+V")
    expect(host.page.get_by_label("Got a code?")).to_have_value(invite)
    host.page.goto("about:blank")
    friend.page.goto(url)
    friend.page.get_by_label("Got a code?").fill(f"{code[:3].lower()}-{code[3:]} ")
    friend.button("Go").tap()
    friend.button("Join").tap()
    expect(friend.status).to_contain_text("Waiting for")

    host.page.goto(invite)
    friend.expect_phase("playing")


def test_where_there_is_a_share_sheet_it_gets_the_link(site, new_phone):
    phone = new_phone()
    phone.page.add_init_script("navigator.share = async (data) => { window.shared = data.url }")
    phone.invite(site.url)

    phone.button("Share the link").tap()

    assert phone.page.evaluate("shared") == phone.page.locator("#link").input_value()


def test_the_chosen_bot_takes_the_empty_seat(site, new_phone):
    phone = new_phone()
    phone.invite(site.url)

    phone.page.get_by_label("Gentle").check()
    phone.button("Let a bot take the seat").tap()

    phone.expect_phase("playing")
    expect(phone.page.locator(".far .name")).to_have_text("Gentle bot")


def test_the_longest_name_squashes_no_button(site, new_phone):
    long, short = new_phone(SMALL_PHONE), new_phone(SMALL_PHONE)
    sign_up(long, site.url, stem="W" * 24)
    name = sign_up(short, site.url)
    long.page.goto(f"{site.url}/friends/")
    long.page.get_by_label("Their name").fill(name)
    long.button("Add friend").tap()
    short.page.get_by_role("button", name="Yes to").tap()
    expect(short.page.get_by_role("button", name="Challenge")).to_be_visible()
    long.page.goto(f"{site.url}/profile/")

    for phone in (long, short):
        assert phone.page.evaluate(SQUASHED) == []
        assert_usable(phone)
