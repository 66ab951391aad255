"""Every screen, at every size, for every visitor."""

import gzip

import pytest
from playwright.sync_api import expect

from tests.phones import states
from tests.phones.chromium import overlap
from tests.phones.phone import DESKTOP, LANDSCAPE, PHONE, SMALL_LANDSCAPE, SMALL_PHONE
from tests.support.machine import wait_until

WIDE_LANDSCAPE = (667, 331)
TAKEN = 4409
# Only the colours differ in the dark.
AXE = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}
OUT_OF_VIEW = """() => [...document.querySelectorAll(
        ".table :is(a, button, .card, .scores, .paper, .stall, .who), dialog[open] button")]
    .filter(e => {
        const box = e.getBoundingClientRect();
        return box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight;
    }).map(e => e.outerHTML)"""
LONGEST_STATUS = """sheet => {
    sheet.querySelector("h2").textContent = "The game cannot connect";
    sheet.querySelector("[data-text]").textContent = "Try another network. ".repeat(9);
    for (const e of sheet.querySelectorAll("[data-action]")) {
        e.hidden = !["claim", "lobby"].includes(e.dataset.action);
        e.dataset.armed = "";
    }
}"""
FULLEST_RESULT = """() => {
    const button = text => `<button class="button small quiet">${text}</button>`;
    document.querySelector(".after-match").innerHTML = `<div class="row centered">
        <span>Rating <strong>1523</strong>&nbsp;<span class="badge good">+123</span></span>
        ${button("Replay")}${button("Sign up to keep your matches")}</div>`;
}"""
SCROLLS = """() => [...document.querySelectorAll("html, .story, .paper, dialog[open]")]
    .some(e => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)"""


def every_screen(phone, script):
    """Stops on How to play, on each state, on the dialogs, and on the longest status."""
    script.idle()
    yield "how to play"
    script.press("Play")
    for name, position in states.SCREENS.items():
        script.show(position)
        script.idle()
        if name == "over":
            phone.page.evaluate(FULLEST_RESULT)
            script.idle()  # Buttons that have moved are armed afresh.
        yield name
    script.show({})
    phone.button("Menu").click()
    script.idle()
    yield "menu"
    script.press("Resign")
    script.idle()
    yield "resign"
    script.press("Keep playing")
    show_longest_status(phone, script)
    yield "longest status"


def show_longest_status(phone, script):
    script.close(TAKEN)
    script.idle()
    expect(phone.status).to_be_visible()
    phone.status.evaluate(LONGEST_STATUS)


@pytest.mark.parametrize("size", [SMALL_PHONE, PHONE, SMALL_LANDSCAPE, LANDSCAPE, DESKTOP], ids=str)
def test_every_screen_fits_without_scrolling_and_has_big_targets(scripted, size):
    phone, script = scripted(states.WAITING, size=size, newcomer=True)
    for screen in every_screen(phone, script):
        assert phone.page.evaluate(OUT_OF_VIEW) == [], screen
        assert not phone.page.evaluate(SCROLLS), screen
        assert phone.small_targets() == [], screen
        assert phone.layout_faults() == [], screen


def test_left_handed_puts_flip_on_the_left_and_leaves_the_cards(scripted):
    phone, _ = scripted()
    for size in (SMALL_PHONE, SMALL_LANDSCAPE):
        phone.resize(size)
        phone.table.evaluate("e => e.removeAttribute('data-left-handed')")
        places, (x, y) = phone.look()["places"], phone.centre(phone.flip_button)
        assert x > size[0] / 2
        phone.table.evaluate("e => e.setAttribute('data-left-handed', '')")
        assert phone.centre(phone.flip_button) == pytest.approx((size[0] - x, y), abs=1)
        assert phone.look()["places"] == places
        assert phone.layout_faults() == []


def test_the_status_sheet_keeps_its_buttons_off_the_hand_and_flip(scripted):
    phone, script = scripted()
    show_longest_status(phone, script)
    for size in (SMALL_PHONE, PHONE, SMALL_LANDSCAPE, WIDE_LANDSCAPE, LANDSCAPE):
        phone.resize(size)
        for name in ("Claim the match", "Back to the lobby"):
            button = phone.status.get_by_text(name).bounding_box()
            for below in (phone.page.locator(".hand.near"), phone.flip_button):
                assert not overlap(button, below.bounding_box()), (size, name)


