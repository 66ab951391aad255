"""Taps, drags and keys. The hand starts as 7H 6C TD 4S AS, and the piles as 8S and KD."""

import pytest
from playwright.sync_api import expect

from tests.phones.phone import DESKTOP
from tests.phones.states import AWAY, COUNTDOWN

BOTH_FIT = {"piles": ["8S", "6D"], "hand": ["7H", "2C", "TD", "4S", "7C"]}
WATCH_ANIMATIONS = """
    window.animated = [];
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (...how) {
        animated.push(this.dataset.face ?? this.className);
        return animate.apply(this, how);
    };
"""

TOUCHES_ARE_40_MS_OLD = """void Object.defineProperty(
    PointerEvent.prototype, "timeStamp", {get: () => performance.now() - 40})"""


def test_a_card_is_sent_on_press_and_has_moved_by_the_next_frame(scripted):
    phone, script = scripted(reduced_motion="no-preference")
    script.wait(655)
    phone.page.evaluate(
        """addEventListener("pointerdown", () => {
            const y = selector => document.querySelector(selector).getBoundingClientRect().y;
            window.risen = y(".place .spot") - y(".layer [data-face='7H']");
        })"""
    )
    phone.press("7H")
    assert script.heard("play") == [
        {"type": "play", "card": "7H", "pile": 0, "on": "8S", "at": 90_655}
    ]
    assert phone.page.evaluate("risen") > 10
    assert phone.look()["piles"] == ["7H", "KD"]


def test_a_run_needs_no_answer_and_the_cards_keep_their_places(scripted):
    phone, script = scripted()
    phone.tap("7H")
    phone.tap("6C")
    assert script.plays() == [("7H", 0, "8S"), ("6C", 0, "7H")]

    script.update(piles=["7H", "KD"], hand=["JC", "6C", "TD", "4S", "AS"], left=[10, 12])
    seen = phone.look()
    assert seen["hand"] == ["JC", None, "TD", "4S", "AS"]
    assert (seen["piles"], seen["left"]) == (["6C", "KD"], [9, 12])
    assert phone.centre(phone.face("JC")) == pytest.approx(phone.centre(phone.card("JC")), abs=1)


def test_a_beaten_card_and_its_run_come_back_with_the_margin_and_no_lock(scripted):
    phone, script = scripted()
    phone.tap("7H")
    phone.tap("6C")
    script.refuse("7H", by_ms=23)
    assert phone.look()["hand"] == ["7H", "6C", "TD", "4S", "AS"]
    script.update(piles=["9C", "KD"], left=[11, 11])
    script.refuse("6C")

    expect(phone.flash).to_have_text("Beaten by 23 ms")
    assert phone.centre(phone.face("6C")) == pytest.approx(phone.centre(phone.card("6C")), abs=1)
    phone.tap("7H")
    phone.tap("TD")
    assert script.plays()[2:] == [("TD", 0, "9C")]


def test_a_tap_just_after_the_pile_changed_is_a_lost_race_and_not_a_mistake(scripted):
    phone, script = scripted()
    script.update(piles=["9C", "KD"], left=[11, 11])
    script.wait(100)
    phone.tap("7H")
    expect(phone.flash).to_have_text("Beaten to it")
    assert phone.look()["piles"] == ["9C", "KD"]
    phone.tap("AS")
    assert script.plays() == [("7H", 0, "8S"), ("AS", 1, "KD")]


def test_a_card_that_does_not_fit_shakes_and_locks_the_hand_for_half_a_second(scripted):
    phone, script = scripted(reduced_motion="no-preference", before=WATCH_ANIMATIONS)
    phone.tap("4S")
    assert "4S" in phone.page.evaluate("animated")
    expect(phone.flash).to_contain_text("fit")
    script.wait(450)
    phone.tap("7H")
    assert script.plays() == []
    script.wait(60)
    phone.tap("7H")
    assert script.plays() == [("7H", 0, "8S")]


def test_a_double_tap_never_plays_the_card_that_refilled_the_place(scripted):
    phone, script = scripted()
    phone.tap("7H")
    script.update(piles=["7H", "KD"], hand=["8D", "6C", "TD", "4S", "AS"], left=[10, 12])
    script.wait(250)
    phone.tap("8D")
    assert len(script.plays()) == 1
    script.wait(150)
    phone.tap("8D")
    assert script.plays()[1:] == [("8D", 0, "7H")]


