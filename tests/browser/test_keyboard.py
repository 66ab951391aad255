"""Playing with keys alone. The hand starts as 7H 6C TD 4S AS, and the piles as 8S and KD."""

import pytest
from playwright.sync_api import expect

from tests.phones.phone import DESKTOP
from tests.phones.states import BETWEEN, COUNTDOWN, OVER, PAUSED_BY_ME, SCREENS, TERMS

ZERO_STAMPS = "Object.defineProperty(Event.prototype, 'timeStamp', {get: () => 0})"
SEND_KEY = "key => dispatchEvent(new KeyboardEvent('keydown', key))"


@pytest.fixture
def at_a_desk(scripted):
    options = {"size": DESKTOP, "has_touch": False, "is_mobile": False, "against": "Leo"}
    return lambda *position, **more: scripted(*position, **options | more)


@pytest.mark.parametrize("how", ["key", "click"])
def test_a_place_plays_again_where_events_are_stamped_zero(at_a_desk, how):
    phone, script = at_a_desk(before=ZERO_STAMPS)
    first = phone.page.locator(".place").first
    play = first.click if how == "click" else lambda: phone.page.keyboard.press("1")

    play()
    script.update(piles=["7H", "KD"], hand=["8D", "6C", "TD", "4S", "AS"], left=[10, 12])
    script.wait(400)
    play()

    assert [(tap["card"], tap["at"]) for tap in script.heard("play")] == [
        ("7H", 90_000),
        ("8D", 90_400),
    ]


def test_space_plays_a_card_that_was_tabbed_to_and_otherwise_flips(at_a_desk):
    phone, script = at_a_desk()
    phone.card("7H").click()
    phone.page.keyboard.press("Space")
    assert (len(script.plays()), len(script.heard("flip"))) == (1, 1)

    phone.card("AS").focus()
    phone.page.keyboard.press("Space")
    assert (script.plays()[1:], len(script.heard("flip"))) == ([("AS", 1, "KD")], 1)
    phone.page.keyboard.press("f")
    assert len(script.heard("flip")) == 2


@pytest.mark.parametrize("position", [{}, COUNTDOWN], ids=["playing", "countdown"])
def test_space_does_not_open_the_menu_again(at_a_desk, position):
    phone, _ = at_a_desk(position)
    phone.button("Menu").press("Enter")
    phone.page.keyboard.press("Escape")
    expect(phone.page.locator(".hand.near")).to_be_focused()

    phone.page.keyboard.press("Space")

    expect(phone.page.get_by_role("dialog")).to_be_hidden()


def test_a_result_takes_the_focus_and_gives_it_back(at_a_desk):
    phone, script = at_a_desk()
    script.show(BETWEEN)
    expect(phone.button("Ready")).to_be_focused()
    script.show(COUNTDOWN)
    expect(phone.page.locator(".hand.near")).to_be_focused()

    script.show(OVER)
    phone.page.keyboard.press("Space")
    assert script.heard("rematch") == []
    script.wait(1100)
    phone.page.keyboard.press("Space")
    assert len(script.heard("rematch")) == 1


@pytest.mark.parametrize(
    ("rematch", "first_card"),
    [
        ({"key": "\N{CYRILLIC SMALL LETTER KA}", "code": "KeyR"}, {"key": "1", "code": "Digit1"}),
        ({"key": "r", "code": "KeyO"}, {"key": "1", "code": ""}),
        ({"key": "r", "code": "KeyR"}, {"key": "&", "code": "Digit1"}),
    ],
    ids=["Russian", "Dvorak, and a keyboard with no positions", "French"],
)
def test_keys_work_on_any_layout(at_a_desk, rematch, first_card):
    phone, script = at_a_desk()
    phone.page.evaluate(SEND_KEY, first_card)
    script.show(OVER)
    script.wait(1100)
    phone.page.evaluate(SEND_KEY, rematch)

    assert (len(script.plays()), len(script.heard("rematch"))) == (1, 1)


def test_the_focus_outlives_a_control_that_is_hidden_replaced_or_switched_off(at_a_desk):
    phone, script = at_a_desk(OVER)
    expect(phone.button("Rematch")).to_be_focused()
    for handicap in (2, 3):
        script.update(rematch=[False, True], proposals=[None, TERMS | {"handicap": handicap}])
        expect(phone.button("Agree")).to_be_focused()
    script.show(OVER)
    expect(phone.button("Rematch")).to_be_focused()
    script.update(phase="closed")
    expect(phone.page.locator(".story")).to_be_focused()


def test_the_focus_outlives_a_sheets_other_buttons(at_a_desk):
    phone, script = at_a_desk(SCREENS["held"])
    phone.button("One moment").focus()
    script.show(SCREENS["held too long"])
    expect(phone.button("Ready")).to_be_focused()

    script.show(PAUSED_BY_ME)
    phone.button("Carry on").focus()
    script.show(COUNTDOWN)
    expect(phone.page.locator(".hand.near")).to_be_focused()
