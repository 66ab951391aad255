"""History, the match page and the replay, after a real game."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.phones.chromium import assert_usable, overlap
from tests.phones.phone import SMALL_LANDSCAPE, SMALL_PHONE
from tests.phones.thumbs import win_a_round_and_resign
from tests.support.machine import wait_until
from tests.support.players import open_table

RACE = '["beaten", 1, 1, "7H", 0, 23]'
LONG_TIP = "There was a run hiding here! Start on 10♥, and play these in order: 9♣, 8♦, 7♠, 6♥, 5♣."
JUST_BEFORE_THE_END = "document.querySelector('[type=range]').max - 1000"
IS_DRAWN = "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"

CHART_TEXT = """() => {
    const {scales, plugins} = Object.values(Chart.instances)[0].options;
    return [scales.x.title.color, scales.y.ticks.color, plugins.legend.labels.color];
}"""


def open_history(site, phone):
    """As a player who has won a round and then resigned."""
    host, friend, table = open_table(site.url)
    # Playwright's event loop has this thread.
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, win_a_round_and_resign(host, friend, table)).result()
    wait_until(lambda: "Lost" in host.get("/history/").text, "the match to be saved")
    phone.use_cookies(host)
    phone.open(f"{site.url}/history/")


def test_a_finished_round_is_charted_and_replayed(hasty_site, new_phone):
    host = new_phone(SMALL_PHONE, timezone_id="Asia/Tokyo", locale="en-GB")
    open_history(hasty_site, host)
    page = host.page

    utc_hour = int(page.locator("time").get_attribute("datetime")[11:13])
    expect(page.locator("time")).to_have_text(re.compile(rf", {(utc_hour + 9) % 24:02}:\d\d$"))
    assert_usable(host)
    page.get_by_role("link", name="Match 1").tap()
    wait_until(lambda: page.locator("canvas").evaluate(IS_DRAWN))
    assert_usable(host)
    expect(page.locator("h1").get_by_text("1\u20130", exact=True)).to_have_css(
        "white-space", "nowrap"
    )
    in_light = page.evaluate(CHART_TEXT)
    page.emulate_media(color_scheme="dark")
    on_page = page.locator(".chart").evaluate("box => getComputedStyle(box).color")
    wait_until(lambda: page.evaluate(CHART_TEXT) == [on_page] * 3 != in_light)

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
    expect(page.locator("[data-score]")).to_have_text("1\u20130")
    host.button("Step back").tap()
    expect(page.locator("[data-score]")).to_have_text("0\u20130")

    page.get_by_role("slider").fill("0")
    expect(own_count).to_have_text("20")
    host.button("Play").tap()
    host.button("Pause").tap()
    expect(host.button("Play")).to_be_visible()

    replay = page.url

    page.goto(f"{hasty_site.url}/profile/")
    expect(page.locator("section:not(#coach) > .stats")).to_contain_text("0\u20131\u20130")
    assert_usable(host)

    # As if it had been claimed, long after its last move.
    hasty_site.sql(
        "UPDATE games_round SET won_by = 'claim', duration_ms = duration_ms + 30000"
        f" WHERE match_id = {replay.split('/')[-3]}"
    )
    watcher = new_phone(SMALL_PHONE)
    watcher.page.goto(_share_on_plain_http(host, replay))
    expect(watcher.page.locator(".caption")).to_have_text("The deal")
    watcher.page.get_by_role("slider").fill(str(watcher.page.evaluate(JUST_BEFORE_THE_END)))
    watcher.button("Step forward").tap()
    expect(watcher.page.locator(".caption")).to_contain_text("wins the round by a claim")
    expect(watcher.page.locator("[data-score]")).to_have_text("1\u20130")
    assert_usable(watcher)


def _share_on_plain_http(phone, replay):
    """Gives what Copy put on the clipboard, where a page has no clipboard API."""
    page, context = phone.page, phone.page.context
    context.add_cookies([cookie | {"domain": "cards.test"} for cookie in context.cookies()])
    page.goto(replay.replace("127.0.0.1", "cards.test"))
    page.get_by_role("link", name="Share this replay").tap()
    phone.button("Make a link").tap()
    page.wait_for_selector("#link")
    page.wait_for_load_state()
    assert page.evaluate("navigator.clipboard") is None
    phone.button("Copy").tap()
    expect(page.locator("#copied")).to_contain_text("Copied")
    assert_usable(phone)
    page.goto("data:text/html,<input autofocus>")
    page.locator("input").press("ControlOrMeta+v")
    return page.locator("input").input_value()


def test_a_link_opens_the_replay_paused_at_a_moment_or_at_a_tip(hasty_site, new_phone):
    host = new_phone()
    open_history(hasty_site, host)
    page = host.page
    page.get_by_role("link", name="Match 1").tap()
    page.get_by_role("link", name="Replay round 1").tap()
    expect(page.locator(".caption")).to_have_text("The deal")
    replay, data = page.url, page.evaluate("replay_data.textContent")
    frame = json.loads(data)["frames"][5]

    page.goto(f"{replay}?at={frame['at']}")
    expect(page.locator("[type=range]")).to_have_value(str(frame["at"]))
    expect(page.locator(".caption")).not_to_have_text("The deal")
    expect(page.locator(".table.playing")).to_have_count(0)
    page.goto(f"{replay}?at=soon")
    expect(page.locator(".caption")).to_have_text("The deal")

    # The longest kind of tip, while the opponent is asking for a flip.
    marked = [*frame["hands"][0][:3], frame["piles"][0]]
    tip = json.dumps({"at": frame["at"], "caption": LONG_TIP, "marked": marked})
    body = (
        page.request.get(replay).text().replace('"asked": [false, false]', '"asked": [true, true]')
    )
    body = body.replace(
        "<main", f'<script id="replay_tip" type="application/json">{tip}</script><main'
    )
    page.route(replay, lambda route: route.fulfill(content_type="text/html", body=body))
    page.goto(replay)
    expect(page.locator(".caption")).to_have_text(LONG_TIP)
    for size in SMALL_LANDSCAPE, SMALL_PHONE:
        host.resize(size)
        words = [each.bounding_box() for each in page.locator(":is(.caption, .wish):visible").all()]
        cards = [each.bounding_box() for each in page.locator(".spot").all()]
        assert not any(overlap(one, card) for one in words for card in cards)
    for button, count in ("Step forward", 0), ("Step back", len(marked)):
        host.button(button).tap()
        expect(page.locator(".card.marked")).to_have_count(count)
