"""A newcomer's first visit, on plain http. tests/browser has the same in Chromium."""

import pytest

from tests.engines.browsers import ENGINES
from tests.engines.thumbs import take_a_turn
from tests.support.machine import wait_until
from tests.support.players import PASSWORD


@pytest.mark.parametrize("engine", [name for name in ENGINES if name != "chromium"])
def test_a_newcomer_plays_the_bot_signs_up_and_keeps_the_match(phone_with, engine):
    phone = phone_with(engine)
    phone.open("/")
    assert phone.run("() => phone.frame.contentWindow.isSecureContext") is False
    phone.tap("Play the bot")
    phone.tap("Play", "#rules button")
    phone.wait_for(".table[data-phase=playing]")

    def have_both_played():
        take_a_turn(phone, phone.look())
        return max(phone.look()["left"]) < 20

    wait_until(have_both_played, "a card from each player")
    for words in ("Menu", "Resign", "Yes, resign"):
        phone.tap(words)
    assert "You resigned" in phone.wait_for(".table[data-phase=over] .result")

    phone.tap("Sign up")
    name = engine.replace("-", "") + "fan"
    phone.fill("[name=username]", name)
    phone.fill("[name=password1]", PASSWORD)
    phone.tap("Yes, bring my games", "label")
    phone.tap("Sign up", "button")
    phone.tap("Lobby")
    phone.tap("I've saved it")
    phone.wait_for("form#start:first-of-type")  # The code's form is no longer above it.
    phone.tap("History")
    phone.tap("Match 1")
    assert phone.wait_for("h1.person").strip("\u2068").startswith(name)
