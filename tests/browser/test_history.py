"""History, the match page and the replay, after a real game."""

import re

from playwright.sync_api import expect

from tests.browser.phone import SMALL_LANDSCAPE, SMALL_PHONE, assert_usable, sit_together
from tests.browser.thumbs import win_round
from tests.support.machine import wait_until

RACE = '["beaten", 1, 1, "7H", 0, 23]'
IS_DRAWN = "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"


def test_a_finished_round_is_charted_and_replayed(hasty_site, new_phone):
    host, friend = new_phone(SMALL_PHONE, timezone_id="Asia/Tokyo", locale="en-GB"), new_phone()
    sit_together(hasty_site.url, host, friend)
    win_round(host, friend)
    host.resign()
    page = host.page
    wait_until(lambda: page.goto(f"{hasty_site.url}/history/") and "Lost" in page.content())

    utc_hour = int(page.locator("time").get_attribute("datetime")[11:13])
    expect(page.locator("time")).to_have_text(re.compile(rf", {(utc_hour + 9) % 24:02}:\d\d$"))
    assert_usable(host)
    page.get_by_role("link", name="Match 1").tap()
    wait_until(lambda: page.locator("canvas").evaluate(IS_DRAWN))
    assert_usable(host)

    hasty_site.sql(
        f"UPDATE games_round SET log = json_set(log, '$.entries', json('[{RACE},' || substr("
        f"json_extract(log, '$.entries'), 2))) WHERE match_id = {page.url.split('/')[-2]}"
    )
    page.get_by_role("link", name="Replay round 1").tap()
    caption, own_count = page.locator(".caption"), page.locator(".near [data-left]")
    expect(caption).to_have_text("The deal")
    expect(page.locator(".layer .card")).to_have_count(12)
    expect(page.locator(".marks > span").first).to_have_text("23 ms")
    assert_usable(host)

    host.resize(SMALL_LANDSCAPE)
    assert page.locator(".hand.far .spot").first.bounding_box()["y"] >= 8
    host.resize(SMALL_PHONE)

    host.button("Step forward").tap()
    expect(caption).to_contain_text("is beaten by 23 ms")
    host.button("Step back").tap()
    expect(caption).to_have_text("The deal")
    for speed in ("1", "2"):
        host.button(f"Speed: {speed}\N{MULTIPLICATION SIGN}").tap()
    page.keyboard.press("Space")
    expect(caption).to_contain_text("wins the round")
    expect(own_count).to_have_text("0")

    page.get_by_role("slider").fill("0")
    expect(own_count).to_have_text("20")
    host.button("Play").tap()
    host.button("Pause").tap()
    expect(host.button("Play")).to_be_visible()

    page.goto(f"{hasty_site.url}/profile/")
    expect(page.locator(".stats")).to_contain_text("0\u20131\u20130")
    assert_usable(host)
