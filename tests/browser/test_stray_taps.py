"""No tap that was meant for something else ends or leaves a match."""

from itertools import cycle

import pytest
from playwright.sync_api import expect

from tests.phones.phone import PHONE, SMALL_LANDSCAPE, SMALL_PHONE
from tests.phones.states import CLAIMABLE, SCREENS, WAITING

UNGUARDED = """() => [...document.querySelectorAll("a, button, label")]
    .filter(e => !e.closest("[data-overlay], .hand, .flip, .bar > .tool")).map(e => e.outerHTML)"""
PLACES = """() => [...document.querySelectorAll(".sheet :is(a, button), .stall button")]
    .filter(e => e.checkVisibility())
    .map(e => e.getBoundingClientRect()).map(b => [b.x + b.width / 2, b.y + b.height / 2])"""
TABLE_MESSAGES = ("claim", "resign", "rematch", "hold", "ready", "react")
SHEETS = [
    "round claimable",
    "match claimable",
    "paused by me",
    "between",
    "held too long",
    "over",
    "other terms offered",
    "closed before the deal",
]
# Gives each closing button's dialog, and notes every click beneath that the guard lets through.
CLOSERS = """() => {
    window.reached = [];
    document.querySelector(".table").addEventListener("click", event => {
        const control = event.target.closest("[data-overlay] :is(a, button)");
        if (!control) return;
        reached.push(control.innerText);
        event.preventDefault();
        event.stopPropagation();
    }, true);
    return [...document.querySelectorAll("[data-closes]")].map(e => e.closest("dialog").id);
}"""
# Not every dialog has a button on every sheet, but any can be open when a sheet comes.
OPEN = """index => {
    const button = document.querySelectorAll("[data-closes]")[index];
    button.closest("dialog").showModal();
    button.scrollIntoView({block: "nearest"});
    const box = button.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
}"""
# Wherever the words of another language would put them.
CLICK_EVERY_CONTROL = """() => {
    const isOpen = Boolean(document.querySelector("dialog[open]"));
    document.querySelectorAll(".table [data-overlay] :is(a, button)").forEach(e => e.click());
    return [isOpen, reached.splice(0)];
}"""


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
    script.refuse_with(4503)
    script.close(4503)
    script.wait(700)

    phone.tap(phone.page.get_by_role("link", name="Back to the lobby"))

    script.refuse_with(None)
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


def test_a_double_tap_that_closes_a_dialog_reaches_no_sheet(table):
    phone, script = table
    page, faults = phone.page, []
    # Only the closing is wanted of Yes, resign.
    page.locator("[data-sends=resign]").evaluate("e => e.dataset.sends = 'ready'")
    dialogs = page.evaluate(CLOSERS)
    assert len(set(dialogs)) == page.locator("dialog").count()
    for sheet, size in zip(SHEETS, cycle([SMALL_PHONE, PHONE, SMALL_LANDSCAPE])):
        phone.resize(size)
        script.show(SCREENS[sheet])
        for index, dialog in enumerate(dialogs):
            place = tuple(page.evaluate(OPEN, index))
            script.idle(1200)
            if not page.locator("dialog[open]").count():
                continue  # This state closes that dialog.
            phone.tap(place)
            script.idle(250)
            phone.tap(place)
            if (found := page.evaluate(CLICK_EVERY_CONTROL)) != [False, []]:
                faults.append((sheet, dialog, *found))
        script.idle(1200)
        assert page.evaluate(CLICK_EVERY_CONTROL)[1], f"{sheet} takes no press afterwards"
    assert faults == []


def test_a_double_tap_that_closes_a_dialog_reaches_no_card(table):
    phone, script = table
    phone.button("Menu").tap()
    script.press("Back to the game")
    script.wait(250)
    phone.tap("7H")
    phone.tap(phone.flip_button)
    assert script.heard("play") + script.heard("flip") == []

    script.wait(250)
    phone.tap("7H")

    assert script.next("play")


def test_one_dialog_never_lies_over_another(scripted):
    phone, script = scripted(newcomer=True, against="Leo")
    phone.button("Menu").tap()

    script.show(WAITING)

    expect(phone.page.locator("dialog[open]")).to_have_id("rules")