def test_two_thumbs_work_at_once(scripted):
    phone, script = scripted()
    phone.press("7H", finger=0)
    phone.press("AS", finger=1)
    assert script.plays() == [("7H", 0, "8S"), ("AS", 1, "KD")]


@pytest.mark.parametrize(("card", "pile"), [("7H", 0), ("7C", 1)])
def test_a_card_that_fits_both_piles_goes_to_the_nearer_one(scripted, card, pile):
    phone, script = scripted(BOTH_FIT)
    phone.tap(card)
    assert script.plays() == [(card, pile, BOTH_FIT["piles"][pile])]


def test_a_short_flick_chooses_the_farther_pile(scripted):
    phone, script = scripted(BOTH_FIT)
    x, y = phone.centre(phone.card("7H"))
    phone.press((x, y))
    phone.slide((x + 35, y - 35))
    phone.lift()
    assert script.plays() == [("7H", 1, "6D")]


def test_an_update_never_breaks_a_drag(scripted):
    phone, script = scripted(BOTH_FIT)
    phone.press("7C")
    phone.slide((200, 520))
    held_at = phone.centre(phone.face("7C"))
    assert held_at == pytest.approx((200, 520), abs=20)
    script.update(piles=["6H", "6D"], flips=2)
    assert phone.centre(phone.face("7C")) == held_at
    phone.slide(phone.pile(0))
    phone.lift()
    assert script.plays() == [("7C", 0, "6H")]


def test_a_card_dragged_out_and_home_again_stays_in_the_hand(scripted):
    phone, script = scripted(BOTH_FIT)
    phone.press("7C")
    phone.slide(phone.pile(0))
    phone.slide("7C")
    phone.lift()
    assert script.plays() == []
    assert phone.centre(phone.face("7C")) == pytest.approx(phone.centre(phone.card("7C")), abs=1)


def test_the_keyboard_plays_chooses_a_pile_and_flips(scripted):
    position = BOTH_FIT | {"hand": ["7H", "9C", "TD", "4S", "7C"]}
    phone, script = scripted(position, size=DESKTOP, has_touch=False, is_mobile=False)
    for key in ("Shift+Digit1", "2", "Space"):
        phone.page.keyboard.press(key)
    phone.button("10").press("Enter")
    assert script.plays() == [("7H", 1, "6D"), ("9C", 0, "8S"), ("TD", 0, "9C")]
    assert len(script.heard("flip")) == 1


def test_news_of_the_links_does_not_shift_a_reaction_that_is_under_way(scripted):
    phone, script = scripted()
    script.wait(400)
    script.update(clock=90_320, window=60)  # It took 80 ms longer to come than the cards did.
    script.wait(200)
    phone.tap("7H")

    assert script.heard("play")[0]["at"] == 90_600


@pytest.mark.parametrize(("frame_ms", "allowed"), [(120, 120), (10_000, 200)])
def test_a_reaction_counts_from_the_frame_that_shows_the_card(scripted, frame_ms, allowed):
    phone, script = scripted()
    script.wait(1_000)
    script.draw_in(frame_ms)
    script.update(clock=90_990, piles=["8S", "QD"])
    script.wait(100)
    script.send(type="ping", n=1)
    script.wait(400)
    phone.tap("7H")

    assert script.heard("pong")[0]["at"] == 90_990
    assert script.heard("play")[0]["at"] == 90_990 + 500 - allowed


def test_a_slow_phone_reports_its_delays_and_no_pong_passes_a_tap_that_it_has_yet_to_hear(scripted):
    phone, script = scripted()
    script.wait(0)
    script.draw_in(100)
    for clock, top in (90_000, "QD"), (90_500, "KS"), (91_000, "QC"):
        script.update(clock=clock, piles=["8S", top])
        script.wait(500)
    phone.page.evaluate(TOUCHES_ARE_40_MS_OLD)
    phone.tap(phone.flip_button)
    script.send(type="ping", n=1)
    # This one was made before the next card was drawn, and is heard of afterwards.
    script.update(clock=91_600, piles=["8S", "KH"])
    script.wait(110)
    phone.tap("7H")

    assert script.heard("pong") == [{"type": "pong", "n": 1, "at": 91_360, "screen": 140}]
    assert (script.heard("flip")[0]["at"], script.heard("play")[0]["at"]) == (91_360, 91_470)


