"""Safari has its own way of filling a form in again. tests/browser has Chromium's."""

import pytest

from tests.support.machine import wait_until


@pytest.mark.parametrize("engine", ["webkit"])
def test_after_back_the_terms_on_show_are_those_that_would_be_played(phone_with, engine):
    phone = phone_with(engine)
    phone.open("/")
    phone.tap_control("Table options")
    phone.tap_control("Play all six")
    phone.tap_control("Them")
    phone.tap_control("Play a friend")
    phone.wait_for(".badge", "Cards: you 25")

    phone.run("() => { history.back() }")
    phone.wait_for("#start")
    wait_until(lambda: phone.run("() => document.readyState") == "complete", "the front page")

    posted = phone.run("() => Object.fromEntries(new FormData(document.forms.start))")
    assert (posted["head_start"], posted.get("all_six")) == ("them", "on")
    assert phone.wait_for("#chosen-terms").endswith("All six rounds · Head start for them: 5 cards")