def test_yes_resign_is_not_where_resign_was(scripted):
    phone, script = scripted()
    for size in (SMALL_PHONE, PHONE, SMALL_LANDSCAPE, WIDE_LANDSCAPE, LANDSCAPE, DESKTOP):
        phone.resize(size)
        phone.button("Menu").click()
        first = phone.button("Resign").bounding_box()
        script.press("Resign")
        assert not overlap(first, phone.button("Yes, resign").bounding_box()), size
        script.press("Keep playing")


def test_a_touch_screen_shows_no_focus_ring_round_the_result_or_the_hand(scripted):
    phone, script = scripted(states.ABANDONED)
    expect(phone.page.locator(".story:focus-visible")).to_have_css("outline-style", "none")
    script.show({})
    expect(phone.page.locator(".hand:focus-visible")).to_have_css("outline-style", "none")


def test_the_cards_follow_when_the_phone_is_turned(scripted):
    phone, _ = scripted()
    phone.resize(LANDSCAPE)
    wait_until(
        lambda: (
            phone.centre(phone.face("AS")) == pytest.approx(phone.centre(phone.card("AS")), abs=1)
        ),
        "the card to be on its place",
        timeout=20,
    )


def test_fast_taps_swipes_and_pinches_neither_zoom_scroll_nor_select(scripted):
    phone, script = scripted(size=SMALL_PHONE)
    for _ in range(3):
        phone.tap(phone.page.locator(".far .name"))
    phone.press((160, 120))
    for y in (200, 350, 500):
        phone.slide((160, y))
    phone.lift()
    phone.press((150, 280), finger=0)
    phone.press((170, 300), finger=1)
    for spread in (30, 70, 120):
        phone.slide((150 - spread, 280 - spread), finger=0)
        phone.slide((170 + spread, 300 + spread), finger=1)
    phone.page.locator(".far .name").dblclick(force=True)
    seen = phone.page.evaluate("[visualViewport.scale, scrollY, String(getSelection())]")
    assert (seen, script.sockets) == ([1, 0, ""], 1)


@pytest.mark.parametrize("scheme", AXE)
def test_axe_finds_nothing_serious_at_the_table(scripted, scheme):
    phone, script = scripted(states.WAITING, newcomer=True, color_scheme=scheme)
    for screen in every_screen(phone, script):
        assert phone.accessibility_faults(**AXE[scheme]) == [], screen


@pytest.mark.parametrize("scheme", AXE)
def test_the_other_pages_fit_a_small_phone_and_pass_axe(site, new_phone, scheme):
    host, friend = (new_phone(SMALL_PHONE, color_scheme=scheme) for _ in range(2))
    invite = host.invite(site.url)
    paths = ["/", "/how-to-play/", "/history/", "/accounts/signup/", "/accounts/login/"]
    for phone, url in [(host, invite), (friend, invite), *((host, site.url + p) for p in paths)]:
        assert phone.page.goto(url).ok
        assert phone.accessibility_faults(**AXE[scheme]) == [], url
        assert phone.small_targets() == [], url
        assert phone.page.evaluate("document.documentElement.scrollWidth") == SMALL_PHONE[0], url


def test_the_table_weighs_under_100_kb_and_asks_no_other_host(site, new_phone):
    phone = new_phone()
    phone.play_bot(site.url)
    phone.expect_phase("playing")
    asked = []
    phone.page.on("request", lambda request: asked.append(request.url))
    phone.page.reload()
    phone.expect_phase("playing")
    assert all(url.startswith(site.url + "/") for url in asked)
    assert any(url.endswith(".js") for url in asked)
    bodies = [phone.page.request.get(url).body() for url in set(asked)]
    assert sum(len(gzip.compress(body)) for body in bodies) < 100_000


def test_the_manifest_names_icons_that_exist(site, new_phone):
    page = new_phone().page
    page.goto(site.url)
    link = page.locator("link[rel=manifest]")
    expect(link).to_have_count(1)
    icons = page.request.get(site.url + link.get_attribute("href")).json()["icons"]
    assert {"192x192", "512x512"} <= {icon["sizes"] for icon in icons}
    for icon in icons:
        assert page.request.get(site.url + icon["src"]).headers["content-type"] == icon["type"]