def test_the_flip_button_shows_who_has_asked(scripted):
    phone, script = scripted()
    phone.tap(phone.flip_button)
    assert script.heard("flip") == [{"type": "flip", "flips": 1, "at": 90_000}]
    expect(phone.flip_button).to_contain_text("You asked")
    script.update(asked=[True, False])
    phone.tap("7H")
    expect(phone.flip_button).not_to_contain_text("asked")
    script.update(asked=[False, True])
    expect(phone.flip_button).to_contain_text("Casual bot asked")


def test_the_deal_and_a_reshuffle_are_animated_and_delay_no_tap(scripted):
    phone, script = scripted(COUNTDOWN, reduced_motion="no-preference", before=WATCH_ANIMATIONS)
    assert {"7H", "AS", "card back"} <= set(phone.page.evaluate("animated"))
    expect(phone.page.locator(".countdown")).to_have_text("3")
    script.wait(2100)
    expect(phone.page.locator(".countdown")).to_have_text("1")
    phone.tap("7H")
    assert script.plays() == []

    script.update(phase="playing", piles=["2S", "9D"], sides=[0, 0], until=None)
    expect(phone.page.locator(".countdown")).to_be_hidden()
    script.update(piles=["8S", "KD"], sides=[5, 4], flips=1)
    phone.tap("7H")
    assert {"8S", "KD", "card back sweeping"} <= set(phone.page.evaluate("animated"))
    assert script.plays() == [("7H", 0, "8S")]


def test_with_reduced_motion_nothing_is_animated(scripted):
    phone, script = scripted(COUNTDOWN, before=WATCH_ANIMATIONS)
    script.update(phase="playing", piles=["8S", "KD"], asked=[False, True])
    phone.tap("7H")
    assert len(script.plays()) == 1
    assert phone.page.evaluate("[animated, document.getAnimations()]") == [[], []]


def test_a_double_tap_on_flip_does_not_ask_for_the_next_flip_too(scripted):
    phone, script = scripted({"asked": [False, True]})
    phone.tap(phone.flip_button)
    script.update(piles=["6H", "6D"], flips=2, asked=[False, False])
    script.wait(150)
    phone.tap(phone.flip_button)
    assert [flip["flips"] for flip in script.heard("flip")] == [1]

    script.wait(400)
    phone.tap(phone.flip_button)
    assert [flip["flips"] for flip in script.heard("flip")] == [1, 2]


def test_the_menu_gets_out_of_the_way_of_a_countdown(scripted):
    phone, script = scripted(AWAY, against="Leo")
    phone.button("Menu").tap()
    expect(phone.button("Resign")).to_be_visible()

    script.update(phase="countdown", here=[True, True], until=93_000)

    expect(phone.button("Resign")).to_be_hidden()


def test_with_play_on_release_nothing_is_sent_until_the_finger_lifts(scripted):
    phone, script = scripted(against="Leo")
    phone.button("Menu").tap()
    script.press("Play on release")
    script.press("Back to the game")
    script.wait(400)

    phone.press("AS")
    phone.slide(phone.pile(1))
    phone.slide("AS")
    phone.lift()
    phone.press("4S")
    phone.press("7H", finger=1)
    expect(phone.flash).to_be_empty()
    assert script.plays() == []
    phone.lift(finger=1)
    assert script.plays() == [("7H", 0, "8S")]
    phone.lift()
    expect(phone.flash).to_contain_text("fit")


def test_a_player_whose_earlier_tap_was_held_too_long_is_told_so(scripted):
    phone, script = scripted()
    phone.tap("7H")
    script.update(piles=["9C", "KD"], left=[11, 11], links=[470, 28], held=[450, 0])
    script.refuse("7H", early_ms=40)

    expect(phone.flash).to_have_text("You were 40 ms quicker, but your tap was held up")
    expect(phone.page.locator(".slow-link")).to_be_visible()


def test_a_flip_that_the_server_missed_does_not_look_asked_for(scripted):
    phone, script = scripted()
    phone.tap(phone.flip_button)
    expect(phone.flip_button).to_have_attribute("aria-pressed", "true")

    script.send(type="error", why="unavailable")
    script.wait(100)

    expect(phone.flip_button).to_have_attribute("aria-pressed", "false")
