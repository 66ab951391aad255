"""Large text and zoom, at the table and on ordinary pages."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_layout import every_screen
from tests.phones import states
from tests.phones.phone import PHONE, SMALL_LANDSCAPE, SMALL_PHONE
from tests.support.machine import ROOT, wait_until
from tests.support.players import PASSWORD

ZOOMED_LANDSCAPE = (342, 192)
TEXTS = [".name", "[data-left]", ".count", "[data-score]", ".flip b", ".flash", ".stall", ".paper"]
FONT_SIZES = "all => all.map(s => parseFloat(getComputedStyle(document.querySelector(s)).fontSize))"
MIN_GROWTH = 1.25


@pytest.mark.parametrize(
    ("size", "percent"),
    [(ZOOMED_LANDSCAPE, 100), (SMALL_PHONE, 200), (PHONE, 200), (SMALL_LANDSCAPE, 200)],
    ids=str,
)
def test_nothing_at_the_table_overlaps_or_is_cut_off(scripted, size, percent):
    phone, script = scripted(states.WAITING, size=size, newcomer=True)
    phone.set_text_size(percent)
    faults = [
        f"{screen}: {fault}"
        for screen in every_screen(phone, script)
        for fault in phone.layout_faults(enlarged=True)
    ]
    assert not faults, "\n".join(faults)


def test_a_button_that_a_clock_waits_for_is_on_screen_at_twice_the_text_size(scripted):
    phone, script = scripted(against="Leo")
    phone.set_text_size(200)
    for size in (SMALL_PHONE, PHONE, SMALL_LANDSCAPE):
        phone.resize(size)
        for screen, names in {
            "between": ["Ready", "One moment"],
            "held too long": ["Ready", "Claim the match"],
            "paused by me": ["Carry on"],
            "match claimable": ["Claim the match"],
        }.items():
            script.show(states.SCREENS[screen])
            for name in names:
                expect(phone.button(name)).to_be_in_viewport(ratio=0.99)


def test_a_zoomed_phone_on_its_side_can_play_and_flip(scripted):
    phone, script = scripted(size=ZOOMED_LANDSCAPE)
    phone.tap("7H")
    phone.tap(phone.flip_button)
    assert script.plays() == [("7H", 0, "8S")]
    assert script.next("flip")


def test_the_table_follows_the_text_size(scripted):
    phone, _ = scripted()
    for size in (SMALL_PHONE, PHONE, SMALL_LANDSCAPE):
        phone.resize(size)
        phone.set_text_size(100)
        usual = phone.page.evaluate(FONT_SIZES, TEXTS)
        phone.set_text_size(200)
        large = phone.page.evaluate(FONT_SIZES, TEXTS)
        growth = {text: b / a for text, a, b in zip(TEXTS, usual, large, strict=True)}
        assert min(growth.values()) >= MIN_GROWTH, (size, growth)


def test_the_cards_follow_when_the_text_size_changes(scripted):
    phone, _ = scripted(size=SMALL_PHONE)
    phone.set_text_size(200)
    place = pytest.approx(phone.centre(phone.card("AS")), abs=1)
    wait_until(lambda: phone.centre(phone.face("AS")) == place, "the card to move", timeout=20)


def test_no_text_is_sized_in_pixels():
    sheets = [path for path in ROOT.glob("*/static/**/*.css") if "bundles" not in path.parts]
    in_pixels = re.compile(r"\bfont(?:-size)?: (?:\d+ )?[\d.]+px")
    assert sheets
    assert [(s.name, size) for s in sheets for size in in_pixels.findall(s.read_text())] == []


@pytest.mark.parametrize("opened", ["sheet", "dialog"])
def test_a_pinch_zooms_in(scripted, opened):
    phone, script = scripted(states.AWAY)
    script.wait(1000)
    if opened == "dialog":
        phone.button("Menu").click()
    x, y = phone.centre(phone.page.locator(".paper h2:visible").last)
    phone.press((x - 20, y), finger=0)
    phone.press((x + 20, y), finger=1)
    for spread in (40, 70, 100, 130):
        phone.slide((x - spread, y), finger=0)
        phone.slide((x + spread, y), finger=1)
    wait_until(lambda: phone.page.evaluate("visualViewport.scale") > 1, "the zoom", timeout=20)


def test_ordinary_pages_reflow_at_twice_the_text_size(site, new_phone):
    host, friend = new_phone(SMALL_PHONE), new_phone(SMALL_PHONE)
    host.page.goto(f"{site.url}/accounts/signup/")
    host.page.locator("[name=username]").fill("Maximiliana_W")
    host.page.locator("[name=password1]").fill(PASSWORD)
    host.page.locator("[name=password1]").press("Enter")
    host.button("I've saved it").wait_for()
    invite = host.invite(site.url)
    paths = ["/", "/how-to-play/", "/history/", "/profile/", "/friends/", "/accounts/"]
    visits = [(host, invite), (friend, invite), (friend, f"{site.url}/accounts/signup/")]
    faults = {}
    for phone, url in [*visits, *((host, site.url + path) for path in paths)]:
        assert phone.page.goto(url).ok
        phone.set_text_size(200)
        phone.page.locator("details").evaluate_all("all => all.forEach(e => e.open = true)")
        faults |= dict.fromkeys(phone.layout_faults(enlarged=True), url)
    assert faults == {}
