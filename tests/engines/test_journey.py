"""A newcomer's first visit, on plain http. tests/browser has the same in Chromium."""

import pytest

from tests.phones.browsers import ENGINES
from tests.phones.thumbs import play_until_both_have_played
from tests.support.players import PASSWORD


@pytest.mark.parametrize("engine", [name for name in ENGINES if name != "chromium"])
def test_a_newcomer_plays_the_bot_signs_up_and_keeps_the_match(phone_with, engine):
    phone = phone_with(engine)
    phone.open("/")
    phone.tap_control("Gentle", "label")  # A quicker one can cover every pile before a slow tap.
    phone.tap_control("Play the bot")
    phone.tap_control("Play", "#rules button")
    assert phone.run("() => isSecureContext") is False
    play_until_both_have_played(phone)
    phone.resign()
    assert "You resigned" in phone.wait_for(".table[data-phase=over] .result")

    phone.tap_control("Sign up")
    name = engine.replace("-", "") + "fan"
    phone.fill("[name=username]", name)
    phone.fill("[name=password1]", PASSWORD)
    phone.tap_control("Yes, bring my games", "label")
    phone.tap_control("Sign up", "button")
    phone.tap_control("Lobby")
    phone.tap_control("I've saved it")
    phone.wait_for("form#start:first-of-type")  # The code's form is no longer above it.
    phone.tap_control("History")
    phone.tap_control("Match 1")
    assert phone.wait_for("h1.person").strip("\u2068").startswith(name)
