import re

from playwright.sync_api import expect

from tests.phones.chromium import assert_usable
from tests.phones.phone import SMALL_PHONE
from tests.phones.script import Script
from tests.phones.states import CLEARED, PAUSED_BY_ME, SOLO
from tests.phones.thumbs import make_a_play
from tests.support.machine import wait_until
from tests.support.players import Visitor

SHOWS_ALL_ITS_TEXT = "e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight"


def clear(phone):
    phone.expect_phase("playing")
    wait_until(lambda: make_a_play(phone) or phone.look()["phase"] == "over", "the last card", 150)


def test_a_newcomer_plays_the_daily_deal_sees_its_par_and_races_their_ghost(new_phone, site):
    phone = new_phone(SMALL_PHONE, newcomer=True)
    page = phone.page
    page.goto(site.url)
    page.get_by_role("link", name="Daily deal").tap()
    page.get_by_role("button", name=re.compile("Play today")).tap()
    expect(page.locator("#rules")).to_contain_text("it costs 2 s")
    phone.button("Play").tap()

    clear(phone)

    expect(phone.result).to_contain_text(
        re.compile(r"Cleared in [\d.]+\ss.*(Par|Best found): ", re.S)
    )
    assert_usable(phone)
    phone.button("Try again").tap()
    expect(page.locator(".far .name")).to_have_text("Your best")
    phone.expect_phase("playing")
    expect(page.locator("[data-lead-label]")).to_have_text("Behind")
    expect(page.locator(".far [data-left]")).not_to_have_text("20")

    phone.button("Menu").tap()
    phone.expect_phase("paused")
    assert not any(phone.look()["hand"] + phone.look()["piles"])
    page.get_by_role("link", name="Daily deal").tap()
    expect(page.locator("#link")).to_have_value(re.compile("^Speed daily deal"))
    assert page.locator("#link").evaluate(SHOWS_ALL_ITS_TEXT)
    assert_usable(phone)
    page.get_by_role("link", name=re.compile("^(Par|Best found): ")).tap()
    page.locator("[type=range]").press("End")
    expect(page.locator(".near [data-left]")).to_have_text("0")


def race(phone, site, position, cards, flips=()):
    """A scripted run against a ghost with these times."""
    visitor = Visitor(site.url)
    table = site.url + visitor.go("/play/daily/")
    phone.use_cookies(visitor)
    cards, flips = (" ".join(map(str, times)) for times in (cards, flips))
    phone.page.route(
        table,
        lambda route: route.fulfill(
            content_type="text/html",
            body=visitor.get(table.removeprefix(site.url))
            .text.replace(
                " data-solo", f' data-solo data-ghost="{cards}" data-ghost-flips="{flips}"'
            )
            .replace(
                "<dd data-flips>0</dd>", "<dd data-flips>0</dd><dt data-lead-label><dd data-lead>"
            ),
        ),
    )
    return Script(phone, table, position)


def test_the_gap_to_a_ghost_stays_through_flips_that_both_need(new_phone, site):
    """Each step takes a second and a flip two more. The ghost starts 8 s late, and flips early."""
    phone, cards = new_phone(), [9_000, *range(19_000, 38_000, 1_000)]
    script = race(phone, site, SOLO | PAUSED_BY_ME, cards, flips=[12_000, 15_000, 18_000])
    left, flips, gaps = 20, 0, set()

    for count, step in enumerate(["card"] * 4 + ["flip"] * 3 + ["card"], 1):
        left, flips = left - (step == "card"), flips + (step == "flip")
        solo = SOLO["solo"] | {"ms": 1_000 * count + 2_000 * flips}
        now = {"clock": 1_000 * count, "piles": [f"{count + 1}D", "KS"], "solo": solo}
        script.show(SOLO | now | {"left": [left, 0], "flips": flips})
        script.wait(900)
        gaps.add(phone.page.locator("[data-lead=ahead]").text_content())

    assert gaps == {"8.0"}


def test_the_clock_shows_in_a_pause_and_stops_at_the_last_tap(new_phone, site):
    phone = new_phone()
    script = race(phone, site, SOLO | PAUSED_BY_ME, [18_450] * 20)
    clock = phone.page.locator("[data-time]")
    expect(clock).to_have_text("18.4")

    script.show(SOLO | {"left": [1, 0], "hand": ["7H", None, None, None, None]})
    phone.page.keyboard.press("1")
    script.wait(300)
    assert clock.text_content() == "18.4"

    script.show(CLEARED | {"solo": SOLO["solo"]})
    expect(phone.result).to_contain_text("Level with the ghost.")


def test_the_page_says_when_its_hints_are_on(new_phone, site):
    phone, sent = new_phone(), []
    phone.page.on(
        "websocket", lambda socket: socket.on("framesent", lambda text: sent.append(text))
    )
    phone.play_bot(site.url)
    phone.expect_phase("playing")
    assert not any("hints" in text for text in sent)

    phone.button("Menu").tap()
    phone.page.locator("#menu [data-preference=hints]").check()

    wait_until(lambda: phone.look() and '{"type":"hints","shown":true}' in sent)
